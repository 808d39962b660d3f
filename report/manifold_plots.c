#include "report/manifold_plots.h"

#include "report/captions.h"
#include "report/score_plots.h"

#include <math.h>

void embedding_requests(const Experiment *experiment, const Method *method, size_t fold,
                        Request *requests)
{
    const Settings settings = experiment_case(experiment, method, (int)fold);
    requests[0] = (Request){.stage = &STAGE_FOLD_POINTS, .settings = settings};
    requests[1] = (Request){.stage = &STAGE_REDUCTION, .settings = settings, .follows = true};
}

FoldEmbedding fold_embedding(const Run *run, size_t first)
{
    const Reduction *reduction = run_value(run, first + 1);
    const Settings settings = run_request(run, first)->settings;
    return (FoldEmbedding){.method = method_of(settings),
                           .fold_number = settings_count(settings, &SETTING_FOLD) + 1,
                           .dims = reduction_dims(settings),
                           .first_hz =
                               spectrum_frequency_hz(FULL_BINS, sub_band_bins(settings).first),
                           .fold = run_value(run, first),
                           .reduction = reduction};
}

size_t fold_components(const FoldEmbedding *embedding)
{
    return embedding->reduction->embedding.coordinates.cols;
}

Projection fold_projection(const FoldEmbedding *embedding, const Camera *camera)
{
    return projection_new(embedding->reduction->embedding.coordinates,
                          embedding->reduction->correlations.orientation, camera);
}

static double component_at(const FoldEmbedding *embedding, size_t node, size_t component)
{
    return embedding->reduction->correlations.orientation[component] *
           matrix_row(embedding->reduction->embedding.coordinates, node)[component];
}

/* With both ears, azimuth counts towards the ear's own side, since the graph lays one ear on the
 * other's mirror image. */
static double shade_of(const Grid *grid, FoldPoint point, Colouring colouring)
{
    const double azimuth_deg = grid_leftward_deg(grid, point.direction);
    if (colouring == COLOUR_ELEVATION)
        return grid_elevation_deg(grid, point.direction);
    if (colouring == COLOUR_AZIMUTH)
        return point.ear == EAR_LEFT ? azimuth_deg : -azimuth_deg;
    return colouring == COLOUR_EAR ? (double)point.ear : (double)point.subject + 1;
}

static Plot *cloud_of(const FoldEmbedding *embedding, const Camera *camera, Colouring colouring)
{
    static const char *const labels[COLOUR_COUNT] = {
        ELEVATION_LABEL, "Interaural azimuth (°, + towards the ear)", "Ear", "Subject"};
    const Projection projection = fold_projection(embedding, camera);
    g_autofree float *shades = g_new(float, projection.points.rows);
    float low = INFINITY, high = -INFINITY;
    for (size_t node = 0; node < projection.points.rows; node++) {
        shades[node] =
            (float)shade_of(embedding->fold->grid, fold_point(embedding->fold, node), colouring);
        low = MIN(low, shades[node]);
        high = MAX(high, shades[node]);
    }
    Plot *plot = cloud_plot(
        g_strdup_printf("%s, %zu points", embedding->method->choice.label, projection.points.rows),
        &projection, camera, shades, true);
    if (colouring == COLOUR_EAR)
        plot_set_categories(plot, labels[colouring], EAR_NAMES, EAR_COUNT);
    else
        plot_set_scale(plot, labels[colouring], low, high);
    return plot;
}

Plot *manifold_plot(const FoldEmbedding *embedding, const Camera *camera, Colouring colouring)
{
    Plot *plot = cloud_of(embedding, camera, colouring);
    plot_set_subtitle(plot, "fold %zu, %zu subjects, both ears", embedding->fold_number,
                      embedding->fold->split->training_count);
    return plot;
}

/* It keeps the frame of both ears. */
static Plot *ear_plot(const FoldEmbedding *embedding, const Camera *camera, Ear ear)
{
    Plot *plot = cloud_of(embedding, camera, COLOUR_AZIMUTH);
    GArray *dots = ((Series *)plot->series->pdata[0])->points;
    unsigned kept = 0;
    for (size_t node = 0; node < dots->len; node++) {
        const FoldPoint point = fold_point(embedding->fold, node);
        if (point.ear != ear)
            continue;
        PlotPoint dot = g_array_index(dots, PlotPoint, node);
        dot.extra = (float)grid_leftward_deg(embedding->fold->grid, point.direction);
        g_array_index(dots, PlotPoint, kept++) = dot;
    }
    g_array_set_size(dots, kept);
    g_free(plot->title);
    plot->title = g_strdup_printf("%s, %s ear", embedding->method->choice.label, EAR_NAMES[ear]);
    plot_set_scale(plot, AZIMUTH_LABEL, plot->scale.min, plot->scale.max);
    plot_set_subtitle(plot, "fold %zu, %zu subjects", embedding->fold_number,
                      embedding->fold->split->training_count);
    return plot;
}

GPtrArray *manifold_ear_plots(const FoldEmbedding *embedding, const Camera *camera)
{
    return plots_of(ear_plot(embedding, camera, EAR_LEFT), ear_plot(embedding, camera, EAR_RIGHT));
}

static Plot *component_plot(const FoldEmbedding *embedding, size_t component, Correlate with)
{
    const Grid *grid = embedding->fold->grid;
    const bool by_elevation = with == WITH_ELEVATION;
    double sums[GRID_MAX_ELEVATIONS] = {0}, squares[GRID_MAX_ELEVATIONS] = {0},
           counts[GRID_MAX_ELEVATIONS] = {0};
    for (size_t node = 0; node < embedding->reduction->embedding.coordinates.rows; node++) {
        const FoldPoint point = fold_point(embedding->fold, node);
        if (!by_elevation && point.ear != (with == WITH_LEFT_AZIMUTH ? EAR_LEFT : EAR_RIGHT))
            continue;
        const size_t i = by_elevation ? point.direction % grid->elevation_count
                                      : point.direction / grid->elevation_count;
        const double value = component_at(embedding, node, component);
        sums[i] += value;
        squares[i] += value * value;
        counts[i]++;
    }

    /* Correlations are kept with the grid's azimuth, which is positive to the right. */
    const double r =
        embedding->reduction->correlations.r[with][component] * (by_elevation ? 1 : -1);
    g_autofree char *name = g_strdup_printf("Component %zu", component + 1);
    Plot *plot = plot_new(g_strdup_printf("%s, r = %.2f", name, r),
                          by_elevation ? "Elevation (°)" : "Azimuth (°, + left)", name);
    plot->margin_name = "standard_deviation";
    static const char *const ears[CORRELATE_COUNT] = {"both ears", "left ear", "right ear"};
    plot_set_subtitle(plot, "%s, fold %zu, %s", embedding->method->choice.label,
                      embedding->fold_number, ears[with]);
    Series *series = plot_add_method(plot, NULL, MARK_LINE, embedding->method->choice.name);
    series->symbol = SYMBOL_NONE;
    for (size_t i = 0; i < (by_elevation ? grid->elevation_count : grid->azimuth_count); i++) {
        const double mean = sums[i] / counts[i];
        series_add(series, grid_axis_deg(grid, !by_elevation, i), mean,
                   sqrt(MAX(squares[i] / counts[i] - mean * mean, 0)));
    }
    return plot;
}

GPtrArray *component_plots(const FoldEmbedding *embedding, size_t first, size_t count)
{
    GPtrArray *plots = plots_new();
    for (size_t i = 0; i < count * CORRELATE_COUNT; i++)
        g_ptr_array_add(plots,
                        component_plot(embedding,
                                       (first + i / CORRELATE_COUNT) % fold_components(embedding),
                                       i % CORRELATE_COUNT));
    return plots;
}

Table *coordinates_table(const FoldEmbedding *embedding, size_t dims)
{
    const Cohort *cohort = embedding->fold->split->cohort;
    dims = MIN(dims, fold_components(embedding));
    Table *table = table_new("Coordinates of the training points, %s, fold %zu",
                             embedding->method->choice.label, embedding->fold_number);
    table_note(table, "The angles are interaural, and azimuth is positive to the left.");
    table->text_columns = 2;
    TABLE_HEADINGS(table, "subject", "ear", "azimuth", "elevation");
    for (size_t dim = 0; dim < dims; dim++)
        table_text(table, TONE_PLAIN, "component%zu", dim + 1);
    for (size_t node = 0; node < embedding->reduction->embedding.coordinates.rows; node++) {
        const FoldPoint point = fold_point(embedding->fold, node);
        table_row(table, TONE_PLAIN, "%s", cohort_subject(cohort, point.subject)->name);
        table_text(table, TONE_PLAIN, "%s", EAR_NAMES[point.ear]);
        table_exact(table, grid_leftward_deg(&cohort->grid, point.direction));
        table_exact(table, grid_elevation_deg(&cohort->grid, point.direction));
        for (size_t dim = 0; dim < dims; dim++)
            table_exact(table, component_at(embedding, node, dim));
    }
    return table;
}
