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

Plot *coloured_plot(char *title, const PointTable *table, const Projection *projection,
                    const Camera *camera, const Shading *shading)
{
    Plot *plot = cloud_plot(title, projection, camera, shading->shades, false);
    plot->keeps_shape = projection->points.cols > 1;
    plot_set_shading(plot, shading);
    for (size_t point = 0, count = items_have_names(table) ? projection->points.rows : 0;
         point < count; point++) {
        g_autofree char *name = item_name(table, point);
        plot_add_label(plot, project(projection, point).x, project(projection, point).y, name);
    }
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

static void add_rings(Plot *plot, const char *name, const Projection *projection,
                      const GArray *points)
{
    const Series *rings = plot_add_inked(plot, name, MARK_SYMBOLS, SYMBOL_RING, INK_DEFAULT);
    for (size_t i = 0; i < points->len; i++)
        series_add_row(rings, projection, g_array_index(points, uint32_t, i));
}

Plot *embedding_result_plot(const PointSet *set, const EmbeddingResult *result,
                            const Shading *shading, const Camera *camera)
{
    const Projection projection = embedding_result_projection(result, shading, camera);
    Plot *plot =
        coloured_plot(embedding_result_title(result), set->table, &projection, camera, shading);
    plot->x.unit = plot->y.unit = result->unit;
    if (projection.heights)
        put_scale_upright(plot);
    if (result->outliers->len > 0)
        add_rings(plot, "outlier", &projection, result->outliers);
    return plot;
}

void plot_set_figures(Plot *plot, const Fidelity *fidelity, const Accuracy *accuracy, bool is_short)
{
    if (!fidelity)
        return;
    const bool has_accuracy = accuracy && !isnan(accuracy->embedded);
    g_autofree char *vote =
        has_accuracy
            ? g_strdup_printf(is_short ? " acc %.3f" : ", accuracy %.3f", accuracy->embedded)
            : g_strdup("");
    plot_set_subtitle(
        plot, is_short ? "trust %.3f cont %.3f%s" : "trustworthiness %.3f, continuity %.3f%s",
        fidelity->quality.trustworthiness, fidelity->quality.continuity, vote);
}

static void share_range(Axis *axis, Axis *other)
{
    axis->min = other->min = fmin(axis->min, other->min);
    axis->max = other->max = fmax(axis->max, other->max);
}

Plot *placing_plot(Plot *fitted, const EmbeddingResult *result, const Placement *placing,
                   const Shading *shading, const Camera *camera)
{
    Shading extended = *shading;
    extended.shades = placing->shades;
    Projection projection = projection_new(
        matrix_cols(placing->embedding.coordinates, 0, result->options.dims), NULL, camera);
    projection.heights = result->options.dims == 1 ? placing->shades : NULL;
    Plot *plot = coloured_plot(g_strdup_printf("%zu new points", projection.points.rows),
                               placing->table, &projection, camera, &extended);
    plot_set_subtitle(plot, placing->has_shades ? "placed afterwards"
                                                : "placed afterwards; colours unknown");
    plot->x.unit = plot->y.unit = result->unit;
    if (projection.heights)
        put_scale_upright(plot);
    share_range(&plot->x, &fitted->x);
    share_range(&plot->y, &fitted->y);
    return plot;
}

void plot_add_nearest(Plot *plot, const Projection *projection, const Nearest *nearest)
{
    const Series *neighbours =
        plot_add_inked(plot, "true neighbours", MARK_SYMBOLS, SYMBOL_OPEN_DIAMOND, INK_DEFAULT);
    for (size_t i = 0; nearest && i < nearest->count; i++)
        series_add_row(neighbours, projection, nearest->rows[i]);
}

void plot_single_out(Plot *plot, const Projection *projection, const GArray *points)
{
    enum { MOST_RINGS = 30, DASHES_ACROSS = 150 };
    /* Dots always take the colours of the scale, so the others are short dashes. */
    const double half =
        fmax(plot->x.max - plot->x.min, plot->y.max - plot->y.min) / DASHES_ACROSS / 2;
    GArray *dots = ((Series *)plot->series->pdata[0])->points;
    const Series *rest = plot_add_underneath(plot, INK_GREY);
    size_t kept = 0;
    for (size_t point = 0; point < dots->len; point++) {
        const PlotPoint dot = g_array_index(dots, PlotPoint, point);
        if (kept < points->len && g_array_index(points, uint32_t, kept) == point) {
            g_array_index(dots, PlotPoint, kept++) = dot;
        } else {
            series_add(rest, dot.x - half, dot.y, 0);
            series_add(rest, dot.x + half, dot.y, 0);
        }
    }
    g_array_set_size(dots, (unsigned)kept);
    if (points->len <= MOST_RINGS)
        add_rings(plot, "found", projection, points);
}

Plot *shepard_plot(const PointSet *set, const EmbeddingResult *result, const Distances *distances)
{
    const Shepard *shepard = &distances->shepard;
    g_autofree char *name = distance_name(set, distances->are_geodesic);
    Plot *plot = plot_new(embedding_result_title(result), name, "embedded distance");
    plot_set_subtitle(plot, "r^2 %.3f; axes rescaled %.3f", 1 - distances->residual_variance,
                      1 - distances->rescaled_variance);
    plot->x.unit = set->unit;
    plot->y.unit = result->unit;
    const Series *dots = plot_add(plot, NULL, MARK_DOTS, 0);
    float longest = 0;
    for (size_t i = 0; i < shepard->count; i++) {
        series_add(dots, shepard->pairs[i].distance, shepard->placed[i], 0);
        longest = MAX(longest, shepard->pairs[i].distance);
    }
    if (result->embedder->keeps_units && !distance_is_angular(set->metric)) {
        const Series *equal = plot_add_underneath(plot, INK_GREY);
        series_add(equal, 0, 0, 0);
        series_add(equal, longest, longest, 0);
    }
    return plot;
}

/* YARDSTICK_COUNT stands for trustworthiness. */
static Plot *curves_plot(const GPtrArray *curves, Yardstick yardstick)
{
    static const char *const titles[] = {[YARDSTICK_OWN] = "Against the distances it aims at",
                                         [YARDSTICK_GEODESIC] = "Against geodesics",
                                         [YARDSTICK_DIRECT] = "Against direct distances",
                                         [YARDSTICK_COUNT] = "Neighbours"};
    const bool is_trust = yardstick == YARDSTICK_COUNT;
    Plot *plot = plot_new(g_strdup(titles[yardstick]), "Dimensions d",
                          is_trust ? "Trustworthiness" : "Residual variance");
    for (size_t i = 0; i < curves->len; i++) {
        const Curve *curve = curves->pdata[i];
        const Choice *choice = &curve->embedder->choice;
        size_t style = choice_named(embedder_choice, choice->name);
        if (i > 0 && curve->embedder == ((const Curve *)curves->pdata[i - 1])->embedder)
            style += choice_count(embedder_choice);
        const Series *line = plot_add(plot, choice->label, MARK_LINE, style);
        const double *values =
            is_trust ? curve->trustworthiness : curve->residual_variance[yardstick];
        for (size_t dim = 0; dim < curve->count; dim++) {
            g_autofree char *name = g_strdup_printf("%zu", dim + 1);
            series_add(line, (double)dim, values[dim], 0);
            if (dim == axis_name_count(&plot->x))
                axis_add_name(&plot->x, name);
        }
    }
    return plot;
}

GPtrArray *curve_plots(const GPtrArray *curves)
{
    GPtrArray *plots = ((const Curve *)curves->pdata[0])->has_geodesics
                           ? plots_of(curves_plot(curves, YARDSTICK_GEODESIC),
                                      curves_plot(curves, YARDSTICK_DIRECT))
                           : plots_of(curves_plot(curves, YARDSTICK_OWN), NULL);
    g_ptr_array_add(plots, curves_plot(curves, YARDSTICK_COUNT));
    return plots;
}
