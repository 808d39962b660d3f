#include "report/manifold_plots.h"

#include <math.h>

void embedding_requests(const Experiment *experiment, const Method *method, size_t fold,
                        Request *requests)
{
    const Settings settings = experiment_case(experiment, method, (int)fold);
    requests[0] = (Request){.stage = &STAGE_FOLD_POINTS, .settings = settings};
    requests[1] = (Request){.stage = method->reducer->stage, .settings = settings, .follows = true};
}

FoldEmbedding fold_embedding(const Run *run, size_t first)
{
    const Reduction *reduction = run_value(run, first + 1);
    return (FoldEmbedding){.method = method_of(run_request(run, first)->settings),
                           .fold = run_value(run, first),
                           .reduction = reduction};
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

/* Azimuth counts towards the ear's own side, since the graph lays one ear on the other's mirror
 * image. */
static double shade_of(const Grid *grid, FoldPoint point, Colouring colouring)
{
    if (colouring == COLOUR_ELEVATION)
        return grid_elevation_deg(grid, point.direction);
    if (colouring == COLOUR_AZIMUTH)
        return grid_azimuth_deg(grid, point.direction) * (point.ear == EAR_LEFT ? -1 : 1);
    return colouring == COLOUR_EAR ? (double)point.ear : (double)point.subject + 1;
}

Plot *manifold_plot(const FoldEmbedding *embedding, const Camera *camera, Colouring colouring)
{
    static const char *const labels[COLOUR_COUNT] = {"elevation", "azimuth, earwards", "ear",
                                                     "subject"};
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
    plot_set_scale(plot, labels[colouring], low, high);
    for (size_t ear = 0; colouring == COLOUR_EAR && ear < EAR_COUNT; ear++)
        plot->scale.names[ear] = EAR_NAMES[ear];
    return plot;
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

    Plot *plot = plot_new(g_strdup_printf("Component %zu, r %.2f", component + 1,
                                          embedding->reduction->correlations.r[with][component]),
                          CORRELATE_NAMES[with].label, "mean");
    Series *series = plot_add(plot, NULL, MARK_LINE, with);
    series->symbol = SYMBOL_NONE;
    for (size_t i = 0; i < (by_elevation ? grid->elevation_count : grid->azimuth_count); i++) {
        const double mean = sums[i] / counts[i];
        series_add(series, by_elevation ? grid->elevations_deg[i] : grid->azimuths_deg[i], mean,
                   sqrt(MAX(squares[i] / counts[i] - mean * mean, 0)));
    }
    return plot;
}

GPtrArray *component_plots(const FoldEmbedding *embedding, size_t first, size_t count)
{
    GPtrArray *plots = plots_new();
    for (size_t i = 0; i < count * CORRELATE_COUNT; i++)
        g_ptr_array_add(plots,
                        component_plot(embedding, (first + i / CORRELATE_COUNT) % EMBEDDING_DIMS,
                                       i % CORRELATE_COUNT));
    return plots;
}

Table *coordinates_table(const FoldEmbedding *embedding, size_t dims)
{
    static const char *const headings[] = {"subject", "ear", "azimuth", "elevation"};
    const Cohort *cohort = embedding->fold->split->cohort;
    Table *table = table_new("Coordinates of the training points");
    table->text_columns = 2;
    table_headings(table, headings, G_N_ELEMENTS(headings));
    for (size_t dim = 0; dim < dims; dim++)
        table_text(table, TONE_PLAIN, "component%zu", dim + 1);
    for (size_t node = 0; node < embedding->reduction->embedding.coordinates.rows; node++) {
        const FoldPoint point = fold_point(embedding->fold, node);
        table_row(table, TONE_PLAIN, "%s", cohort_subject(cohort, point.subject)->name);
        table_text(table, TONE_PLAIN, "%s", EAR_NAMES[point.ear]);
        table_exact(table, grid_azimuth_deg(&cohort->grid, point.direction));
        table_exact(table, grid_elevation_deg(&cohort->grid, point.direction));
        for (size_t dim = 0; dim < dims; dim++)
            table_exact(table, component_at(embedding, node, dim));
    }
    return table;
}
