#include "manifold/isomap.h"
#include "tests/support/test.h"

enum { WIDTH = 32, LAYERS = 520, NODES = WIDTH * LAYERS };

/* Each node is linked to all those of the next layer, so two layers are as far apart as their
 * numbers, and the first component is the layer. */
static Graph *layers(void)
{
    Graph *graph = graph_new(NODES, (size_t)NODES * WIDTH);
    graph->clusters = g_new(uint32_t, NODES);
    for (uint32_t node = 0; node < NODES; node++) {
        graph->clusters[node] = node / WIDTH / 4;
        for (size_t i = 0; i < WIDTH && node >= WIDTH; i++)
            graph_add(graph, node, (size_t)(node / WIDTH - 1) * WIDTH + i, 1);
    }
    return graph;
}

/* Every edge is rounded alike here, which may change the scale but not the shape. */
static void check_layers(const Geodesics *geodesics, size_t landmarks)
{
    g_auto(Embedding) embedding = {0};
    check_that(isomap_embed(geodesics, landmarks, 1, &ALONE, &embedding, NULL));
    const double middle = (LAYERS - 1) / 2.0;
    const double scale = matrix_row(embedding.coordinates, NODES - 1)[0] / middle;
    check_near(fabs(scale), 1, geodesics->unit / 2 + 1e-4);
    for (size_t node = 0; node < NODES; node++) {
        const size_t layer = node / WIDTH;
        check_near(matrix_row(embedding.coordinates, node)[0] / scale, (double)layer - middle,
                   0.05);
    }
}

TEST(isomap_of_a_large_rounded_graph_finds_its_layers)
{
    g_autoptr(Graph) graph = layers();
    g_autoptr(Geodesics) geodesics = geodesics_new(graph, &ALONE, NULL);
    check_that(geodesics->unit > 0);
    check_layers(geodesics, 100);
    check_layers(geodesics, SCALING_ALL_LANDMARKS);
}

RUN_TESTS(CASE(isomap_of_a_large_rounded_graph_finds_its_layers))
