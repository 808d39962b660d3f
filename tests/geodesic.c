#include "manifold/graph/geodesic.h"
#include "manifold/graph/geodesic_rounding.h"
#include "tests/support/each_kernel.h"

/* The textbook algorithm, in double precision. It also counts the edges of each path. */
static double *dijkstra(const Graph *graph, size_t source, size_t *hops)
{
    g_auto(Adjacency) adjacency = adjacency_of(graph->edges, graph->edge_count, graph->node_count);
    double *distances = g_new(double, graph->node_count);
    for (size_t i = 0; i < graph->node_count; i++)
        distances[i] = i == source ? 0 : INFINITY;
    RankHeap queue = {0};
    for (rank_push(&queue, ranked(0, source)); queue.count > 0;) {
        const Ranked next = rank_pop(&queue);
        const size_t from = ranked_index(next);
        if (ranked_value(next) > (float)distances[from])
            continue;
        for (size_t i = adjacency.starts[from]; i < adjacency.starts[from + 1]; i++) {
            const Arc arc = adjacency.arcs[i];
            if (distances[from] + arc.length < distances[arc.to]) {
                distances[arc.to] = distances[from] + arc.length;
                hops[arc.to] = hops[from] + 1;
                rank_push(&queue, ranked((float)distances[arc.to], arc.to));
            }
        }
    }
    g_free(queue.items);
    return distances;
}

/* Rounded lengths may be off by half a unit an edge. Returns the unit. */
static float check_against_dijkstra(const Graph *graph, gsl_rng *random)
{
    g_autoptr(Geodesics) geodesics = geodesics_new(graph, &ALONE, NULL);
    const size_t size = graph->node_count * GEODESIC_LANES;
    uint32_t sources[GEODESIC_LANES];
    const size_t source_count = 1 + gsl_rng_uniform_int(random, GEODESIC_LANES);
    for (size_t lane = 0; lane < source_count; lane++)
        sources[lane] = (uint32_t)gsl_rng_uniform_int(random, graph->node_count);
    g_autofree float *distances = g_new(float, size);
    geodesics_search(geodesics, sources, source_count, &ALONE, distances);
    for (size_t lane = 0; lane < source_count; lane++) {
        g_autofree size_t *hops = g_new0(size_t, graph->node_count);
        g_autofree double *expected =
            dijkstra(graph, geodesics->tiling->nodes[sources[lane]], hops);
        for (size_t node = 0; node < graph->node_count; node++) {
            const double found = geodesics_length(
                geodesics, distances, geodesics->tiling->places[node] * GEODESIC_LANES + lane);
            const double rounding = 0.5 * geodesics->unit * (double)hops[node];
            check_between(found, expected[node] * (1 - 1e-5) - rounding,
                          expected[node] * (1 + 1e-5) + rounding);
        }
    }
    return geodesics->unit;
}

/* These have loops, repeated edges, zero lengths and unreachable nodes. */
TEST(random_graphs_match_dijkstra)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        g_autoptr(gsl_rng) random = random_new(seed);
        const size_t nodes = 1 + gsl_rng_uniform_int(random, 250),
                     edges = nodes * gsl_rng_uniform_int(random, seed % 3 ? 12 : 60) / 2;
        g_autoptr(Graph) graph = graph_new(nodes, edges);
        while (graph->edge_count < edges) {
            const size_t from = gsl_rng_uniform_int(random, nodes), reach = seed % 2 ? nodes : 9;
            const size_t to = (from + gsl_rng_uniform_int(random, reach)) % nodes;
            graph_add(graph, from, to, (float)pow(MAX(gsl_rng_uniform(random) - 0.05, 0) * 10, 2));
        }
        check_against_dijkstra(graph, random);
    }
}

/* The shape of the criteria graph: cliques whose members link to their counterparts next door. */
TEST(chains_of_cliques_match_dijkstra)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        g_autoptr(gsl_rng) random = random_new(seed);
        const size_t size = 5 + seed, nodes = 12 * size;
        g_auto(Matrix) points = random_matrix(random, nodes, 6);
        g_autoptr(Graph) graph = graph_new(nodes, nodes * size);
        graph->is_metric = seed % 2;
        graph->clusters = g_new(uint32_t, nodes);
        for (size_t from = 0; from < nodes; from++) {
            graph->clusters[from] = (uint32_t)(from / size);
            for (size_t to = 0; to < from; to++) {
                const double length =
                    distance_between(matrix_row(points, from), matrix_row(points, to), 6);
                if (from / size == to / size || from - to == size)
                    graph_add(graph, from, to, (float)(graph->is_metric ? length : pow(length, 3)));
            }
        }
        check_against_dijkstra(graph, random);
    }
}

/* A square of nodes, each with `degree` edges to others nearby, and one more node on a tether. */
static Graph *lattice(gsl_rng *random, size_t degree, float tether)
{
    enum { SIDE = 128, NODES = SIDE * SIDE };
    G_STATIC_ASSERT((int)NODES >= (int)ROUNDING_LEAST_NODES);
    Graph *graph = graph_new(NODES + 1, NODES * degree);
    for (size_t node = 0; node < NODES; node++) {
        for (size_t i = 0; i < degree; i++) {
            const size_t across = i < 2 ? i : gsl_rng_uniform_int(random, degree);
            const size_t down = i < 2 ? 1 - i : gsl_rng_uniform_int(random, degree);
            graph_add(graph, node, (node + across + down * SIDE) % NODES,
                      (float)(1 + gsl_rng_uniform(random)));
        }
    }
    if (isfinite(tether))
        graph_add(graph, 0, NODES, tether);
    return graph;
}

TEST(large_graphs_are_rounded_by_half_a_unit_an_edge)
{
    for (size_t degree = 3; degree < 20; degree += 9) {
        g_autoptr(gsl_rng) random = random_new(degree);
        g_autoptr(Graph) graph = lattice(random, degree, 10);
        check_between(check_against_dijkstra(graph, random), 1e-4, 1.0 / 64);
    }
}

TEST(a_far_or_unreachable_node_keeps_lengths_unrounded)
{
    g_autoptr(gsl_rng) random = random_new(1);
    g_autoptr(Graph) far = lattice(random, 2, 1e4F), apart = lattice(random, 2, INFINITY);
    check_that(check_against_dijkstra(far, random) == 0);
    check_that(check_against_dijkstra(apart, random) == 0);
}

RUN_TESTS_WITH_EACH_KERNEL(CASE(random_graphs_match_dijkstra),
                           CASE(chains_of_cliques_match_dijkstra),
                           CASE(large_graphs_are_rounded_by_half_a_unit_an_edge),
                           CASE(a_far_or_unreachable_node_keeps_lengths_unrounded))
