#include "manifold/unfolding.h"

#include "base/memory.h"
#include "manifold/graph/join.h"

#include <math.h>

enum { MANY_LANDMARKS = 4096, FEW_LANDMARKS = 16 };

void unfolding_free(Unfolding *unfolding)
{
    g_clear_pointer(&unfolding->graph, graph_free);
    g_clear_pointer(&unfolding->geodesics, geodesics_free);
    embedding_clear(&unfolding->embedding);
    g_free(unfolding);
}

static void settle_signs(Matrix coordinates)
{
    float extremes[EMBEDDING_DIMS] = {0};
    for (size_t row = 0; row < coordinates.rows; row++) {
        for (size_t dim = 0; dim < coordinates.cols; dim++) {
            const float value = matrix_row(coordinates, row)[dim];
            extremes[dim] = fabsf(value) > fabsf(extremes[dim]) ? value : extremes[dim];
        }
    }
    for (size_t row = 0; row < coordinates.rows; row++) {
        for (size_t dim = 0; dim < coordinates.cols; dim++)
            matrix_row(coordinates, row)[dim] *= copysignf(1, extremes[dim]);
    }
}

static bool link_neighbours(Unfolding *unfolding, Matrix points, size_t count, const Work *work,
                            GError **error)
{
    g_autoptr(Neighbours) neighbours = neighbours_new(points, count, work, error);
    if (!neighbours)
        return false;
    work_begin(work, "graph");
    unfolding->graph =
        graph_from_picks(neighbours->lists, points.rows, neighbours->listed, work, error);
    if (!unfolding->graph)
        return false;
    g_auto(Components) components = components_of(unfolding->graph);
    unfolding->edges = unfolding->graph->edge_count;
    unfolding->components = components.count;
    const Points all = points_of(points);
    return graph_join(unfolding->graph, &components, neighbours, &all, work, error);
}

Unfolding *unfold_by_isomap(Matrix points, UnfoldingOptions options, const Work *work,
                            GError **error)
{
    g_autoptr(Unfolding) unfolding = g_new0(Unfolding, 1);
    if (!link_neighbours(unfolding, points, options.neighbours, work, error))
        return NULL;
    unfolding->geodesics = geodesics_new(unfolding->graph, work, error);
    if (!unfolding->geodesics || !isomap_embed(unfolding->geodesics, options.landmarks,
                                               options.seed, work, &unfolding->embedding, error))
        return NULL;
    settle_signs(unfolding->embedding.coordinates);
    return g_steal_pointer(&unfolding);
}

Unfolding *unfold_by_pca(Matrix points, const Work *work, GError **error)
{
    const Points all = points_of(points);
    g_autoptr(Unfolding) unfolding = g_new0(Unfolding, 1);
    g_autoptr(Pca) pca = pca_fit(&all, EMBEDDING_DIMS, work, error);
    if (!pca || !pca_project(pca, &all, work, &unfolding->embedding.coordinates, error))
        return NULL;
    embedding_assess_euclidean(&unfolding->embedding, &all);
    settle_signs(unfolding->embedding.coordinates);
    return g_steal_pointer(&unfolding);
}

static size_t unfolding_bytes(Matrix points, UnfoldingOptions options, size_t threads)
{
    const size_t picks = points.rows * options.neighbours;
    return picks * sizeof(Ranked) + isomap_bytes(points.rows, picks, options.landmarks, threads);
}

bool unfolding_check_memory(Matrix points, UnfoldingOptions options, size_t threads, GError **error)
{
    const size_t available = memory_available();
    UnfoldingOptions fewer = options;
    fewer.landmarks = MIN(MANY_LANDMARKS, points.rows / 2);
    while (fewer.landmarks >= FEW_LANDMARKS && unfolding_bytes(points, fewer, threads) > available)
        fewer.landmarks /= 2;
    g_autofree char *what = g_strdup_printf("Isomap of %zu points", points.rows);
    g_autofree char *remedy = fewer.landmarks >= FEW_LANDMARKS
                                  ? g_strdup_printf("--landmarks %zu would fit", fewer.landmarks)
                                  : g_strdup("try a lower --k or fewer points");
    return memory_require(unfolding_bytes(points, options, threads), what, remedy, error);
}
