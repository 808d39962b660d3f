#include "report/record_figures.h"

#include <math.h>

#define FIELD(name, member)                                                                        \
    {                                                                                              \
        name, offsetof(ConditionResult, member),                                                   \
            sizeof(((ConditionResult *)0)->member) / sizeof(double)                                \
    }

static const struct {
    const char *name;
    size_t offset, count;
} FIELDS[] = {
    FIELD("sd_by_azimuth_db", directions.by_azimuth_db),
    FIELD("sd_by_elevation_db", directions.by_elevation_db),
    FIELD("correlation", correlation),
    FIELD("residual_variance", residual_variance),
    FIELD("variance_kept", variance_kept),
    FIELD("edges", edges),
    FIELD("components", components),
    FIELD("dimension", dimension),
    FIELD("validation_r2", validation_r2),
    FIELD("training_steps", training_steps),
};

static bool read_figures(const json_t *object, const char *name, double *values, size_t count)
{
    const json_t *array = json_object_get(object, name);
    bool is_sound = json_array_size(array) == count;
    for (size_t i = 0; i < count && is_sound; i++) {
        const json_t *value = json_array_get(array, i);
        values[i] = json_is_null(value) ? NAN : json_number_value(value);
        is_sound = json_is_null(value) || (json_is_number(value) && fabs(values[i]) < 1e15);
    }
    return is_sound;
}

static size_t score_count(const StudyResult *result)
{
    return (size_t)METRIC_COUNT * BAND_COUNT * result->origin.subject_names->len;
}

json_t *study_figures_as_json(const StudyResult *result)
{
    json_t *json = json_pack(
        "{so so}", "azimuths_deg",
        json_figures(result->grid.azimuths_deg, result->grid.azimuth_count), "elevations_deg",
        json_figures(result->grid.elevations_deg, result->grid.elevation_count));
    for (size_t i = 0; i < condition_count(); i++) {
        if (!condition_is_chosen(&result->origin.settings, i))
            continue;
        json_t *figures = json_pack(
            "{so}", "scores", json_figures(result->conditions[i].scores, score_count(result)));
        for (size_t j = 0; j < G_N_ELEMENTS(FIELDS); j++)
            json_object_set_new(
                figures, FIELDS[j].name,
                json_figures(G_STRUCT_MEMBER_P(&result->conditions[i], FIELDS[j].offset),
                             FIELDS[j].count));
        json_object_set_new(json, condition_at(i)->choice.name, figures);
    }
    return json;
}

static bool read_condition(const json_t *json, StudyResult *result, size_t index)
{
    ConditionResult *condition = &result->conditions[index];
    condition->folds_scored = result->fold_count;
    condition->folds_embedded = condition->folds_trained = condition->folds_estimated =
        condition_at(index)->reducer ? result->fold_count : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++) {
        if (!read_figures(json, FIELDS[i].name, G_STRUCT_MEMBER_P(condition, FIELDS[i].offset),
                          FIELDS[i].count))
            return false;
    }
    return read_figures(json, "scores", condition->scores, score_count(result));
}

StudyResult *study_figures_from_json(json_t *json, const Origin *origin)
{
    Grid grid = {json_array_size(json_object_get(json, "azimuths_deg")),
                 json_array_size(json_object_get(json, "elevations_deg")),
                 {0},
                 {0}};
    if (grid.azimuth_count > GRID_MAX_AZIMUTHS || grid.elevation_count > GRID_MAX_ELEVATIONS ||
        grid_size(&grid) == 0 ||
        !read_figures(json, "azimuths_deg", grid.azimuths_deg, grid.azimuth_count) ||
        !read_figures(json, "elevations_deg", grid.elevations_deg, grid.elevation_count))
        return NULL;
    g_autoptr(StudyResult) result = result_new(origin, &grid);
    for (size_t i = 0; i < condition_count(); i++) {
        if (condition_is_chosen(&origin->settings, i) &&
            !read_condition(json_object_get(json, condition_at(i)->choice.name), result, i))
            return NULL;
    }
    return g_steal_pointer(&result);
}

static size_t sparse_score_count(const SparseResult *result)
{
    return result->counts.length * result->origin.subject_names->len;
}

json_t *sparse_figures_as_json(const SparseResult *result)
{
    json_t *counts = json_array(), *json = json_pack("{so}", "measurements", counts);
    for (size_t i = 0; i < result->counts.length; i++)
        json_array_append_new(counts, json_integer((json_int_t)result->counts.values[i]));
    for (size_t i = 0; i < method_count(); i++) {
        if (method_is_chosen(&result->origin.settings, i))
            json_object_set_new(
                json, method_at(i)->choice.name,
                json_figures(sparse_scores(result, i, 0), sparse_score_count(result)));
    }
    return json;
}

SparseResult *sparse_figures_from_json(json_t *json, const Origin *origin)
{
    Counts counts = {.length = json_array_size(json_object_get(json, "measurements"))};
    double values[MAX_COUNTS];
    if (counts.length == 0 || counts.length > MAX_COUNTS ||
        !read_figures(json, "measurements", values, counts.length))
        return NULL;
    for (size_t i = 0; i < counts.length; i++)
        counts.values[i] = values[i] >= 1 ? (size_t)values[i] : 1;
    g_autoptr(SparseResult) result = sparse_result_new(origin, &counts);
    for (size_t i = 0; i < method_count(); i++) {
        if (method_is_chosen(&origin->settings, i) &&
            !read_figures(json, method_at(i)->choice.name, sparse_scores(result, i, 0),
                          sparse_score_count(result)))
            return NULL;
    }
    return g_steal_pointer(&result);
}
