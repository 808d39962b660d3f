/* The figures of a saved run in version 1, which kept them in flat arrays of fixed shape. Of what
 * is not a subject's score it kept only the mean, which becomes a tally of one value. */
#include "experiment/saved_run.h"
#include "manifold/embedding_settings.h"
#include "methods/measures/correlations.h"
#include "scores/sd.h"

enum { COMPONENTS = 20, AZIMUTHS = 25, ELEVATIONS = 50 };

static bool read_scores(const json_t *json, const char *method, Result *result)
{
    const char *const keys[] = {KEY_SD, KEYS_SD_BY_EAR[EAR_LEFT], KEYS_SD_BY_EAR[EAR_RIGHT],
                                KEY_MIDDLEBROOKS};
    const size_t subjects = result->subject_names->len, columns = G_N_ELEMENTS(keys) * BAND_COUNT;
    g_autofree double *values = g_new(double, columns *subjects);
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

/* Some of the values in one of a condition's arrays, and what they are called now. */
typedef struct Field {
    const char *name;
    size_t size, first, count;
    Metric metric; /* with no column if it is an array */
    bool applies;
} Field;

static bool read_field(const json_t *json, const Field *field, const char *method, Result *result)
{
    double values[EAR_COUNT * ELEVATIONS];
    if (!json_read_figures(json_object_get(json, field->name), values, field->size))
        return false;
    for (size_t i = 0; field->applies && i < field->count; i++) {
        const Metric metric = {field->metric.key,
                               field->metric.column ? field->metric.column : reading_place(i)};
        result_tally(result, (Row){method, 0}, metric, 1)->values[0] = values[field->first + i];
    }
    return true;
}

static bool read_condition(const json_t *json, const Method *method, Result *result)
{
    const size_t azimuths = result->grid.azimuth_count, elevations = result->grid.elevation_count,
                 dims = settings_count(result->settings, &SETTING_DIMS);
    const bool embeds = method->reducer,
               has_graph =
                   json_number_value(json_array_get(json_object_get(json, "components"), 0)) > 0;
    const size_t by_azimuth = (size_t)EAR_COUNT * AZIMUTHS,
                 by_elevation = (size_t)EAR_COUNT * ELEVATIONS,
                 correlations = (size_t)CORRELATE_COUNT * COMPONENTS;
    const Field fields[] = {
        {"sd_by_azimuth_db", by_azimuth, 0, azimuths, {KEYS_SD_BY_AZIMUTH[EAR_LEFT], NULL}, true},
        {"sd_by_azimuth_db",
         by_azimuth,
         AZIMUTHS,
         azimuths,
         {KEYS_SD_BY_AZIMUTH[EAR_RIGHT], NULL},
         true},
        {"sd_by_elevation_db",
         by_elevation,
         0,
         elevations,
         {KEYS_SD_BY_ELEVATION[EAR_LEFT], NULL},
         true},
        {"sd_by_elevation_db",
         by_elevation,
         ELEVATIONS,
         elevations,
         {KEYS_SD_BY_ELEVATION[EAR_RIGHT], NULL},
         true},
        {"correlation", correlations, 0, dims, {CORRELATE_NAMES[WITH_ELEVATION].key, NULL}, embeds},
        {"correlation",
         correlations,
         COMPONENTS,
         dims,
         {CORRELATE_NAMES[WITH_LEFT_AZIMUTH].key, NULL},
         embeds},
        {"correlation",
         correlations,
         (size_t)2 * COMPONENTS,
         dims,
         {CORRELATE_NAMES[WITH_RIGHT_AZIMUTH].key, NULL},
         embeds},
        {"residual_variance", COMPONENTS, 0, COMPONENTS, {"residual_variance", NULL}, embeds},
        {"variance_kept", COMPONENTS, 0, COMPONENTS, {"variance_kept", NULL}, embeds && !has_graph},
        {"edges", 1, 0, 1, {"graph", "edges"}, has_graph},
        {"components", 1, 0, 1, {"graph", "components"}, has_graph},
        {"dimension", 1, 0, 1, {"dimension_estimate", ""}, embeds},
        {"validation_r2", 1, 0, 1, {"network", "validation_r2"}, embeds},
        {"training_steps", 1, 0, 1, {"network", "steps"}, embeds},
    };
    bool is_sound = read_scores(json, method->choice.name, result);
    for (size_t i = 0; is_sound && i < G_N_ELEMENTS(fields); i++)
        is_sound = read_field(json, &fields[i], method->choice.name, result);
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
        is_sound = result->study->gives == USES_MEASURES ? read_condition(json, method, result)
                                                         : read_completion(json, method, result);
    }
    return is_sound;
}
