#include "tui/learn/pages.h"

#include "report/embedding_tables.h"
#include "report/isomap_plots.h"
#include "report/naming.h"
#include "tui/learn/captions.h"

/* The page's own requests for the points. */
enum { OUTLINE = POINTS_FIRST_OWN, STEPS, MDS_STEPS = POINTS_FIRST_OWN, MDS_SAMPLE };

static const Shading *shading_of(const Workbench *bench)
{
    return feed_value(&bench->points, POINTS_SHADING);
}

static const IsomapSteps *steps_of(const Workbench *bench)
{
    return feed_value(&bench->points, bench->page == &PAGES[PAGE_MDS] ? MDS_STEPS : STEPS);
}

static Projection points_projection(const Workbench *bench)
{
    const Camera camera = workbench_points_camera(bench);
    return projection_new(*(const Matrix *)feed_value(&bench->points, OUTLINE), NULL, &camera);
}

static Plot *with_cursor(const Workbench *bench, Plot *plot, const Projection *projection)
{
    if (bench->has_cursor)
        plot_add_nearest(plot, projection, projection ? workbench_nearest(bench) : NULL);
    return plot;
}

/* A flat view has the file's own columns and values on its axes. */
static void name_axis(const Workbench *bench, size_t dim, Axis *axis)
{
    const PointSet *set = workbench_set(bench);
    g_free(axis->label);
    axis->label = dim < set->points.cols
                      ? point_table_column_name(set->table, set->table->label_count + dim)
                      : g_strdup("");
    axis->unit = set->scaled->scale;
    if (dim < set->points.cols && !settings_switch(bench->settings, &SETTING_STANDARDIZE))
        axis->origin = point_table_value(set->table, 0, set->table->label_count + dim) -
                       set->scaled->scale * matrix_row(set->points, 0)[dim];
}

static Plot *points_plot(const Workbench *bench, const char *title, const Projection *projection)
{
    const Camera camera = workbench_points_camera(bench);
    Plot *plot = coloured_plot(g_strdup(title), projection, &camera, shading_of(bench));
    if (!camera.is_turnable) {
        name_axis(bench, 0, &plot->x);
        name_axis(bench, 1, &plot->y);
    }
    return plot;
}

static GPtrArray *plot_points(const Workbench *bench)
{
    const Projection projection = points_projection(bench);
    const PointSet *set = workbench_set(bench);
    g_autofree char *title = g_path_get_basename(set->table->name);
    return plots_of(with_cursor(bench, points_plot(bench, title, &projection), &projection), NULL);
}

static GPtrArray *plot_graph(const Workbench *bench)
{
    const Projection projection = points_projection(bench);
    Plot *plot = points_plot(bench, "Each point linked to its nearest", &projection);
    plot_show_graph(plot, &projection, workbench_set(bench), shading_of(bench), steps_of(bench));
    return plots_of(with_cursor(bench, plot, &projection), NULL);
}

static GPtrArray *plot_route(const Workbench *bench)
{
    const Projection projection = points_projection(bench);
    Plot *plot = points_plot(bench, "A geodesic and the straight line", &projection);
    cloud_add_route(plot, &projection, steps_of(bench)->route);
    return plots_of(with_cursor(bench, plot, &projection), NULL);
}

static GPtrArray *plot_mds(const Workbench *bench)
{
    return mds_plots(workbench_set(bench), steps_of(bench), feed_value(&bench->points, MDS_SAMPLE));
}

static const char *label_of(const Workbench *bench, size_t panel)
{
    return embedder_of(workbench_panel_settings(bench, panel))->choice.label;
}

/* Why a panel has nothing yet, in a few words. */
static char *panel_state(const Workbench *bench, size_t panel)
{
    const Run *run = feed_shown(workbench_panel(bench, panel));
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
    const bool is_busy = run_state(feed_shown(workbench_panel(bench, panel))) == RUN_BUSY;
    Plot *plot = plot_new(
        g_strdup_printf(is_busy ? "Computing %s…" : "No %s", label_of(bench, panel)), "", "");
    plot->subtitle = panel_state(bench, panel);
    plot->hides_axes = true;
    return plot;
}

static Plot *picture_panel(const Workbench *bench, size_t panel)
{
    const Feed *feed = workbench_panel(bench, panel);
    const EmbeddingResult *result = feed_value(feed, PANEL_RESULT);
    if (!result) {
        /* With the same legend as the others, so that they share one. */
        Plot *plot = empty_panel(bench, panel);
        plot_set_shading(plot, shading_of(bench));
        return with_cursor(bench, plot, NULL);
    }
    const Camera camera = workbench_picture_camera(bench);
    const Projection projection = embedding_result_projection(result, shading_of(bench), &camera);
    const Fidelity *fidelity = feed_value(feed, PANEL_OWN);
    Plot *plot =
        embedding_result_plot(workbench_set(bench), result, fidelity, shading_of(bench), &camera);
    if (fidelity && bench->page->panels == PANELS_ALL)
        plot_set_subtitle(plot, "T %.3f  C %.3f  R %.3f", fidelity->quality.trustworthiness,
                          fidelity->quality.continuity, fidelity->residual_variance);
    plot->hides_axes |= bench->page->panels == PANELS_ALL;
    return with_cursor(bench, plot, &projection);
}

static GPtrArray *plot_pictures(const Workbench *bench)
{
    GPtrArray *plots = plots_new();
    for (size_t i = 0; i < workbench_panel_count(bench); i++)
        g_ptr_array_add(plots, picture_panel(bench, i));
    return plots;
}

static GPtrArray *plot_all(const Workbench *bench)
{
    GPtrArray *plots = plot_pictures(bench);
    g_autoptr(GPtrArray) points = plot_points(bench);
    Plot *plot = g_ptr_array_steal_index(points, 0);
    plot->hides_axes = true;
    g_ptr_array_add(plots, plot);
    return plots;
}

void pages_shorten_titles(const Workbench *bench, GPtrArray *plots, bool is_cramped)
{
    if (bench->page->panel_stage != &STAGE_FIDELITY)
        return;
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        Plot *plot = plots->pdata[i];
        const Fidelity *fidelity = feed_value(workbench_panel(bench, i), PANEL_OWN);
        if (!feed_value(workbench_panel(bench, i), PANEL_RESULT))
            continue;
        if (bench->page->panels == PANELS_ALL && is_cramped) {
            plot->title[strcspn(plot->title, ",")] = '\0';
            g_clear_pointer(&plot->subtitle, g_free);
        } else if (bench->page->panels == PANELS_PAIR && fidelity) {
            plot_set_subtitle(plot, "trust %.3f cont %.3f resid %.3f",
                              fidelity->quality.trustworthiness, fidelity->quality.continuity,
                              fidelity->residual_variance);
        }
    }
}

static Plot *shepard_panel(const Workbench *bench, size_t panel)
{
    const Feed *feed = workbench_panel(bench, panel);
    const Distances *distances = feed_value(feed, PANEL_OWN);
    if (!distances)
        return empty_panel(bench, panel);
    return shepard_plot(workbench_set(bench), feed_value(feed, PANEL_RESULT), distances);
}

static GPtrArray *plot_shepards(const Workbench *bench)
{
    return plots_of(shepard_panel(bench, 0), shepard_panel(bench, 1));
}

/* A new array of that value of each panel that has it. */
static GPtrArray *panel_values(const Workbench *bench, size_t index)
{
    GPtrArray *values = g_ptr_array_new();
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        const void *value = feed_value(workbench_panel(bench, i), index);
        if (value)
            g_ptr_array_add(values, (void *)value);
    }
    return values;
}

static GPtrArray *plot_curves(const Workbench *bench)
{
    g_autoptr(GPtrArray) curves = panel_values(bench, 0);
    GPtrArray *plots = curves->len ? curve_plots(curves) : plots_new();
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        if (feed_value(workbench_panel(bench, i), 0))
            continue;
        if (curves->len)
            g_ptr_array_set_size(plots, 1);
        g_ptr_array_add(plots, empty_panel(bench, i));
    }
    return plots;
}

static Table *tabulate_points(const Workbench *bench)
{
    return point_set_table(workbench_set(bench));
}

static Table *tabulate_graph(const Workbench *bench)
{
    return links_table(workbench_set(bench), steps_of(bench));
}

static Table *tabulate_route(const Workbench *bench)
{
    return route_table(workbench_set(bench), steps_of(bench));
}

static Table *tabulate_mds(const Workbench *bench)
{
    return shares_table(steps_of(bench));
}

static Table *tabulate_coordinates(const Workbench *bench)
{
    g_autoptr(GPtrArray) results = panel_values(bench, PANEL_RESULT);
    return results->len ? embedding_results_table(workbench_set(bench), results, true) : NULL;
}

static Table *tabulate_scores(const Workbench *bench)
{
    Table *table = fidelity_table_new(workbench_set(bench));
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        const Feed *feed = workbench_panel(bench, i);
        const EmbeddingResult *result = feed_value(feed, PANEL_RESULT);
        const Fidelity *fidelity = feed_value(feed, PANEL_OWN);
        g_autofree char *title = result ? embedding_result_title(result) : NULL;
        if (result && fidelity) {
            fidelity_table_add(table, title, result->options.dims, fidelity);
        } else if (result) {
            table_row(table, TONE_FAINT, "%s", title);
        } else {
            g_autoptr(Plot) empty = empty_panel(bench, i);
            table_row(table, TONE_FAINT, "%s", empty->title);
            table_note(table, "%s: %s", label_of(bench, i), empty->subtitle);
        }
    }
    return table;
}

static Table *tabulate_distances(const Workbench *bench)
{
    Table *table = distances_table_new();
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        const Feed *feed = workbench_panel(bench, i);
        if (feed_value(feed, PANEL_OWN))
            distances_table_add(table, workbench_set(bench), feed_value(feed, PANEL_RESULT),
                                feed_value(feed, PANEL_OWN));
    }
    return table;
}

static Table *tabulate_curves(const Workbench *bench)
{
    Table *table = fidelity_table_new(workbench_set(bench));
    g_autoptr(GPtrArray) curves = panel_values(bench, 0);
    for (size_t i = 0; i < curves->len; i++) {
        const Curve *curve = curves->pdata[i];
        for (size_t dim = 0; dim < curve->count; dim++)
            fidelity_table_add(table, curve->embedder->choice.label, dim + 1, &curve->by_dims[dim]);
    }
    return table;
}

static char *describe_graph(const Workbench *bench)
{
    return graph_caption(steps_of(bench));
}

static char *describe_route(const Workbench *bench)
{
    return route_caption(steps_of(bench));
}

static char *describe_mds(const Workbench *bench)
{
    return mds_caption(steps_of(bench));
}

const Page PAGES[PAGE_COUNT] = {
    [PAGE_POINTS] = {.name = "Points",
                     .stages = {&STAGE_OUTLINE},
                     .plots = plot_points,
                     .table = tabulate_points,
                     .finding = points_caption},
    [PAGE_GRAPH] = {.name = "Graph",
                    .keys = "[ and ] change K, the arrows turn it",
                    .stages = {&STAGE_OUTLINE, &STAGE_ISOMAP_STEPS},
                    .plots = plot_graph,
                    .table = tabulate_graph,
                    .finding = describe_graph},
    [PAGE_GEODESICS] = {.name = "Geodesics",
                        .keys = "[ and ] change K, the arrows turn it",
                        .stages = {&STAGE_OUTLINE, &STAGE_ISOMAP_STEPS},
                        .plots = plot_route,
                        .table = tabulate_route,
                        .finding = describe_route},
    [PAGE_MDS] = {.name = "MDS",
                  .keys = "[ and ] change K, m shows the map",
                  .stages = {&STAGE_ISOMAP_STEPS, &STAGE_GEODESIC_SAMPLE},
                  .plots = plot_mds,
                  .table = tabulate_mds,
                  .finding = describe_mds},
    [PAGE_EMBEDDING] = {.name = "Embedding",
                        .keys = "m and n change the methods, Enter is the cursor",
                        .panels = PANELS_PAIR,
                        .panel_stage = &STAGE_FIDELITY,
                        .plots = plot_pictures,
                        .table = tabulate_coordinates,
                        .finding = fidelity_caption},
    [PAGE_ALL] = {.name = "All",
                  .keys = "g shows two again, Enter is the cursor",
                  .stages = {&STAGE_OUTLINE},
                  .panels = PANELS_ALL,
                  .panel_stage = &STAGE_FIDELITY,
                  .plots = plot_all,
                  .table = tabulate_coordinates,
                  .finding = ranking_caption},
    [PAGE_SCORES] = {.name = "Scores",
                     .keys = "[ and ] change K, { and } change d",
                     .panels = PANELS_ALL,
                     .panel_stage = &STAGE_FIDELITY,
                     .table = tabulate_scores,
                     .finding = ranking_caption,
                     .guide = "Trustworthiness (T) is 1 if the 5 nearest in the picture are true "
                              "neighbours, and continuity (C) if the true ones stay near. Residual "
                              "variance (R) is 0 if distances are kept."},
    [PAGE_SHEPARD] = {.name = "Shepard",
                      .keys = "m and n change the methods, v the distances",
                      .panels = PANELS_PAIR,
                      .panel_stage = &STAGE_DISTANCES,
                      .plots = plot_shepards,
                      .table = tabulate_distances,
                      .finding = distances_caption,
                      .guide =
                          "A dot is a pair of points, and on a grey line it keeps its distance."},
    [PAGE_CURVE] = {.name = "Curve",
                    .keys = "m and n change the methods",
                    .panels = PANELS_PAIR,
                    .panel_stage = &STAGE_CURVE,
                    .has_no_result = true,
                    .plots = plot_curves,
                    .table = tabulate_curves,
                    .finding = curve_caption},
};

bool pages_cursor_view(const Workbench *bench, Projection *projection, Camera *camera)
{
    const Page *page = bench->page;
    if (page->panels == PANELS_NONE) {
        if (page->stages[0] != &STAGE_OUTLINE || !feed_value(&bench->points, OUTLINE))
            return false;
        *camera = workbench_points_camera(bench);
        *projection = points_projection(bench);
        return true;
    }
    if (!page->plots || page->panel_stage != &STAGE_FIDELITY)
        return false;
    const size_t panel =
        page->panels == PANELS_ALL ? settings_choice(bench->settings, &SETTING_EMBEDDER) : 0;
    const EmbeddingResult *result = feed_value(workbench_panel(bench, panel), PANEL_RESULT);
    if (!result || !shading_of(bench))
        return false;
    *camera = workbench_picture_camera(bench);
    *projection = embedding_result_projection(result, shading_of(bench), camera);
    return true;
}
