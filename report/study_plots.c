#include "report/study_plots.h"

#include <math.h>

/* NULL if the condition has no scores yet. */
static Series *add_condition(Plot *plot, const StudyResult *result, size_t condition, Mark mark)
{
    if (result->conditions[condition].folds_scored == 0)
        return NULL;
    return plot_add(plot, condition_at(condition)->choice.label, mark, condition);
}

Plot *study_band_plot(const StudyResult *result)
{
    Plot *plot = plot_new(g_strdup("Spectral distortion by band, with 95% intervals"), "kHz", "dB");
    plot->x.min = -0.5;
    plot->x.max = NARROW_BANDS - 0.5;
    for (size_t band = 0; band < NARROW_BANDS; band++)
        plot->x.names[band] = BANDS[band].name;
    for (size_t i = 0; i < condition_count(); i++) {
        const Series *series = add_condition(plot, result, i, MARK_SYMBOLS);
        const double offset = 0.75 * (((double)i + 0.5) / (double)condition_count() - 0.5);
        for (size_t band = 0; series && band < NARROW_BANDS; band++) {
            const Estimate estimate = result_estimate(result, i, METRIC_SD, band);
            series_add(series, (double)band + offset, estimate.mean, estimate.margin);
        }
    }
    return plot;
}

static Plot *direction_plot(const StudyResult *result, Ear ear, bool by_azimuth)
{
    const Grid *grid = &result->grid;
    Plot *plot = plot_new(
        g_strdup_printf("SD by %s, %s ear", by_azimuth ? "azimuth" : "elevation", EAR_NAMES[ear]),
        by_azimuth ? "azimuth, degrees" : "elevation, degrees", "dB");
    for (size_t i = 0; i < condition_count(); i++) {
        const Series *series = add_condition(plot, result, i, MARK_LINE);
        const DirectionScore *score = &result->conditions[i].directions;
        for (size_t j = 0; series && by_azimuth && j < grid->azimuth_count; j++)
            series_add(series, grid->azimuths_deg[j], score->by_azimuth_db[ear][j], 0);
        for (size_t j = 0; series && !by_azimuth && j < grid->elevation_count; j++)
            series_add(series, grid->elevations_deg[j], score->by_elevation_db[ear][j], 0);
    }
    return plot;
}

static GPtrArray *by_band(const StudyResult *result)
{
    return plots_of(study_band_plot(result), NULL);
}

static GPtrArray *by_azimuth(const StudyResult *result)
{
    return plots_of(direction_plot(result, EAR_LEFT, true),
                    direction_plot(result, EAR_RIGHT, true));
}

static GPtrArray *by_elevation(const StudyResult *result)
{
    return plots_of(direction_plot(result, EAR_LEFT, false),
                    direction_plot(result, EAR_RIGHT, false));
}

static GPtrArray *by_subject(const StudyResult *result)
{
    Plot *plot = plot_new(g_strdup("Spectral distortion by subject"), "subject, in order", "dB");
    for (size_t i = 0; i < condition_count(); i++) {
        const Series *series = add_condition(plot, result, i, MARK_SYMBOLS);
        for (size_t subject = 0; series && subject < result->origin.subject_names->len; subject++)
            series_add(series, (double)subject + 1,
                       result_scores(result, i, METRIC_SD, BAND_ALL)[subject], 0);
    }
    return plots_of(plot, NULL);
}

Plot *study_residual_plot(const StudyResult *result)
{
    Plot *plot = plot_new(g_strdup("Residual variance against d, with dimension estimates"), "d",
                          "residual variance");
    for (size_t i = 0; i < condition_count(); i++) {
        const ConditionResult *condition = &result->conditions[i];
        if (condition->folds_embedded == 0)
            continue;
        const char *label = condition_at(i)->choice.label;
        g_autofree char *name = condition->folds_estimated
                                    ? g_strdup_printf("%s (%.1f)", label, condition->dimension)
                                    : g_strdup(label);
        const Series *series = plot_add(plot, name, MARK_LINE, i);
        for (size_t dim = 0; dim < EMBEDDING_DIMS; dim++)
            series_add(series, (double)dim + 1, condition->residual_variance[dim], 0);
    }
    return plot;
}

static GPtrArray *of_residual(const StudyResult *result)
{
    return plots_of(study_residual_plot(result), NULL);
}

const StudyPlots STUDY_PLOTS[] = {{"bands", by_band},          {"azimuth", by_azimuth},
                                  {"elevation", by_elevation}, {"subjects", by_subject},
                                  {"residual", of_residual},   {NULL, NULL}};

Plot *training_plot(const char *subject, const float *training, const float *validation,
                    size_t steps)
{
    Plot *plot =
        plot_new(g_strdup_printf("Network error, %s", subject), "step", "mean squared error");
    plot->y.is_log = true;
    const Series *fitted = plot_add(plot, "training", MARK_LINE, 0),
                 *held_out = plot_add(plot, "validation", MARK_LINE, 1);
    size_t best = 0;
    for (size_t step = 0; step < steps; step++) {
        series_add(fitted, (double)step + 1, training[step], 0);
        series_add(held_out, (double)step + 1, validation[step], 0);
        best = validation[step] < validation[best] ? step : best;
    }
    if (steps > 0)
        series_add(plot_add(plot, "best", MARK_SYMBOLS, 2), (double)best + 1, validation[best], 0);
    return plot;
}
