#include "experiment/ablation.h"

#include "experiment/caveats.h"
#include "experiment/result.h"

#include <math.h>
#include <stdlib.h>

/* The trainings: on none and on all, and then for each measurement on it alone and on all but it.
 */
enum { WITH_NONE, WITH_ALL, FIRST_OF_FEATURES };

static size_t training_count(const Ablation *ablation)
{
    return FIRST_OF_FEATURES + 2 * ablation->count;
}

static Settings settings_for(const Ablation *ablation, size_t training)
{
    const bool starts_from_all = training % 2 == WITH_ALL;
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < ablation->count; i++) {
        const bool is_varied = training / 2 == i + 1;
        if (starts_from_all != is_varied)
            g_string_append_printf(names, "%s,", ablation->inputs[i]);
    }
    return settings_with(ablation->experiment.staged, &SETTING_INPUTS,
                         names->len > 0 ? names->str : SETTING_INPUTS.zero_word);
}

bool ablation_prepare(Ablation *ablation, Engine *engine, Settings settings, const Method *method,
                      GError **error)
{
    *ablation = (Ablation){.method = method};
    Experiment *experiment = &ablation->experiment;
    if (!experiment_prepare(experiment, engine, &STUDY_ANTHROPOMETRIC, settings, error) ||
        !experiment_check_memory(experiment, error))
        return false;
    experiment->staged = settings_with(experiment->staged, &SETTING_ABLATED, "on");
    for (size_t feature = 0; feature < EAR_FEATURES; feature++) {
        if (can_use_feature(experiment, method, feature) &&
            !settings_include(settings, &SETTING_WITHOUT, FEATURES[feature].choice.name))
            ablation->inputs[ablation->count++] = FEATURES[feature].choice.name;
    }
    g_auto(GStrv) others = other_columns_named(settings, &SETTING_INPUTS);
    for (char **name = others; *name; name++) {
        if (!is_column_withheld(settings, *name))
            ablation->inputs[ablation->count++] = intern(*name);
    }
    return ablation->count > 0 ||
           fail(error, ERROR_USAGE,
                "%s has no body measurement to rank; give %s some that the subjects have",
                method->choice.name, NAMING("inputs"));
}

/* Fold by fold, so that what a fold's trainings share is soon freed. */
GArray *ablation_requests(const Ablation *ablation)
{
    GArray *requests = requests_new();
    g_autoptr(GArray) folds = experiment_folds(&ablation->experiment);
    for (size_t i = 0; i < folds->len; i++) {
        for (size_t training = 0; training < training_count(ablation); training++) {
            Experiment varied = ablation->experiment;
            varied.staged = settings_for(ablation, training);
            experiment_add_job(&varied, ablation->method, (int)g_array_index(folds, uint32_t, i),
                               false, requests);
        }
    }
    return requests;
}

/* A new array, [training][subject], of means over the seeds, with NAN for what is not known. Each
 * seed of each training has one job in every fold. Sets who each subject is. */
static double *gather_scores(const Ablation *ablation, const Run *run, Metric metric,
                             uint32_t *people)
{
    const size_t subjects = ablation->experiment.cohort->tested_count,
                 trainings = training_count(ablation),
                 repeats = method_repeats(ablation->method, ablation->experiment.staged);
    double *scores = g_new0(double, (trainings * subjects));
    g_autofree size_t *counts = g_new0(size_t, (trainings * subjects));
    for (size_t i = 0, jobs = 0; i < run_length(run); i++) {
        jobs += !run_request(run, i)->follows;
        const GArray *observations = run_value(run, i);
        for (size_t j = 0; observations && j < observations->len; j++) {
            const Observation *seen = &g_array_index(observations, Observation, j);
            if (!g_str_equal(seen->reading.key, metric.key) ||
                !g_str_equal(seen->reading.column, metric.column))
                continue;
            const size_t cell = (jobs - 1) / repeats % trainings * subjects + seen->subject;
            scores[cell] += seen->reading.value;
            counts[cell]++;
            people[seen->subject] = seen->person;
        }
    }
    for (size_t i = 0; i < trainings * subjects; i++)
        scores[i] = counts[i] == repeats ? scores[i] / (double)repeats : NAN;
    return scores;
}

static Choice input_named(const char *name)
{
    const size_t feature = choice_named(SETTING_INPUTS.choice, name);
    return feature < EAR_FEATURES ? FEATURES[feature].choice
                                  : (Choice){.name = name, .label = name};
}

/* Those that are not known yet come last. */
static int most_useful_first(const void *a, const void *b)
{
    const AblationEffect *first = a, *second = b;
    const double one = fmin(first->alone.change.mean, INFINITY),
                 other = fmin(second->alone.change.mean, INFINITY);
    if (one != other)
        return one < other ? -1 : 1;
    return first->place < second->place ? -1 : 1;
}

AblationEffects ablation_effects(const Ablation *ablation, const Run *run, const Quantity *quantity)
{
    const size_t subjects = ablation->experiment.cohort->tested_count, count = ablation->count;
    g_autofree uint32_t *people = g_new0(uint32_t, subjects);
    g_autofree double *scores = gather_scores(ablation, run, metric_of(quantity), people);
    const double *none = scores + WITH_NONE * subjects, *all = scores + WITH_ALL * subjects;
    AblationEffects effects = {.with_none = estimate_clustered(none, NULL, people, subjects),
                               .with_all = estimate_clustered(all, NULL, people, subjects),
                               .count = count};
    double alone_p[MOST_INPUTS] = {0}, last_p[MOST_INPUTS] = {0};
    for (size_t i = 0; i < count; i++) {
        const double *alone = scores + (FIRST_OF_FEATURES + 2 * i) * subjects,
                     *all_but = alone + subjects;
        effects.ranked[i] =
            (AblationEffect){.input = input_named(ablation->inputs[i]),
                             .place = i,
                             .alone.change = estimate_clustered(alone, none, people, subjects),
                             .last.change = estimate_clustered(all, all_but, people, subjects)};
        alone_p[i] = effects.ranked[i].alone.change.p;
        last_p[i] = effects.ranked[i].last.change.p;
    }
    holm_adjust(alone_p, count, count);
    holm_adjust(last_p, count, count);
    for (size_t i = 0; i < count; i++) {
        effects.ranked[i].alone.p_holm = alone_p[i];
        effects.ranked[i].last.p_holm = last_p[i];
    }
    qsort(effects.ranked, count, sizeof(AblationEffect), most_useful_first);
    return effects;
}
