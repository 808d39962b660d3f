#include "report/embedding_plots.h"

#include "report/embedding_tables.h"

#include <math.h>

G_STATIC_ASSERT((int)SHADING_MOST_CATEGORIES == (int)SERIES_INKS);

void plot_set_shading(Plot *plot, const Shading *shading)
{
    if (shading->categories) {
        plot_set_categories(plot, shading->label, (const void *)shading->categories->pdata,
                            shading->categories->len);
        return;
    }
    plot_set_scale(plot, shading->label, 0, 1);
    plot->scale.origin = shading->low;
    plot->scale.unit = shading->high - shading->low;
}

Plot *coloured_plot(char *title, const Projection *projection, const Camera *camera,
                    const Shading *shading)
{
    Plot *plot = cloud_plot(title, projection, camera, shading->shades, false);
    plot->keeps_shape = projection->points.cols > 1;
    plot_set_shading(plot, shading);
    return plot;
}

Projection embedding_result_projection(const EmbeddingResult *result, const Shading *shading,
                                       const Camera *camera)
{
    Projection projection = projection_new(embedding_result_coordinates(result), NULL, camera);
    if (result->options.dims == 1)
        projection.heights = shading->shades;
    return projection;
}

static void put_scale_upright(Plot *plot)
{
    g_free(plot->y.label);
    plot->y.label = g_strdup(plot->scale.label);
    plot->y.unit = plot->scale.unit;
    plot->y.origin = plot->scale.origin;
    for (size_t i = 0;
         i < axis_name_count(&plot->scale) && axis_name_count(&plot->scale) <= SERIES_INKS; i++)
        axis_add_name(&plot->y, axis_name(&plot->scale, i));
}

Plot *embedding_result_plot(const PointSet *set, const EmbeddingResult *result,
                            const Fidelity *fidelity, const Shading *shading, const Camera *camera)
{
    const Projection projection = embedding_result_projection(result, shading, camera);
    Plot *plot = coloured_plot(embedding_result_title(result), &projection, camera, shading);
    plot->x.unit = plot->y.unit = embedding_result_unit(set, result);
    if (projection.heights)
        put_scale_upright(plot);
    if (fidelity)
        plot_set_subtitle(plot, "trustworthiness %.3f, continuity %.3f, residual %.3f",
                          fidelity->quality.trustworthiness, fidelity->quality.continuity,
                          fidelity->residual_variance);
    return plot;
}

static Series *add_underneath(Plot *plot)
{
    Series *lines = plot_add(plot, NULL, MARK_SEGMENTS, 0);
    lines->ink = INK_GREY;
    g_ptr_array_insert(plot->series, 0,
                       g_ptr_array_steal_index(plot->series, plot->series->len - 1));
    return lines;
}

/* Long enough to cross a plot that is widened to keep its shape. */
static void add_crosshair(Plot *plot, PlotPoint point)
{
    const double reach = 4 * fmax(plot->x.max - plot->x.min, plot->y.max - plot->y.min);
    const Series *lines = add_underneath(plot);
    series_add(lines, point.x - reach, point.y, 0);
    series_add(lines, point.x + reach, point.y, 0);
    series_add(lines, point.x, point.y - reach, 0);
    series_add(lines, point.x, point.y + reach, 0);
}

void plot_add_nearest(Plot *plot, const Projection *projection, const Nearest *nearest)
{
    Series *neighbours = plot_add(plot, "true neighbours", MARK_SYMBOLS, SYMBOL_OPEN_DIAMOND),
           *cursor = plot_add(plot, "cursor", MARK_SYMBOLS, SYMBOL_TARGET);
    neighbours->ink = cursor->ink = INK_DEFAULT;
    if (!nearest)
        return;
    for (size_t i = 0; i < nearest->count; i++)
        series_add_row(neighbours, projection, nearest->rows[i]);
    series_add_row(cursor, projection, nearest->row);
    add_crosshair(plot, project(projection, nearest->row));
}

Plot *shepard_plot(const PointSet *set, const EmbeddingResult *result, const Distances *distances)
{
    const Shepard *shepard = &distances->shepard;
    Plot *plot = plot_new(embedding_result_title(result),
                          distances->are_geodesic ? "geodesic" : "straight distance", "embedded");
    plot_set_subtitle(plot, "r^2 %.3f", 1 - distances->residual_variance);
    plot->x.unit = set->scaled->scale;
    plot->y.unit = embedding_result_unit(set, result);
    const Series *dots = plot_add(plot, NULL, MARK_DOTS, 0);
    float longest = 0;
    for (size_t i = 0; i < shepard->count; i++) {
        series_add(dots, shepard->pairs[i].distance, shepard->placed[i], 0);
        longest = MAX(longest, shepard->pairs[i].distance);
    }
    if (result->embedder->keeps_units) {
        const Series *equal = add_underneath(plot);
        series_add(equal, 0, 0, 0);
        series_add(equal, longest, longest, 0);
    }
    return plot;
}

GPtrArray *curve_plots(const GPtrArray *curves)
{
    Plot *residual = plot_new(g_strdup("Residual variance"), "d", "lower is better"),
         *trust = plot_new(g_strdup("Trustworthiness"), "d", "higher is better");
    size_t longest = 0;
    for (size_t i = 0; i < curves->len; i++) {
        const Curve *curve = curves->pdata[i];
        const Choice *choice = &curve->embedder->choice;
        size_t style = choice_named(embedder_choice, choice->name);
        if (i > 0 && curve->embedder == ((const Curve *)curves->pdata[i - 1])->embedder)
            style += choice_count(embedder_choice);
        const Series *residuals = plot_add(residual, choice->label, MARK_LINE, style),
                     *trusts = plot_add(trust, choice->label, MARK_LINE, style);
        for (size_t dim = 0; dim < curve->count; dim++) {
            series_add(residuals, (double)dim, curve->by_dims[dim].residual_variance, 0);
            series_add(trusts, (double)dim, curve->by_dims[dim].quality.trustworthiness, 0);
        }
        longest = MAX(longest, curve->count);
    }
    for (size_t dims = 1; dims <= longest; dims++) {
        g_autofree char *name = g_strdup_printf("%zu", dims);
        axis_add_name(&residual->x, name);
        axis_add_name(&trust->x, name);
    }
    return plots_of(residual, trust);
}
