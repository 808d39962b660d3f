#include "tui/learn/pages.h"

#include "report/embedding_tables.h"
#include "report/isomap_plots.h"
#include "tui/learn/captions.h"
#include "tui/learn/page_plots.h"

static Table *tabulate_points(const Workbench *bench)
{
    return own_points_table(workbench_set(bench)->table, workbench_found(bench));
}

static Table *tabulate_graph(const Workbench *bench)
{
    return edges_table(workbench_set(bench), workbench_steps(bench));
}

static Table *tabulate_route(const Workbench *bench)
{
    return route_table(workbench_set(bench), workbench_steps(bench));
}

static Table *tabulate_mds(const Workbench *bench)
{
    return shares_table(workbench_steps(bench));
}

static Table *tabulate_coordinates(const Workbench *bench)
{
    const Placement *placing = workbench_value(bench, 0, &STAGE_PLACING);
    g_autoptr(GPtrArray) results = panel_values(bench, &STAGE_EMBEDDING_RESULT);
    g_autoptr(GArray) each = g_array_new(false, false, sizeof(Placed));
    for (size_t i = 0; i < results->len; i++) {
        const EmbeddingResult *result = results->pdata[i];
        const Placed placed = {result, placing ? &placing->embedding : &result->embedding};
        g_array_append_val(each, placed);
    }
    if (placing)
        return embedded_points_table(placing->table, each, NULL, true);
    if (each->len == 0 || bench->page->places_points)
        return NULL;
    return embedded_points_table(workbench_set(bench)->table, each, workbench_found(bench), true);
}

static Table *tabulate_scores(const Workbench *bench)
{
    const Shading *classes = feed_value(&bench->points, &STAGE_CLASSES);
    Table *table = fidelity_table_new(classes->categories != NULL);
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        const Distances *distances = workbench_value(bench, i, &STAGE_DISTANCES);
        const Fidelity *fidelity = workbench_value(bench, i, &STAGE_FIDELITY);
        const Accuracy *accuracy = workbench_value(bench, i, &STAGE_ACCURACY);
        const Run *run = feed_shown(workbench_panel(bench, i));
        const char *label = embedder_choice(i)->label;
        if (distances && fidelity && accuracy) {
            fidelity_table_add(table, label, settings_count(bench->settings, &SETTING_PICTURE_DIMS),
                               fidelity, accuracy, distances);
            continue;
        }
        table_row(table, TONE_FAINT, "%s", label);
        g_autofree char *state = panel_state(bench, i);
        if (run && run_state(run) != RUN_BUSY)
            table_note(table, "%s: %s", label, state);
    }
    return table;
}

static Table *tabulate_distances(const Workbench *bench)
{
    Table *table = distances_table_new();
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        const Distances *distances = workbench_value(bench, i, &STAGE_DISTANCES);
        if (distances)
            distances_table_add(table, workbench_set(bench),
                                workbench_value(bench, i, &STAGE_EMBEDDING_RESULT), distances);
    }
    return table;
}

static Table *tabulate_curves(const Workbench *bench)
{
    g_autoptr(GPtrArray) curves = panel_values(bench, &STAGE_CURVE);
    return curves_table(curves);
}

static char *describe_graph(const Workbench *bench)
{
    return graph_caption(workbench_steps(bench));
}

static char *describe_route(const Workbench *bench)
{
    return route_caption(workbench_steps(bench));
}

static char *describe_mds(const Workbench *bench)
{
    return mds_caption(workbench_steps(bench));
}

const Page PAGES[PAGE_COUNT] = {
    [PAGE_POINTS] =
        {.name = "Points",
         .stages = {&STAGE_OUTLINE},
         .scene = SCENE_POINTS,
         .plots = plot_points,
         .table = tabulate_points,
         .finding = points_caption,
         .about = "Each dot is one row of the table. Points with more than three coordinates are "
                  "shown by their first three principal components. No method sees the colours."},
    [PAGE_GRAPH] = {.name = "Graph",
                    .stages = {&STAGE_OUTLINE, &STAGE_ISOMAP_STEPS},
                    .scene = SCENE_POINTS,
                    .plots = plot_graph,
                    .table = tabulate_graph,
                    .finding = describe_graph,
                    .about = "An edge joins each point to each of its K nearest neighbours. A "
                             "short circuit is an edge between parts that are far apart along the "
                             "manifold. Zoom in to see single edges."},
    [PAGE_GEODESICS] = {.name = "Geodesics",
                        .stages = {&STAGE_OUTLINE, &STAGE_ISOMAP_STEPS},
                        .scene = SCENE_POINTS,
                        .plots = plot_route,
                        .table = tabulate_route,
                        .finding = describe_route,
                        .about = "A geodesic is the shortest path along the manifold. Isomap "
                                 "estimates it by the shortest path along the edges of the graph."},
    [PAGE_MDS] =
        {.name = "MDS",
         .stages = {&STAGE_ISOMAP_STEPS, &STAGE_GEODESIC_SAMPLE},
         .scene = SCENE_NONE,
         .plots = plot_mds,
         .table = tabulate_mds,
         .finding = describe_mds,
         .about = "Multidimensional scaling (MDS) turns a table of distances, on the left, into "
                  "coordinates. Each eigenvalue, on the right, is the variance along one of them."},
    [PAGE_EMBEDDING] =
        {.name = "Embedding",
         .panels = PANELS_PAIR,
         .panel_stages = {&STAGE_EMBEDDING_RESULT, &STAGE_FIDELITY, &STAGE_ACCURACY},
         .scene = SCENE_EMBEDDING,
         .plots = plot_embeddings,
         .table = tabulate_coordinates,
         .finding = fidelity_caption,
         .about = "Two methods embed the same points. Trustworthiness (trust) is 1 if a point's 5 "
                  "nearest in the plot are true neighbours, and continuity (cont) is 1 if its true "
                  "neighbours stay near. Accuracy (acc) is the share of points whose 10 nearest in "
                  "the plot vote for their own class."},
    [PAGE_ALL] = {.name = "All",
                  .panels = PANELS_ALL,
                  .panel_stages = {&STAGE_EMBEDDING_RESULT, &STAGE_FIDELITY, &STAGE_ACCURACY},
                  .scene = SCENE_EMBEDDING,
                  .plots = plot_embeddings,
                  .table = tabulate_coordinates,
                  .finding = ranking_caption,
                  .about = "Every method embeds the same points. A small window shows a few at a "
                           "time, and v shows the next ones."},
    [PAGE_SCORES] =
        {.name = "Scores",
         .panels = PANELS_ALL,
         .panel_stages = {&STAGE_FIDELITY, &STAGE_ACCURACY, &STAGE_DISTANCES},
         .needs_geodesics = true,
         .scene = SCENE_NONE,
         .table = tabulate_scores,
         .finding = ranking_caption,
         .about =
             "Trustworthiness and continuity ask whether neighbours are kept. Residual variance "
             "asks whether distances are: the direct ones, which a method that unrolls a sheet "
             "should not keep, or the geodesics. Rescaled first stretches each axis to fit best. "
             "Accuracy is that of a vote of the 10 nearest neighbours on each point's class."},
    [PAGE_SHEPARD] =
        {.name = "Shepard",
         .panels = PANELS_PAIR,
         .panel_stages = {&STAGE_EMBEDDING_RESULT, &STAGE_DISTANCES},
         .scene = SCENE_NONE,
         .plots = plot_shepards,
         .table = tabulate_distances,
         .finding = distances_caption,
         .about = "In a Shepard diagram each dot is a pair of points, with their true distance "
                  "across and their distance in the embedding upwards. On the grey line the two "
                  "are equal. v switches between direct distances and geodesics."},
    [PAGE_CURVE] =
        {.name = "Curve",
         .stages = {&STAGE_DIMENSION},
         .panels = PANELS_PAIR,
         .panel_stages = {&STAGE_CURVE},
         .needs_geodesics = true,
         .scene = SCENE_NONE,
         .plots = plot_curves,
         .table = tabulate_curves,
         .finding = curve_caption,
         .about = "How well each method does with d = 1, 2, 3... dimensions. Isomap's residual "
                  "variance stops falling near the intrinsic dimension. That of PCA counts the "
                  "flat directions that a curved surface passes through, which may be many more."},
    [PAGE_PLACING] = {.name = "Placing",
                      .panels = PANELS_ONE,
                      .panel_stages = {&STAGE_POINT_SET, &STAGE_SHADING, &STAGE_EMBEDDING_RESULT,
                                       &STAGE_PLACING},
                      .places_points = true,
                      .scene = SCENE_NONE,
                      .plots = plot_placing,
                      .table = tabulate_coordinates,
                      .finding = placing_caption,
                      .about = "The embedding is fitted on the points on the left. Those on the "
                               "right are then placed in it, and move nothing. They are one point "
                               "in five, or those of the file that :transform names."},
};
