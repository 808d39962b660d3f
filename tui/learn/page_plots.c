#include "tui/learn/page_plots.h"

#include "report/embedding_tables.h"
#include "report/isomap_plots.h"
#include "report/item_plots.h"
#include "report/naming.h"

static const Shading *shading_of(const Workbench *bench)
{
    return feed_value(&bench->points, &STAGE_SHADING);
}

static Camera camera_of(const Workbench *bench, Scene scene)
{
    const CloudWidget cloud = workbench_cloud(bench, scene);
    return cloud_widget_camera(&cloud);
}

static Projection points_projection(const Workbench *bench)
{
    const Camera camera = camera_of(bench, SCENE_POINTS);
    return projection_new(*(const Matrix *)feed_value(&bench->points, &STAGE_OUTLINE), NULL,
                          &camera);
}

static Plot *with_marks(const Workbench *bench, Plot *plot, const Projection *projection)
{
    if (projection && workbench_found(bench))
        plot_single_out(plot, projection, workbench_found(bench));
    if (bench->cloud.has_cursor)
        plot_add_nearest(plot, projection, projection ? workbench_nearest(bench) : NULL);
    cloud_widget_add_cursor(&bench->cloud, plot, projection);
    return plot;
}

/* A flat view has the file's own columns and values on its axes. */
static void name_axis(const PointSet *set, size_t dim, Axis *axis)
{
    g_free(axis->label);
    axis->label = dim < set->points.cols
                      ? point_table_column_name(set->table, set->table->label_count + dim)
                      : g_strdup("");
    if (dim < set->points.cols && set->scaled->weights[dim] == 1)
        axis->origin = set->scaled->centres[dim];
}

static Plot *points_plot(const Workbench *bench, const char *title, const Projection *projection)
{
    const PointSet *set = workbench_set(bench);
    const Camera camera = camera_of(bench, SCENE_POINTS);
    Plot *plot = coloured_plot(g_strdup(title), set->table, projection, &camera, shading_of(bench));
    plot->x.unit = plot->y.unit = outline_is_whole(set) ? set->scaled->scale : set->unit;
    if (!camera.is_turnable && outline_is_whole(set)) {
        name_axis(set, 0, &plot->x);
        name_axis(set, 1, &plot->y);
    }
    return plot;
}

GPtrArray *plot_points(const Workbench *bench)
{
    const Projection projection = points_projection(bench);
    g_autofree char *title = g_path_get_basename(workbench_set(bench)->table->name);
    return plots_of(with_marks(bench, points_plot(bench, title, &projection), &projection), NULL);
}

GPtrArray *plot_graph(const Workbench *bench)
{
    const Projection projection = points_projection(bench);
    Plot *plot = points_plot(bench, "Edges from each point to its nearest", &projection);
    with_marks(bench, plot, &projection);
    plot_show_graph(plot, &projection, workbench_set(bench), shading_of(bench),
                    workbench_steps(bench));
    return plots_of(plot, NULL);
}

GPtrArray *plot_route(const Workbench *bench)
{
    const Projection projection = points_projection(bench);
    Plot *plot = points_plot(bench, "A geodesic and the straight line", &projection);
    cloud_add_route(plot, &projection, workbench_steps(bench)->route);
    return plots_of(with_marks(bench, plot, &projection), NULL);
}

GPtrArray *plot_mds(const Workbench *bench)
{
    return mds_plots(workbench_set(bench), workbench_steps(bench),
                     feed_value(&bench->points, &STAGE_GEODESIC_SAMPLE));
}

char *panel_state(const Workbench *bench, size_t panel)
{
    const Run *run = feed_shown(workbench_panel(bench, panel));
    if (!run)
        return g_strdup("waiting");
    if (run_error(run))
        return naming_in_quotes(run_error(run)->message);
    if (run_state(run) == RUN_CANCELLED)
        return g_strdup("Cancelled. Press r to resume.");
    for (size_t i = 0; i < run_length(run); i++) {
        const Activity activity = run_activity(run, i);
        if (activity.phase)
            return g_strdup_printf("%s %.0f%%", activity.phase, 100 * activity.fraction);
    }
    return g_strdup("waiting");
}

static Plot *empty_panel(const Workbench *bench, size_t panel)
{
    const Run *run = feed_shown(workbench_panel(bench, panel));
    const char *label = embedder_of(workbench_panel_settings(bench, panel))->choice.label;
    Plot *plot = plot_new(
        g_strdup_printf(!run || run_state(run) == RUN_BUSY ? "Computing %s…" : "No %s", label), "",
        "");
    plot->subtitle = panel_state(bench, panel);
    plot->hides_axes = true;
    return plot;
}

static const Shading *panel_shading(const Workbench *bench, size_t panel)
{
    const Shading *misplacement = workbench_value(bench, panel, &STAGE_MISPLACEMENT);
    return misplacement ? misplacement : shading_of(bench);
}

static Plot *embedding_panel(const Workbench *bench, size_t panel)
{
    const EmbeddingResult *result = workbench_value(bench, panel, &STAGE_EMBEDDING_RESULT);
    const Shading *shading = panel_shading(bench, panel);
    if (!result) {
        /* With the same legend as the others, so that they share one. */
        Plot *plot = empty_panel(bench, panel);
        plot_set_shading(plot, shading);
        return with_marks(bench, plot, NULL);
    }
    const Camera camera = camera_of(bench, SCENE_EMBEDDING);
    const Projection projection = embedding_result_projection(result, shading, &camera);
    Plot *plot = embedding_result_plot(workbench_set(bench), result, shading, &camera);
    plot_set_figures(plot, workbench_value(bench, panel, &STAGE_FIDELITY),
                     workbench_value(bench, panel, &STAGE_ACCURACY), false);
    plot->hides_axes |= bench->page->panels == PANELS_ALL;
    return with_marks(bench, plot, &projection);
}

GPtrArray *plot_embeddings(const Workbench *bench)
{
    GPtrArray *plots = plots_new();
    for (size_t i = 0; i < workbench_panel_count(bench); i++)
        g_ptr_array_add(plots, embedding_panel(bench, i));
    return plots;
}

void plots_shorten_figures(const Workbench *bench, GPtrArray *plots)
{
    for (size_t i = 0; bench->page->scene == SCENE_EMBEDDING && i < plots->len; i++) {
        Plot *plot = plots->pdata[i];
        plot_set_figures(plot, workbench_value(bench, i, &STAGE_FIDELITY),
                         workbench_value(bench, i, &STAGE_ACCURACY), true);
    }
}

static Plot *shepard_panel(const Workbench *bench, size_t panel)
{
    const Distances *distances = workbench_value(bench, panel, &STAGE_DISTANCES);
    if (!distances)
        return empty_panel(bench, panel);
    return shepard_plot(workbench_set(bench),
                        workbench_value(bench, panel, &STAGE_EMBEDDING_RESULT), distances);
}

GPtrArray *plot_shepards(const Workbench *bench)
{
    return plots_of(shepard_panel(bench, 0), shepard_panel(bench, 1));
}

GPtrArray *panel_values(const Workbench *bench, const Stage *stage)
{
    GPtrArray *values = g_ptr_array_new();
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        if (workbench_value(bench, i, stage))
            g_ptr_array_add(values, (void *)workbench_value(bench, i, stage));
    }
    return values;
}

GPtrArray *plot_curves(const Workbench *bench)
{
    g_autoptr(GPtrArray) curves = panel_values(bench, &STAGE_CURVE);
    GPtrArray *plots = curves->len ? curve_plots(curves) : plots_new();
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        if (workbench_value(bench, i, &STAGE_CURVE))
            continue;
        if (curves->len)
            g_ptr_array_set_size(plots, 1);
        g_ptr_array_add(plots, empty_panel(bench, i));
    }
    return plots;
}

GPtrArray *plot_placing(const Workbench *bench)
{
    const Placement *placing = workbench_value(bench, 0, &STAGE_PLACING);
    if (!placing)
        return plots_of(empty_panel(bench, 0), NULL);
    const EmbeddingResult *result = workbench_value(bench, 0, &STAGE_EMBEDDING_RESULT);
    const Shading *shading = workbench_value(bench, 0, &STAGE_SHADING);
    const Camera camera = camera_flat();
    Plot *fitted = embedding_result_plot(workbench_value(bench, 0, &STAGE_POINT_SET), result,
                                         shading, &camera);
    plot_set_subtitle(fitted, "fitted on these %zu points", result->rows);
    return plots_of(fitted, placing_plot(fitted, result, placing, shading, &camera));
}

GPtrArray *plot_item(const Workbench *bench)
{
    const Nearest *nearest = workbench_nearest(bench);
    if (!nearest || bench->page->scene == SCENE_NONE)
        return NULL;
    return item_plots(workbench_set(bench), feed_value(&bench->points, &STAGE_CLASSES), nearest);
}

bool page_projection(const Workbench *bench, Projection *projection)
{
    const Page *page = bench->page;
    if (page->scene == SCENE_POINTS && feed_value(&bench->points, &STAGE_OUTLINE)) {
        *projection = points_projection(bench);
        return true;
    }
    if (page->scene != SCENE_EMBEDDING || !shading_of(bench))
        return false;
    const size_t panel =
        page->panels == PANELS_ALL ? settings_choice(bench->settings, &SETTING_EMBEDDER) : 0;
    const EmbeddingResult *result = workbench_value(bench, panel, &STAGE_EMBEDDING_RESULT);
    const Camera camera = camera_of(bench, SCENE_EMBEDDING);
    if (result)
        *projection = embedding_result_projection(result, panel_shading(bench, panel), &camera);
    return result != NULL;
}
