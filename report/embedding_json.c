#include "report/embedding_json.h"

#include "settings/settings_json.h"

#include <math.h>

json_t *embedded_points_as_json(const PointTable *table, Placed placed)
{
    json_t *points = json_array();
    for (size_t row = 0, point = 0; row < table->row_count; row++) {
        const bool is_point = point < point_table_count(table) && table->rows[point] == row;
        json_t *labels = json_array(), *coordinates = json_array();
        for (size_t label = 0; label < table->label_count; label++) {
            g_autofree char *text = point_table_label(table, row, label);
            json_array_append_new(labels, json_text(text));
        }
        for (size_t dim = 0; dim < placed.result->options.dims; dim++)
            json_array_append_new(coordinates,
                                  json_figure(is_point ? placed_reading(placed, point, dim) : NAN));
        json_array_append_new(points,
                              json_pack("{so so}", "labels", labels, "coordinates", coordinates));
        point += is_point;
    }
    return points;
}

static json_t *used_settings(const EmbeddingResult *result)
{
    /* A stage reads only its method's settings, and the others are then at their defaults. */
    const Settings settings = {.values = result->options.settings.values};
    json_t *json = settings_as_json(settings, SETTING_LIST(&SETTING_K, &SETTING_PICTURE_DIMS,
                                                           &SETTING_LANDMARKS, &SETTING_SEED,
                                                           &SETTING_STANDARDIZE));
    if (result->embedder->settings)
        json_object_update_new(json, settings_as_json(settings, result->embedder->settings));
    json_object_set_new(json, SETTING_K.name, json_integer((json_int_t)result->options.neighbours));
    json_object_set_new(json, SETTING_POINT_METRIC.name,
                        json_string(SETTING_POINT_METRIC.choice(1 + result->options.metric)->name));
    return json;
}

static json_t *column_names(const PointTable *table, size_t first, size_t end)
{
    json_t *names = json_array();
    for (size_t column = first; column < end; column++) {
        g_autofree char *name = point_table_column_name(table, column);
        json_array_append_new(names, json_text(name));
    }
    return names;
}

/* Places in the array of points, from 1. `rows` maps each item to its row, or is NULL. */
static json_t *row_numbers(const GArray *items, const uint32_t *rows)
{
    json_t *numbers = json_array();
    for (size_t i = 0; i < items->len; i++) {
        const uint32_t item = g_array_index(items, uint32_t, i);
        json_array_append_new(numbers, json_integer(1 + (rows ? rows[item] : item)));
    }
    return numbers;
}

static void add_quality(json_t *json, const EmbeddingReport *report)
{
    const Quality *quality = &report->fidelity->quality;
    json_object_update_new(
        json, json_pack("{sf sf s{sI sI} so so}", "trustworthiness", quality->trustworthiness,
                        "continuity", quality->continuity, "quality_sample", "neighbours",
                        (json_int_t)quality->neighbours, "points", (json_int_t)quality->sampled,
                        "residual_variance",
                        json_figures(report->result->embedding.residual_variance, EMBEDDING_DIMS),
                        "direct_residual_variance",
                        json_figures(quality->residual_variance, report->result->options.dims)));
    if (report->classes->categories)
        json_object_set_new(json, "accuracy",
                            json_pack("{so so so}", "label", json_text(report->classes->label),
                                      "embedded", json_figure(report->accuracy->embedded),
                                      "original", json_figure(report->accuracy->original)));
    if (report->placing)
        json_object_set_new(json, "transform",
                            json_pack("{so so}", "neighbours_kept",
                                      json_figure(report->placing->fit.kept), "accuracy",
                                      json_figure(report->placing->fit.accuracy)));
}

json_t *embedding_as_json(const EmbeddingReport *report)
{
    const EmbeddingResult *result = report->result;
    const PointTable *table = report->set->table,
                     *printed = report->placing ? report->placing->table : table;
    json_t *graph = result->graph ? json_pack("{sI sI}", "edges", (json_int_t)result->edges,
                                              "components", (json_int_t)result->components)
                                  : NULL;
    g_autoptr(GArray) incomplete = point_table_incomplete_rows(printed);
    json_t *json = json_pack("{ss so so so so so* sI so}", "method", result->embedder->choice.name,
                             "settings", used_settings(result), "columns",
                             column_names(table, table->label_count, table->column_count),
                             "label_columns", column_names(printed, 0, printed->label_count),
                             "incomplete", row_numbers(incomplete, NULL), "graph", graph,
                             "distinct_points", (json_int_t)result->distinct, "outliers",
                             row_numbers(result->outliers, table->rows));
    add_quality(json, report);
    return json;
}
