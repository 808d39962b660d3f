/* Filling a result from the stages of a run. */
#include "experiment/budget.h"
#include "experiment/result.h"

#include <math.h>

/* Finer than any figure means, and short in a saved run. */
static const double STEPS_PER_UNIT = 1e7;

Result *result_for(const Experiment *experiment)
{
    const Cohort *cohort = experiment->cohort;
    g_autoptr(GArray) folds = experiment_folds(experiment);
    Result *result = result_new(experiment->study, experiment->settings);
    result->dataset_name = g_utf8_make_valid(experiment_tested_dataset(experiment)->name, -1);
    for (size_t i = 0; i < cohort->subjects->len; i++)
        result->is_simulated |= cohort_subject(cohort, i)->dataset->is_simulated;
    for (size_t i = 0; i < cohort->tested_count; i++)
        g_ptr_array_add(
            result->subject_names,
            g_utf8_make_valid(cohort_subject(cohort, cohort->first_tested + i)->name, -1));
    g_array_set_size(result->people, result->subject_names->len);
    result->counts = experiment->counts;
    if (!experiment->study->uses_own_directions)
        result->grid = cohort->grid;
    result->fold_count = folds->len;
    result->folds_scored = g_hash_table_new(g_str_hash, g_str_equal);
    return result;
}

static double rounded(double value)
{
    return round(value * STEPS_PER_UNIT) / STEPS_PER_UNIT;
}

static void put(Result *result, Row row, Metric metric, size_t index, size_t length, double value)
{
    result_tally(result, row, metric, length)->values[index] = rounded(value);
}

static bool is_among(const Stage *stage, const Stage *const *stages)
{
    while (stages && *stages && *stages != stage)
        stages++;
    return stages && *stages;
}

/* A new array of the values of a request for scores, and of those for its other seeds. NULL until
 * all are there. */
static GPtrArray *values_of_seeds(const Run *run, size_t first)
{
    const Request *request = run_request(run, first);
    const size_t repeats = method_repeats(method_of(request->settings), request->settings);
    g_autoptr(GPtrArray) seeds = g_ptr_array_new();
    g_ptr_array_add(seeds, (void *)run_value(run, first));
    for (size_t i = first + 1; seeds->len < repeats && i < run_length(run); i++) {
        const Request *other = run_request(run, i);
        if (other->stage != request->stage ||
            !settings_equal(other->settings,
                            settings_with_number(request->settings, &SETTING_REPEAT, seeds->len)))
            continue;
        if (!run_value(run, i))
            return NULL;
        g_ptr_array_add(seeds, (void *)run_value(run, i));
    }
    return g_steal_pointer(&seeds);
}

/* Takes the mean over arrays of Observation, one for each seed, and each seed's errors too. */
static void take_observations(Result *result, const GArray *const *seeds, size_t count)
{
    const size_t subjects = result->subject_names->len;
    for (size_t i = 0; i < seeds[0]->len; i++) {
        const Observation *seen = &g_array_index(seeds[0], Observation, i);
        const Row row = {seen->method, seen->count};
        const Metric metric = {seen->reading.key, seen->reading.column};
        if (seen->person)
            g_array_index(result->people, uint32_t, seen->subject) = seen->person;
        const bool keeps_seeds = count > 1 && metric_is_error(metric);
        double mean = 0;
        for (size_t seed = 0; seed < count; seed++) {
            const double value = g_array_index(seeds[seed], Observation, i).reading.value;
            mean += value / (double)count;
            if (keeps_seeds)
                put(result, row, metric_of_seed(metric.key, seed), seen->subject, subjects, value);
        }
        put(result, row, metric, seen->subject, subjects, mean);
    }
}

static void take_report(Result *result, const Experiment *experiment, const Request *request,
                        const GArray *readings)
{
    const Row row = {method_of(request->settings)->choice.name, 0};
    const size_t fold = settings_count(request->settings, &SETTING_FOLD),
                 folds = fold_count(experiment->cohort, experiment->staged);
    for (size_t i = 0; i < readings->len; i++) {
        const Reading *reading = &g_array_index(readings, Reading, i);
        put(result, row, (Metric){reading->key, reading->column}, fold, folds, reading->value);
    }
}

/* False if it must wait for other seeds, or the first seed's request takes it in. */
static bool take_request(Result *result, const Experiment *experiment, const Run *run, size_t index)
{
    const Request *request = run_request(run, index);
    const GArray *values = run_value(run, index);
    const Method *method = method_of(request->settings);
    if (request->stage == &STAGE_SCORES) {
        g_autoptr(GPtrArray) seeds = settings_is_default(request->settings, &SETTING_REPEAT)
                                         ? values_of_seeds(run, index)
                                         : NULL;
        if (seeds)
            take_observations(result, (const void *)seeds->pdata, seeds->len);
        return seeds != NULL;
    }
    if (request->stage == &STAGE_REFERENCE_SCORES || request->stage == &STAGE_BUDGET)
        take_observations(result, &values, 1);
    else if (is_among(request->stage, method->reports) ||
             is_among(request->stage, method->late_reports))
        take_report(result, experiment, request, values);
    return true;
}

/* A fold counts once it has its spectral distortion, which need not wait for slower scores. */
static bool is_distortion(const Request *request)
{
    return request->stage == &STAGE_SCORES &&
           settings_choice(request->settings, &SETTING_SCORE_IN_HAND) == 0;
}

void result_take(Result *result, const Experiment *experiment, const Run *run, size_t first,
                 size_t end, bool *is_taken)
{
    for (size_t i = first; i < end; i++) {
        if (is_taken[i] || !run_value(run, i) || !take_request(result, experiment, run, i))
            continue;
        is_taken[i] = true;
        if (is_distortion(run_request(run, i))) {
            const char *method = method_of(run_request(run, i)->settings)->choice.name;
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): GLib's way to keep a number */
            g_hash_table_insert(result->folds_scored, (void *)method,
                                GSIZE_TO_POINTER(result_folds_scored(result, method) + 1));
        }
    }
}

Result *result_of_run(const Experiment *experiment, const Run *run)
{
    g_autofree bool *is_taken = g_new0(bool, run_length(run));
    Result *result = result_for(experiment);
    result_take(result, experiment, run, 0, run_length(run), is_taken);
    return result;
}

void result_condense_series(Result *result)
{
    for (size_t i = 0; i < result->tallies->len; i++) {
        Tally *tally = result->tallies->pdata[i];
        if (!metric_is_place(tally->metric))
            continue;
        const Estimate estimate = result_tally_estimate(result, tally);
        tally->length = 1;
        tally->values[0] = rounded(estimate.mean);
        tally->margin = rounded(estimate.margin);
        tally->condensed_count = estimate.count;
    }
}
