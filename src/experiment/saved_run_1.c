/* The figures of a saved run in version 1, which kept them in flat arrays of fixed shape. Of what
 * is not a subject's score it kept only the mean, which becomes a tally of one value. */
#include "experiment/saved_run.h"
#include "manifold/embedding_settings.h"
#include "methods/anthropometric/correlations.h"
#include "scores/sd.h"

enum { COMPONENTS = 20, AZIMUTHS = 25, ELEVATIONS = 50 };

static bool read_scores(const json_t *json, const char *method, Result *result)
{
    const char *const keys[] = {KEY_SD, KEYS_SD_BY_EAR[EAR_LEFT], KEYS_SD_BY_EAR[EAR_RIGHT],
                                KEY_MIDDLEBROOKS};
    const size_t subjects = result->subject_names->len, columns = G_N_ELEMENTS(keys) * BAND_COUNT;
    g_autofree double *values = g_new(double, (columns * subjects));
    if (!json_read_figures(json_object_get(json, "scores"), values, columns * subjects))
        return false;
    for (size_t i = 0; i < columns; i++) {
        Tally *tally =
            result_tally(result, (Row){method, 0},
                         (Metric){keys[i / BAND_COUNT], BANDS[i % BAND_COUNT].name}, subjects);
        memcpy(tally->values, values + i * subjects, subjects * sizeof(double));
    }
    return true;
}

/* One of a condition's arrays: a series for each key, with room for `stride` values. */
typedef struct OldArray {
    const char *name;
    size_t stride, length;
    const char *keys[CORRELATE_COUNT];
    const char *column; /* if each series is a lone value */
    bool applies;
} OldArray;

static bool read_array(const json_t *json, const OldArray *array, Row row, Result *result)
{
    size_t series = 0;
    while (series < G_N_ELEMENTS(array->keys) && array->keys[series])
        series++;
    double values[EAR_COUNT * ELEVATIONS];
    if (!json_read_figures(json_object_get(json, array->name), values, series * array->stride))
        return false;
    for (size_t i = 0; array->applies && i < series; i++) {
        for (size_t j = 0; j < array->length; j++) {
            const Metric metric = {array->keys[i],
                                   array->column ? array->column : reading_place(j)};
            result_tally(result, row, metric, 1)->values[0] = values[i * array->stride + j];
        }
    }
    return true;
}

static bool read_condition(const json_t *json, const Method *method, Result *result)
{
    const size_t azimuths = result->grid.azimuth_count, elevations = result->grid.elevation_count,
                 dims = settings_count(result->settings, &SETTING_DIMS);
    const bool embeds = method->embedder,
               has_graph =
                   json_number_value(json_array_get(json_object_get(json, "components"), 0)) > 0;
    const char *const *across = KEYS_SD_BY_AZIMUTH, *const *up = KEYS_SD_BY_ELEVATION;
    const char *r[CORRELATE_COUNT];
    for (size_t i = 0; i < CORRELATE_COUNT; i++)
        r[i] = CORRELATE_NAMES[i].key;
    const OldArray arrays[] = {
        {"sd_by_azimuth_db", AZIMUTHS, azimuths, {across[0], across[1]}, NULL, true},
        {"sd_by_elevation_db", ELEVATIONS, elevations, {up[0], up[1]}, NULL, true},
        {"correlation", COMPONENTS, dims, {r[0], r[1], r[2]}, NULL, embeds},
        {"residual_variance", COMPONENTS, COMPONENTS, {"residual_variance"}, NULL, embeds},
        {"variance_kept", COMPONENTS, COMPONENTS, {"variance_kept"}, NULL, embeds && !has_graph},
        {"edges", 1, 1, {"graph"}, "edges", has_graph},
        {"components", 1, 1, {"graph"}, "components", has_graph},
        {"dimension", 1, 1, {"dimension_estimate"}, "", embeds},
        {"validation_r2", 1, 1, {"network"}, "validation_r2", embeds},
        {"training_steps", 1, 1, {"network"}, "steps", embeds},
    };
    bool is_sound = read_scores(json, method->choice.name, result);
    for (size_t i = 0; is_sound && i < G_N_ELEMENTS(arrays); i++)
        is_sound = read_array(json, &arrays[i], (Row){method->choice.name, 0}, result);
    return is_sound;
}

static bool read_completion(const json_t *json, const Method *method, Result *result)
{
    const size_t subjects = result->subject_names->len, size = result->counts.length * subjects;
    g_autofree double *values = g_new(double, size);
    if (!json_read_figures(json, values, size))
        return false;
    for (size_t i = 0; i < result->counts.length; i++) {
        Tally *tally = result_tally(result, (Row){method->choice.name, result->counts.values[i]},
                                    METRIC_SD, subjects);
        memcpy(tally->values, values + i * subjects, subjects * sizeof(double));
    }
    return true;
}

bool saved_run_read_figures_1(const json_t *figures, Result *result)
{
    g_autoptr(GPtrArray) methods = study_methods(result->study, result->settings);
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < methods->len; i++) {
        const Method *method = methods->pdata[i];
        const json_t *json = json_object_get(figures, method->choice.name);
        is_sound = result->study->counts ? read_completion(json, method, result)
                                         : read_condition(json, method, result);
    }
    return is_sound;
}
