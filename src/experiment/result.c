#include "experiment/result.h"

#include "base/intern.h"
#include "base/lists.h"
#include "experiment/saved_run.h"

#include <math.h>

const Metric METRIC_SD = {KEY_SD, BAND_ALL_NAME};

Metric metric_of(const Quantity *quantity)
{
    return (Metric){quantity->key, quantity->overall ? quantity->overall : ""};
}

bool metric_is_place(Metric metric)
{
    return metric.column[0] == '#';
}

bool metric_is_error(Metric metric)
{
    const Quantity *quantity = quantity_named(metric.key);
    return quantity && quantity->is_error && g_str_equal(metric.column, metric_of(quantity).column);
}

bool row_is_reference(const char *method)
{
    return g_str_equal(method, ROW_OWN_EARS) || g_str_equal(method, ROW_STRANGER);
}

bool crosses_laboratories(Settings settings)
{
    return !settings_is_default(settings, &SETTING_TEST_ON);
}

const Quantity *leading_quantity(Settings settings)
{
    return quantity_named(crosses_laboratories(settings) ? KEY_DIRECTIONAL_SD : KEY_SD);
}

bool quantity_is_offset(const Quantity *quantity, Settings settings)
{
    return score_of(quantity) == score_at(0) && crosses_laboratories(settings);
}

const Quantity *quantity_to_rank_by(const Quantity *quantity, Settings settings)
{
    return quantity_is_offset(quantity, settings) ? leading_quantity(settings) : quantity;
}

static unsigned tally_hash(const void *data)
{
    const Tally *tally = data;
    return ((g_str_hash(tally->row.method) * 31 + (unsigned)tally->row.count) * 31 +
            g_str_hash(tally->metric.key)) *
               31 +
           g_str_hash(tally->metric.column);
}

static gboolean tallies_equal(const void *a, const void *b)
{
    const Tally *first = a, *second = b;
    return first->row.count == second->row.count &&
           g_str_equal(first->row.method, second->row.method) &&
           g_str_equal(first->metric.key, second->metric.key) &&
           g_str_equal(first->metric.column, second->metric.column);
}

Result *result_new(const Study *study, Settings settings)
{
    Result *result = g_atomic_rc_box_new(Result);
    *result = (Result){.study = study,
                       .settings = settings,
                       .subject_names = g_ptr_array_new_with_free_func(g_free),
                       .people = g_array_new(false, true, sizeof(uint32_t)),
                       .counts = {.length = 1},
                       .tallies = g_ptr_array_new_with_free_func(g_free),
                       .index = g_hash_table_new(tally_hash, tallies_equal),
                       .seconds = g_array_new(false, false, sizeof(PhaseTime))};
    return result;
}

Result *result_ref(const Result *result)
{
    return g_atomic_rc_box_acquire((Result *)result);
}

static void result_clear(void *data)
{
    Result *result = data;
    g_free(result->dataset_name);
    g_ptr_array_unref(result->subject_names);
    g_array_unref(result->people);
    g_hash_table_unref(result->index);
    g_ptr_array_unref(result->tallies);
    g_clear_pointer(&result->folds_scored, g_hash_table_unref);
    g_free(result->fingerprint);
    g_array_unref(result->seconds);
}

void result_unref(Result *result)
{
    g_atomic_rc_box_release_full(result, result_clear);
}

Tally *result_tally(Result *result, Row row, Metric metric, size_t length)
{
    Tally *tally = g_hash_table_lookup(result->index, &(Tally){.row = row, .metric = metric});
    if (tally)
        return tally;
    tally = g_malloc(sizeof *tally + length * sizeof(double));
    *tally = (Tally){.row = {intern(row.method), row.count},
                     .metric = {intern(metric.key), intern(metric.column)},
                     .length = length};
    for (size_t i = 0; i < length; i++)
        tally->values[i] = NAN;
    g_ptr_array_add(result->tallies, tally);
    g_hash_table_add(result->index, tally);
    return tally;
}

Metric metric_of_seed(const char *key, size_t repeat)
{
    g_autofree char *path = g_strconcat("by_seed/", key, NULL),
                    *column = g_strdup_printf("%zu", repeat + 1);
    return (Metric){intern(path), intern(column)};
}

const Tally *result_find(const Result *result, Row row, Metric metric)
{
    const Tally *tally = g_hash_table_lookup(result->index, &(Tally){.row = row, .metric = metric});
    return tally || row.count == 0 ? tally : result_find(result, (Row){row.method, 0}, metric);
}

size_t result_folds_scored(const Result *result, const char *method)
{
    return result->folds_scored
               ? GPOINTER_TO_SIZE(g_hash_table_lookup(result->folds_scored, method))
               : result->fold_count;
}

bool result_has_every_fold(const Result *result, const char *method)
{
    return result_folds_scored(result, method) >= result->fold_count;
}

bool result_is_whole(const Result *result)
{
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    for (size_t i = 0; i < methods->len; i++) {
        if (!result_has_every_fold(result, methods->pdata[i]))
            return false;
    }
    return true;
}

size_t result_featured_count(const Result *result)
{
    return result->counts.values[MIN(result->counts.length - 1, 1)];
}

bool result_is_leaked(const Result *result)
{
    return settings_switch(result->settings, &SETTING_LEAK);
}

const Method *result_method(const Result *result, const char *name)
{
    return study_method_named(result->study, result->settings, name);
}

size_t result_scored_subjects(const Result *result)
{
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    size_t most = 0;
    for (size_t i = 0; i < methods->len; i++) {
        const Row row = {methods->pdata[i], result->counts.values[0]};
        const size_t count = result_estimate(result, row, METRIC_SD).count;
        most = MAX(most, count);
    }
    return most;
}

const DistortionKeys *result_distortion_keys(const Result *result)
{
    if (!crosses_laboratories(result->settings))
        return &PLAIN_SD_KEYS;
    bool has_them = result->folds_scored != NULL; /* a run in progress will */
    for (size_t i = 0; !has_them && i < result->tallies->len; i++)
        has_them = g_str_equal(((const Tally *)result->tallies->pdata[i])->metric.key,
                               DIRECTIONAL_SD_KEYS.by_band);
    return has_them ? &DIRECTIONAL_SD_KEYS : &PLAIN_SD_KEYS;
}

/* Where it is not known, as in runs saved by 2.0, each subject is a person. */
static uint32_t person_of(const Result *result, size_t subject)
{
    const uint32_t person =
        subject < result->people->len ? g_array_index(result->people, uint32_t, subject) : 0;
    return person ? person : UINT32_MAX - (uint32_t)subject;
}

Estimate result_tally_estimate(const Result *result, const Tally *tally)
{
    /* Another length is one value for each fold. */
    if (tally->length != result->subject_names->len)
        return estimate_mean(tally->values, tally->length);
    g_autofree uint32_t *people = g_new(uint32_t, tally->length);
    for (size_t i = 0; i < tally->length; i++)
        people[i] = person_of(result, i);
    return estimate_clustered(tally->values, NULL, people, tally->length);
}

Estimate result_estimate(const Result *result, Row row, Metric metric)
{
    const Tally *tally = result_find(result, row, metric);
    if (!tally)
        return estimate_mean(NULL, 0);
    Estimate estimate = result_tally_estimate(result, tally);
    if (tally->condensed_count > 0) {
        estimate.count = tally->condensed_count;
        estimate.margin = tally->margin;
    }
    return estimate;
}

double result_value(const Result *result, Row row, Metric metric, size_t subject)
{
    const Tally *tally = result_find(result, row, metric);
    return tally && subject < tally->length ? tally->values[subject] : NAN;
}

double result_fit(const Result *result, const char *method, const char *key, const char *column)
{
    return result_estimate(result, (Row){method, 0}, (Metric){key, column}).mean;
}

/* A new array of double: the row's figure with each seed. It is empty if only one was tried. */
static GArray *figures_by_seed(const Result *result, Row row, Metric metric)
{
    GArray *figures = g_array_new(false, false, sizeof(double));
    if (!metric_is_error(metric))
        return figures;
    for (;;) {
        const Estimate figure =
            result_estimate(result, row, metric_of_seed(metric.key, figures->len));
        if (figure.count == 0)
            return figures;
        g_array_append_val(figures, figure.mean);
    }
}

bool result_rests_on_one_seed(const Result *result, const char *method)
{
    return method_named(method) && settings_is_default(result->settings, &SETTING_REPEATS) &&
           method_reads(method_named(method), result->settings, &SETTING_REPEAT);
}

/* A fingerprint starts with the revision of the methods. A run in progress has none. */
bool results_are_of_one_release(const Result *a, const Result *b)
{
    if (!a->fingerprint || !b->fingerprint)
        return !(a->fingerprint && saved_run_is_outdated(a)) &&
               !(b->fingerprint && saved_run_is_outdated(b));
    return g_ascii_strtoll(a->fingerprint, NULL, 10) == g_ascii_strtoll(b->fingerprint, NULL, 10);
}

/* Single precision can leave the same tiny difference in every subject, which a t-test would find
 * to be beyond doubt. */
static Estimate without_rounding(Estimate test, Metric metric)
{
    const Quantity *quantity = quantity_named(metric.key);
    const double resolution = quantity ? 0.5 * pow(10, -quantity->decimals) : 0;
    if (fabs(test.mean) < resolution && test.margin < resolution) {
        test.t = 0;
        test.p = 1;
    }
    return test;
}

/* Where the second result has the first one's subject; SIZE_MAX if it does not. */
static size_t same_subject(const Result *first, size_t subject, const Result *second)
{
    const char *name = first->subject_names->pdata[subject];
    if (subject < second->subject_names->len &&
        g_str_equal(name, second->subject_names->pdata[subject]))
        return subject;
    unsigned match = 0;
    return g_ptr_array_find_with_equal_func(second->subject_names, name, g_str_equal, &match)
               ? match
               : SIZE_MAX;
}

Estimate results_difference(const Result *first, Row first_row, const Result *second,
                            Row second_row, Metric metric, double *shared)
{
    const Tally *a = result_find(first, first_row, metric),
                *b = result_find(second, second_row, metric);
    const bool can_match = a && b && a->length == first->subject_names->len &&
                           b->length == second->subject_names->len &&
                           g_str_equal(first->dataset_name, second->dataset_name);
    g_autofree double *ours = g_new(double, first->subject_names->len),
                      *theirs = g_new(double, first->subject_names->len);
    g_autofree uint32_t *people = g_new(uint32_t, first->subject_names->len);
    size_t count = 0;
    for (size_t i = 0; can_match && i < a->length; i++) {
        const size_t match = same_subject(first, i, second);
        if (match != SIZE_MAX && !isnan(b->values[match])) {
            people[count] = person_of(first, i);
            ours[count] = a->values[i];
            theirs[count++] = b->values[match];
        }
    }
    if (shared)
        *shared = estimate_mean(ours, count).mean;
    const Estimate test = without_rounding(estimate_clustered(ours, theirs, people, count), metric);
    if (test.p == 1)
        return test;
    g_autoptr(GArray) our_seeds = figures_by_seed(first, first_row, metric),
                      their_seeds = figures_by_seed(second, second_row, metric);
    return estimate_with_seeds(test, (const void *)our_seeds->data, our_seeds->len,
                               (const void *)their_seeds->data, their_seeds->len);
}

Estimate result_difference(const Result *result, Row first, Row second, Metric metric)
{
    return results_difference(result, first, result, second, metric, NULL);
}

Estimate result_change(const Result *result, const Result *before, Row row, Metric metric,
                       double *shared)
{
    return results_difference(result, row, before, row, metric, shared);
}

GPtrArray *result_methods(const Result *result, const Score *score)
{
    GPtrArray *names = study_methods(result->study, result->settings);
    for (size_t i = 0; i < names->len; i++)
        names->pdata[i] = (void *)((const Method *)names->pdata[i])->choice.name;
    if (score && score->measure_strangers) {
        g_ptr_array_add(names, (void *)ROW_STRANGER);
        g_ptr_array_add(names, (void *)ROW_OWN_EARS);
    }
    return names;
}

const char *result_best_method(const Result *result, const char *except, size_t count,
                               Metric metric)
{
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    const char *best = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < methods->len; i++) {
        const double error = result_estimate(result, (Row){methods->pdata[i], count}, metric).mean;
        if (error < least && g_strcmp0(methods->pdata[i], except) != 0) {
            least = error;
            best = methods->pdata[i];
        }
    }
    return best;
}

Pair result_best_two(const Result *result, size_t count, Metric metric)
{
    const char *best = result_best_method(result, NULL, count, metric);
    return (Pair){best, result_best_method(result, best, count, metric)};
}

const char *result_label(const Result *result, const char *method)
{
    if (g_str_equal(method, ROW_OWN_EARS))
        return result->study->shows_labels ? "Own ears" : "own ears";
    if (g_str_equal(method, ROW_STRANGER))
        return result->study->shows_labels ? "Other's ears" : method;
    return result->study->shows_labels && method_named(method) ? method_named(method)->choice.label
                                                               : method;
}

static void add_pair(GArray *pairs, GPtrArray *methods, Pair pair)
{
    if (names_include(methods, pair.first) && names_include(methods, pair.second) &&
        !g_str_equal(pair.first, pair.second))
        g_array_append_val(pairs, pair);
}

GArray *result_pairs(const Result *result)
{
    const char *mean = METHOD_MEAN.choice.name;
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    GArray *pairs = g_array_new(false, false, sizeof(Pair));
    for (size_t i = 0; i < methods->len; i++)
        add_pair(pairs, methods, (Pair){methods->pdata[i], mean});
    for (const Pair *pair = result->study->pairs; pair && pair->first; pair++)
        add_pair(pairs, methods, *pair);
    for (size_t later = 0; later < methods->len; later++) {
        if (result->study->pairs && !result_method(result, methods->pdata[later])->external)
            continue;
        for (size_t earlier = 0; earlier < later; earlier++) {
            if (!g_str_equal(methods->pdata[earlier], mean))
                add_pair(pairs, methods, (Pair){methods->pdata[later], methods->pdata[earlier]});
        }
    }
    return pairs;
}
