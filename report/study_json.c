#include "report/study_json.h"

#include <math.h>

static json_t *by_band(const Estimate *estimates, size_t field_offset)
{
    json_t *object = json_object();
    for (size_t band = 0; band < BAND_COUNT; band++)
        json_object_set_new(object, BANDS[band].name,
                            json_figure(G_STRUCT_MEMBER(double, &estimates[band], field_offset)));
    return object;
}

static json_t *metric_by_band(const StudyResult *result, size_t condition, Metric metric,
                              size_t field_offset)
{
    Estimate estimates[BAND_COUNT];
    for (size_t band = 0; band < BAND_COUNT; band++)
        estimates[band] = result_estimate(result, condition, metric, band);
    return by_band(estimates, field_offset);
}

static json_t *by_ear(json_t *left, json_t *right)
{
    return json_pack("{so so}", EAR_NAMES[EAR_LEFT], left, EAR_NAMES[EAR_RIGHT], right);
}

static json_t *scores_as_json(const StudyResult *result, size_t condition)
{
    const DirectionScore *directions = &result->conditions[condition].directions;
    const size_t mean = offsetof(Estimate, mean);
    const size_t azimuths = result->grid.azimuth_count, elevations = result->grid.elevation_count;
    return json_pack("{so so so so so so so}", "sd_db",
                     metric_by_band(result, condition, METRIC_SD, mean), "sd_margin95_db",
                     metric_by_band(result, condition, METRIC_SD, offsetof(Estimate, margin)),
                     "middlebrooks_db2",
                     metric_by_band(result, condition, METRIC_MIDDLEBROOKS, mean), "sd_by_ear_db",
                     by_ear(metric_by_band(result, condition, METRIC_SD_LEFT, mean),
                            metric_by_band(result, condition, METRIC_SD_RIGHT, mean)),
                     "sd_by_subject_db",
                     json_figures(result_scores(result, condition, METRIC_SD, BAND_ALL),
                                  result->origin.subject_names->len),
                     "sd_by_azimuth_db",
                     by_ear(json_figures(directions->by_azimuth_db[EAR_LEFT], azimuths),
                            json_figures(directions->by_azimuth_db[EAR_RIGHT], azimuths)),
                     "sd_by_elevation_db",
                     by_ear(json_figures(directions->by_elevation_db[EAR_LEFT], elevations),
                            json_figures(directions->by_elevation_db[EAR_RIGHT], elevations)));
}

static json_t *model_as_json(const ConditionResult *result, size_t dims)
{
    json_t *correlation = json_object();
    for (Correlate with = 0; with < CORRELATE_COUNT; with++)
        json_object_set_new(correlation, CORRELATE_NAMES[with].key,
                            json_figures(result->correlation[with], dims));
    json_t *model = json_pack(
        "{so so so s{so so}}", "correlation", correlation, "dimension_estimate",
        json_figure(result->dimension), "residual_variance",
        json_figures(result->residual_variance, EMBEDDING_DIMS), "network", "validation_r2",
        json_figure(result->validation_r2), "steps", json_figure(result->training_steps));
    if (result->components > 0)
        json_object_set_new(model, "graph",
                            json_pack("{sI sI}", "edges", llround(result->edges), "components",
                                      llround(result->components)));
    else
        json_object_set_new(model, "variance_kept",
                            json_figures(result->variance_kept, EMBEDDING_DIMS));
    return model;
}

static json_t *test_as_json(const StudyResult *result, Contrast contrast)
{
    Estimate tests[BAND_COUNT];
    for (size_t band = 0; band < BAND_COUNT; band++)
        tests[band] = result_contrast(result, contrast, METRIC_SD, band);
    return json_pack(
        "{so so so so so}", "difference_db", by_band(tests, offsetof(Estimate, mean)),
        "margin95_db", by_band(tests, offsetof(Estimate, margin)), "t",
        by_band(tests, offsetof(Estimate, t)), "p", by_band(tests, offsetof(Estimate, p)),
        "p_by_ear",
        by_ear(json_figure(result_contrast(result, contrast, METRIC_SD_LEFT, BAND_ALL).p),
               json_figure(result_contrast(result, contrast, METRIC_SD_RIGHT, BAND_ALL).p)));
}

static json_t *dataset_as_json(const StudyResult *result)
{
    json_t *dataset = json_dataset(&result->origin);
    json_object_set_new(dataset, "azimuths_deg",
                        json_figures(result->grid.azimuths_deg, result->grid.azimuth_count));
    json_object_set_new(dataset, "elevations_deg",
                        json_figures(result->grid.elevations_deg, result->grid.elevation_count));
    return dataset;
}

json_t *study_as_json(const StudyResult *result)
{
    json_t *results = json_object(), *tests = json_object();
    for (size_t i = 0; i < condition_count(); i++) {
        if (!condition_is_chosen(&result->origin.settings, i))
            continue;
        json_t *condition = scores_as_json(result, i);
        if (condition_at(i)->reducer)
            json_object_update_new(condition, model_as_json(&result->conditions[i],
                                                            (size_t)result->origin.settings.dims));
        json_object_set_new(results, condition_at(i)->choice.name, condition);
    }
    Contrast contrasts[CONTRAST_LIMIT];
    for (size_t i = 0, count = result_contrasts(result, contrasts); i < count; i++) {
        g_autofree char *name = g_strconcat(condition_at(contrasts[i].first)->choice.name, " vs ",
                                            condition_at(contrasts[i].second)->choice.name, NULL);
        json_object_set_new(tests, name, test_as_json(result, contrasts[i]));
    }
    return json_pack("{so so so so}", "settings",
                     json_settings(&result->origin.settings, FOR_STUDY), "dataset",
                     dataset_as_json(result), "results", results, "tests", tests);
}
