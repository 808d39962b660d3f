#include "report/result_json.h"

#include "experiment/saved_run.h"
#include "scores/sd.h"
#include "settings/settings_json.h"

#include <math.h>

/* Takes the value and puts it at a path with slashes between its steps. Empty steps are passed
 * over, and one such as #3 is the next place in an array. */
G_GNUC_PRINTF(3, 4) static void put(json_t *json, json_t *value, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *path = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *rest = NULL;
    const char *step = strtok_r(path, "/", &rest);
    for (const char *next = NULL; (next = strtok_r(NULL, "/", &rest)); step = next) {
        if (!json_object_get(json, step))
            json_object_set_new(json, step, *next == '#' ? json_array() : json_object());
        json = json_object_get(json, step);
    }
    if (json_is_array(json))
        json_array_append_new(json, value);
    else
        json_object_set_new(json, step, value);
}

/* Such as sd_margin95_db from sd_db: the unit stays last. */
static char *key_with(const char *key, const char *word)
{
    const size_t name = strcspn(key, "/");
    const char *unit = g_strrstr_len(key, (gssize)name, "_");
    const int length = (int)(unit ? (size_t)(unit - key) : name);
    return g_strdup_printf("%.*s_%s%s", length, key, word, key + length);
}

/* The step for a count; empty where nothing is measured. */
static char *count_step(size_t count)
{
    return count ? g_strdup_printf("%zu", count) : g_strdup("");
}

/* With counts, a score's key holds its overall value for each, and its bands go under
 * another key. */
static void put_tally(json_t *results, const Result *result, const Tally *tally, size_t count)
{
    const char *method = tally->row.method, *key = tally->metric.key,
               *column = tally->metric.column;
    const Quantity *quantity = quantity_named(key);
    const Estimate estimate = result_tally_estimate(result, tally);
    const bool is_overall = quantity && g_str_equal(column, metric_of(quantity).column),
               has_intervals = quantity && !quantity->is_detail;
    g_autofree char *n = count_step(count), *margin = key_with(key, "margin95"),
                    *by_subject = key_with(key, "by_subject"), *by_band = key_with(key, "by_band");
    if (count > 0 && g_str_equal(key, DIRECTIONAL_SD_KEYS.by_band)) {
        put(results, json_figure(estimate.mean), "%s/%s/%s/%s", method, key, n, column);
        return;
    }
    if (count > 0 && *column && has_intervals)
        put(results, json_figure(estimate.mean), "%s/%s/%s/%s", method, by_band, n, column);
    if (count > 0 && !is_overall)
        return;
    const char *last = count > 0 ? n : column;
    put(results,
        g_str_equal(key, "graph") ? json_integer(llround(estimate.mean))
                                  : json_figure(estimate.mean),
        "%s/%s/%s", method, key, last);
    if (has_intervals)
        put(results, json_figure(estimate.margin), "%s/%s/%s", method, margin, last);
    if (is_overall && (has_intervals || !*column))
        put(results, json_figures(tally->values, tally->length), "%s/%s/%s", method, by_subject, n);
}

/* In the order of the tables, whichever came first. */
static json_t *results_as_json(const Result *result)
{
    json_t *results = json_object();
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    for (size_t i = 0; i < methods->len; i++)
        json_object_set_new(results, methods->pdata[i], json_object());
    for (size_t i = 0; i < result->tallies->len; i++) {
        const Tally *tally = result->tallies->pdata[i];
        for (size_t j = 0; j < result->counts.length; j++) {
            if (tally->row.count == 0 || tally->row.count == result->counts.values[j])
                put_tally(results, result, tally, result->counts.values[j]);
        }
    }
    return results;
}

static void put_test(json_t *json, const char *unit, const char *last, Estimate test)
{
    put(json, json_figure(test.mean), "difference%s/%s", unit, last);
    put(json, json_figure(test.margin), "margin95%s/%s", unit, last);
    put(json, json_figure(test.t), "t/%s", last);
    put(json, json_figure(test.p), "p/%s", last);
    if (test.seed_margin > 0)
        put(json, json_figure(test.seed_margin), "seed_margin95%s/%s", unit, last);
}

/* Spectral distortion stands at the top, by band or by count; then each score under its key. */
static void put_pair(json_t *json, const Result *result, Pair pair, size_t count)
{
    const Row first = {pair.first, count}, second = {pair.second, count};
    g_autofree char *n = count_step(count);
    for (size_t band = count ? BAND_ALL : 0; band < BAND_COUNT; band++)
        put_test(json, "_db", count ? n : BANDS[band].name,
                 result_difference(result, first, second, (Metric){KEY_SD, BANDS[band].name}));
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        put(json,
            json_figure(result_difference(result, first, second,
                                          (Metric){KEYS_SD_BY_EAR[ear], BAND_ALL_NAME})
                            .p),
            "p_by_ear/%s/%s", EAR_NAMES[ear], n);
    for (size_t i = 0; quantity_at(i); i++) {
        const Quantity *quantity = quantity_at(i);
        if (!quantity->is_error || !result_find(result, first, metric_of(quantity)))
            continue;
        if (!json_object_get(json, quantity->key))
            json_object_set_new(json, quantity->key, json_object());
        put_test(json_object_get(json, quantity->key), "", n,
                 result_difference(result, first, second, metric_of(quantity)));
    }
}

static json_t *tests_as_json(const Result *result)
{
    json_t *tests = json_object();
    g_autoptr(GArray) pairs = result_pairs(result);
    for (size_t i = 0; i < pairs->len; i++) {
        const Pair pair = g_array_index(pairs, Pair, i);
        g_autofree char *name = g_strconcat(pair.first, " vs ", pair.second, NULL);
        json_t *json = json_object();
        for (size_t j = 0; j < result->counts.length; j++)
            put_pair(json, result, pair, result->counts.values[j]);
        json_object_set_new(tests, name, json);
    }
    return tests;
}

json_t *result_as_json(const Result *result)
{
    const Grid *grid = &result->grid;
    json_t *dataset = result_dataset_as_json(result);
    json_t *json =
        json_pack("{so so}", "settings",
                  settings_as_json(result->settings, result->study->settings), "dataset", dataset);
    if (grid_size(grid) > 0) {
        json_object_set_new(dataset, "azimuths_deg",
                            json_figures(grid->azimuths_deg, grid->azimuth_count));
        json_object_set_new(dataset, "elevations_deg",
                            json_figures(grid->elevations_deg, grid->elevation_count));
    }
    if (study_has(result->study, &SETTING_LEAK))
        json_object_set_new(json, "leaked", json_boolean(result_is_leaked(result)));
    json_object_set_new(dataset, "scored_subjects",
                        json_integer((json_int_t)result_scored_subjects(result)));
    json_object_set_new(json, "leading_score",
                        json_string(leading_quantity(result->settings)->key));
    json_object_set_new(json, "results", results_as_json(result));
    json_object_set_new(json, "tests", tests_as_json(result));
    return json;
}
