#include "experiment/caveats.h"

#include "base/lists.h"
#include "methods/anthropometric/inputs.h"

#include <math.h>

/* Whether any of so many subjects has the measure, as the home database defines it. */
static bool any_has(const Cohort *cohort, size_t first, size_t count, size_t measure)
{
    for (size_t i = first; i < first + count; i++) {
        const Anthropometry measures = cohort_measures(cohort, i);
        if (!isnan(anthropometry_at(&measures, measure, EAR_LEFT)) ||
            !isnan(anthropometry_at(&measures, measure, EAR_RIGHT)))
            return true;
    }
    return false;
}

static bool is_known(const Cohort *cohort, size_t measure)
{
    return any_has(cohort, 0, cohort->home_count, measure) &&
           any_has(cohort, cohort->first_tested, cohort->tested_count, measure);
}

bool can_use_measure(const Experiment *experiment, const Method *method, size_t measure)
{
    const bool is_trained_on = method->needs_measure
                                   ? method->needs_measure(experiment->settings, measure)
                                   : is_input(experiment->settings, OWN_INPUTS_ALL, measure);
    return method->uses == USES_MEASURES && is_trained_on && is_known(experiment->cohort, measure);
}

static void note_idle_without(const Experiment *experiment, GStrvBuilder *caveats)
{
    if (settings_is_default(experiment->settings, &SETTING_WITHOUT))
        return;
    g_autoptr(GPtrArray) methods = study_methods(experiment->study, experiment->settings);
    g_autoptr(GString) unaffected = g_string_new(NULL);
    for (size_t i = 0; i < methods->len; i++) {
        const Method *method = methods->pdata[i];
        bool is_affected = false;
        for (size_t measure = 0; measure < EAR_MEASURES; measure++)
            is_affected |= settings_include(experiment->settings, &SETTING_WITHOUT,
                                            MEASURES[measure].choice.name) &&
                           can_use_measure(experiment, method, measure);
        if (!is_affected && (method->uses == USES_MEASURES || methods->len == 1))
            text_join(unaffected, ", ", method->choice.name);
    }
    if (unaffected->len == 0)
        return;
    g_autofree char *caveat =
        g_strdup_printf(NAMING("without") " %s cannot affect the spectra of %s: no such measure is "
                                          "among the inputs; " NAMING("inputs") " chooses those",
                        settings_text(experiment->settings, &SETTING_WITHOUT), unaffected->str);
    g_strv_builder_add(caveats, caveat);
}

static void note_unknown_inputs(const Experiment *experiment, GStrvBuilder *caveats)
{
    g_autoptr(GString) unknown = g_string_new(NULL);
    for (size_t measure = 0; measure < EAR_MEASURES; measure++) {
        const char *name = MEASURES[measure].choice.name;
        if (set_includes(settings_text(experiment->settings, &SETTING_INPUTS), name) &&
            !is_known(experiment->cohort, measure))
            text_join(unknown, ", ", name);
    }
    if (unknown->len == 0)
        return;
    g_string_prepend(unknown, NAMING("inputs") " names measures that the subjects lack: ");
    g_strv_builder_add(caveats, unknown->str);
}

static void note_conventions(const Experiment *experiment, GStrvBuilder *caveats)
{
    const Cohort *cohort = experiment->cohort;
    const Dataset *told = NULL;
    for (size_t i = cohort->home_count; i < cohort->subjects->len; i++) {
        const Subject *subject = cohort_subject(cohort, i);
        Anthropometry measures = subject->measures;
        g_autofree char *set_aside =
            anthropometry_set_aside(&measures, dataset_convention(subject->dataset),
                                    dataset_convention(experiment_dataset(experiment)));
        if (!set_aside || subject->dataset == told)
            continue;
        told = subject->dataset;
        g_autofree char *caveat = g_strdup_printf("%s's %s", told->name, set_aside);
        g_strv_builder_add(caveats, caveat);
    }
}

char **experiment_caveats(const Experiment *experiment)
{
    g_autoptr(GStrvBuilder) caveats = g_strv_builder_new();
    if (experiment->study->gives == USES_MEASURES) {
        note_idle_without(experiment, caveats);
        note_unknown_inputs(experiment, caveats);
        note_conventions(experiment, caveats);
        if (experiment->cohort->first_tested > 0)
            g_strv_builder_add(caveats, "SD includes how the two laboratories differ in level and "
                                        "equalization; directional SD leaves that out");
    }
    return g_strv_builder_end(caveats);
}
