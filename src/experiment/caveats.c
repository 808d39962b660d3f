#include "experiment/caveats.h"

#include "base/lists.h"
#include "experiment/subjects.h"
#include "methods/anthropometric/inputs.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* An error stands out if it is so many times the median, and so many robust standard deviations
 * above it. Errors other than spectral ones vary more among sound recordings. */
static const double SPECTRAL_RATIO = 2, OTHER_RATIO = 4, DEVIATIONS = 6;
enum { LEAST_FOR_MEDIAN = 4 };

/* Whether any of so many subjects has the feature, as the home database defines it. */
static bool any_has(const Cohort *cohort, size_t first, size_t count, size_t feature)
{
    for (size_t i = first; i < first + count; i++) {
        const Anthropometry anthropometry = cohort_anthropometry(cohort, i);
        if (!isnan(anthropometry_at(&anthropometry, feature, EAR_LEFT)) ||
            !isnan(anthropometry_at(&anthropometry, feature, EAR_RIGHT)))
            return true;
    }
    return false;
}

static bool is_known(const Cohort *cohort, size_t feature)
{
    return any_has(cohort, 0, cohort->home_count, feature) &&
           any_has(cohort, cohort->first_tested, cohort->tested_count, feature);
}

bool can_use_feature(const Experiment *experiment, const Method *method, size_t feature)
{
    const bool is_trained_on = method->needs_feature
                                   ? method->needs_feature(experiment->settings, feature)
                                   : is_input(experiment->settings, OWN_INPUTS_ALL, feature);
    return method->uses == USES_ANTHROPOMETRY && is_trained_on &&
           is_known(experiment->cohort, feature);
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
        for (size_t feature = 0; feature < EAR_FEATURES; feature++)
            is_affected |= settings_include(experiment->settings, &SETTING_WITHOUT,
                                            FEATURES[feature].choice.name) &&
                           can_use_feature(experiment, method, feature);
        if (!is_affected && (method->uses == USES_ANTHROPOMETRY || methods->len == 1))
            text_join(unaffected, ", ", method->choice.name);
    }
    if (unaffected->len == 0)
        return;
    g_autofree char *caveat = g_strdup_printf(
        NAMING("without") " %s cannot affect the spectra of %s: no such body measurement is among "
                          "the inputs; " NAMING("inputs") " chooses those",
        settings_text(experiment->settings, &SETTING_WITHOUT), unaffected->str);
    g_strv_builder_add(caveats, caveat);
}

static void note_unknown_inputs(const Experiment *experiment, GStrvBuilder *caveats)
{
    g_autoptr(GString) unknown = g_string_new(NULL);
    for (size_t feature = 0; feature < EAR_FEATURES; feature++) {
        const char *name = FEATURES[feature].choice.name;
        if (set_includes(settings_text(experiment->settings, &SETTING_INPUTS), name) &&
            !is_known(experiment->cohort, feature))
            text_join(unknown, ", ", name);
    }
    if (unknown->len == 0)
        return;
    g_string_prepend(unknown, NAMING("inputs") " names body measurements that the subjects lack: ");
    g_strv_builder_add(caveats, unknown->str);
}

static void note_conventions(const Experiment *experiment, GStrvBuilder *caveats)
{
    const Cohort *cohort = experiment->cohort;
    const Dataset *told = NULL;
    for (size_t i = cohort->home_count; i < cohort->subjects->len; i++) {
        const Subject *subject = cohort_subject(cohort, i);
        Anthropometry anthropometry = subject->anthropometry;
        g_autofree char *set_aside =
            anthropometry_set_aside(&anthropometry, dataset_convention(subject->dataset),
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
    subjects_note_left_out(experiment, caveats);
    if (study_has(experiment->study, &SETTING_INPUTS)) {
        note_idle_without(experiment, caveats);
        note_unknown_inputs(experiment, caveats);
        note_conventions(experiment, caveats);
    }
    if (experiment->cohort->first_tested > 0)
        g_strv_builder_add(caveats, "SD includes how the two laboratories differ in level and "
                                    "equalization; directional SD leaves that out");
    return g_strv_builder_end(caveats);
}

static bool stands_out(const Tally *tally, size_t subject, double ratio, double *median)
{
    g_autofree double *known = g_new(double, 2 * tally->length);
    size_t count = 0;
    for (size_t i = 0; i < tally->length; i++) {
        known[count] = tally->values[i];
        count += !isnan(tally->values[i]);
    }
    if (count < LEAST_FOR_MEDIAN)
        return false;
    *median = gsl_stats_median(known, 1, count);
    const double error = tally->values[subject];
    return *median > 0 && error > ratio * *median &&
           error > *median + DEVIATIONS * gsl_stats_mad(known, 1, count, known + count);
}

/* The row with the least mean error at the featured count, and so with the least of its own to
 * blame; NULL if none has figures. */
static const Tally *best_tally(const Result *result, Metric metric)
{
    const size_t count = result_featured_count(result);
    const Row row = {result_best_method(result, NULL, count, metric), count};
    const Tally *tally = row.method ? result_find(result, row, metric) : NULL;
    return tally && tally->length == result->subject_names->len ? tally : NULL;
}

static char *doubt_about(const Result *result, size_t subject, const Quantity *quantity,
                         const Tally *tally)
{
    const bool is_leading = quantity == leading_quantity(result->settings);
    double median = 0;
    if (!stands_out(tally, subject, is_leading ? SPECTRAL_RATIO : OTHER_RATIO, &median))
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s may be faulty: its %s is %.1f %s, %.1f times the median subject's",
                    (const char *)result->subject_names->pdata[subject], quantity->heading,
                    tally->values[subject], quantity->unit, tally->values[subject] / median);
    const double levelled_db =
        result_value(result, tally->row, (Metric){KEY_LEVELLED_SD, ""}, subject);
    if (g_str_equal(quantity->key, KEY_SD) && levelled_db < SPECTRAL_RATIO * median)
        g_string_append_printf(text, " (%.1f dB without its level offset)", levelled_db);
    return g_string_free(g_string_append(text, ". It is still included in every average"), false);
}

char **result_doubts(const Result *result)
{
    g_autoptr(GStrvBuilder) doubts = g_strv_builder_new();
    g_autofree bool *is_named = g_new0(bool, result->subject_names->len);
    for (size_t i = 0; result_is_whole(result) && quantity_at(i); i++) {
        const Quantity *quantity = i == 0 ? leading_quantity(result->settings) : quantity_at(i);
        const Tally *tally = quantity->is_error ? best_tally(result, metric_of(quantity)) : NULL;
        for (size_t subject = 0; tally && subject < tally->length; subject++) {
            g_autofree char *doubt =
                is_named[subject] ? NULL : doubt_about(result, subject, quantity, tally);
            if (doubt)
                g_strv_builder_add(doubts, doubt);
            is_named[subject] |= doubt != NULL;
        }
    }
    return g_strv_builder_end(doubts);
}
