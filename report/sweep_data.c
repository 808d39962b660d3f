#include "report/sweep_data.h"

#include "experiment/sweep.h"
#include "methods/anthropometric/correlations.h"
#include "report/result_json.h"
#include "scores/sd.h"

enum { DECIMALS = 4 };

static void add_distortion_headings(Table *table, const Sweep *sweep)
{
    table_text(table, TONE_PLAIN, "%s", sweep->study->method_noun);
    if (sweep->study->counts)
        table_text(table, TONE_PLAIN, "n");
    for (size_t band = 0; band < BAND_ALL; band++)
        table_text(table, TONE_PLAIN, "sd_%s", BANDS[band].name);
    table_text(table, TONE_PLAIN, KEY_SD);
    table_text(table, TONE_PLAIN, "margin95");
    if (!sweep->study->counts) {
        table_text(table, TONE_PLAIN, "r_elevation");
        table_text(table, TONE_PLAIN, "components");
    }
}

static void add_distortion(Table *table, const Result *result, Row row)
{
    table_text(table, TONE_PLAIN, "%s", row.method);
    if (row.count > 0)
        table_figure(table, TONE_PLAIN, 0, (double)row.count);
    for (size_t band = 0; band < BAND_COUNT; band++)
        table_figure(table, TONE_PLAIN, DECIMALS,
                     result_estimate(result, row, (Metric){KEY_SD, BANDS[band].name}).mean);
    table_figure(table, TONE_PLAIN, DECIMALS, result_estimate(result, row, METRIC_SD).margin);
    if (row.count == 0) {
        table_figure(
            table, TONE_PLAIN, 3,
            result_fit(result, row.method, CORRELATE_NAMES[WITH_ELEVATION].key, reading_place(0)));
        table_figure(table, TONE_PLAIN, 0, result_fit(result, row.method, "graph", "components"));
    }
}

/* SD has its column among the bands'. */
static bool has_column(const Quantity *quantity)
{
    return g_str_equal(quantity->key, KEY_SD);
}

static void add_test_headings(Table *table, const Quantity *quantity)
{
    static const char *const endings[] = {"", "_difference", "_difference_margin95", "_p",
                                          "_p_holm"};
    for (size_t i = has_column(quantity); i < G_N_ELEMENTS(endings); i++)
        table_text(table, TONE_PLAIN, "%s%s", quantity->key, endings[i]);
    if (quantity_beside(quantity))
        table_text(table, TONE_PLAIN, "%s", quantity_beside(quantity)->key);
}

static void add_test(Table *table, const Quantity *quantity, const Entry *entry)
{
    const Quantity *beside = quantity_beside(quantity);
    if (!has_column(quantity))
        table_figure(table, TONE_PLAIN, DECIMALS, entry->value.mean);
    table_figure(table, TONE_PLAIN, DECIMALS, entry->difference.mean);
    table_figure(table, TONE_PLAIN, DECIMALS, entry->difference.margin);
    table_p(table, TONE_PLAIN, entry->difference.p);
    table_p(table, TONE_PLAIN, entry->p_holm);
    if (beside)
        table_figure(table, TONE_PLAIN, DECIMALS,
                     result_estimate(entry->result, entry->row, metric_of(beside)).mean);
}

/* The dataset's own column tells most databases apart, and a leak is always shown. */
static GPtrArray *setting_columns(const Sweep *sweep)
{
    GPtrArray *columns = sweep_settings(sweep->study);
    for (unsigned i = columns->len; i-- > 0;) {
        const Setting *setting = columns->pdata[i];
        if (!sweep_varies(sweep->cells, setting) &&
            !(setting == &SETTING_LEAK && sweep_is_leaked(sweep)))
            g_ptr_array_remove_index(columns, i);
    }
    return columns;
}

Table *sweep_tidy_table(const Sweep *sweep)
{
    g_autoptr(GPtrArray) settings = setting_columns(sweep), quantities = sweep_quantities(sweep),
                         by_quantity =
                             g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Table *table = table_new("Sweep");
    table_row(table, TONE_PLAIN, "dataset");
    EACH_SETTING (setting, settings)
        table_text(table, TONE_PLAIN, "%s", setting->name);
    add_distortion_headings(table, sweep);
    for (size_t i = 0; i < quantities->len; i++) {
        add_test_headings(table, quantities->pdata[i]);
        g_ptr_array_add(by_quantity, sweep_entries(sweep, quantities->pdata[i]));
    }
    const GArray *entries = by_quantity->pdata[0];
    for (size_t row = 0; row < entries->len; row++) {
        const Entry *entry = &g_array_index(entries, Entry, row);
        table_row(table, TONE_PLAIN, "%s", entry->result->dataset_name);
        EACH_SETTING (setting, settings)
            table_text(table, TONE_PLAIN, "%s", settings_text(entry->settings, setting));
        add_distortion(table, entry->result, entry->row);
        for (size_t i = 0; i < quantities->len; i++)
            add_test(table, quantities->pdata[i],
                     &g_array_index((GArray *)by_quantity->pdata[i], Entry, row));
    }
    return table;
}

static json_t *entry_as_json(const Entry *entry, const Quantity *quantity, json_t *cell)
{
    json_t *json = json_pack(
        "{sO ss ss so so so so so ss so sI}", "settings", json_object_get(cell, "settings"),
        "method", entry->row.method, "metric", quantity->key, "difference",
        json_figure(entry->difference.mean), "margin95", json_figure(entry->difference.margin), "p",
        json_figure(entry->difference.p), "p_holm", json_figure(entry->p_holm), "value",
        json_figure(entry->value.mean), "score", score_of(quantity)->choice.name, "dataset",
        json_text(entry->result->dataset_name), "cell", (json_int_t)entry->cell);
    json_object_set_new(json, "subjects", json_integer((json_int_t)entry->value.count));
    json_object_set_new(json, "against", json_string(entry->against.method));
    if (entry->difference.seed_margin > 0) {
        json_object_set_new(json, "seed_margin95", json_figure(entry->difference.seed_margin));
        json_object_set_new(json, "within_seed_noise",
                            json_boolean(estimate_is_seed_noise(entry->difference)));
    }
    if (entry->row.count > 0)
        json_object_set_new(json, "count", json_integer((json_int_t)entry->row.count));
    const Quantity *beside = quantity_beside(quantity);
    if (beside)
        json_object_set_new(
            json, beside->key,
            json_figure(result_estimate(entry->result, entry->row, metric_of(beside)).mean));
    return json;
}

json_t *sweep_as_json(const Sweep *sweep)
{
    json_t *cells = json_array(), *ranked = json_array();
    for (size_t i = 0; i < sweep->results->len; i++)
        json_array_append_new(cells, result_as_json(sweep->results->pdata[i]));
    g_autoptr(GPtrArray) quantities = sweep_quantities(sweep);
    for (size_t i = 0; i < quantities->len; i++) {
        g_autoptr(GArray) ranking = sweep_ranking(sweep, quantities->pdata[i]);
        for (size_t j = 0; j < ranking->len; j++) {
            const Entry *entry = &g_array_index(ranking, Entry, j);
            json_array_append_new(ranked, entry_as_json(entry, quantities->pdata[i],
                                                        json_array_get(cells, entry->cell)));
        }
    }
    json_t *json = json_pack("{so so}", "cells", cells, "ranking", ranked);
    unsigned cell = 0;
    if (g_ptr_array_find((GPtrArray *)sweep->results, sweep->reference, &cell))
        json_object_set_new(json, "reference_cell", json_integer(cell));
    return json;
}
