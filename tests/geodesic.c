#include "manifold/graph/geodesic.h"
#include "tests/support/test.h"

/* The textbook algorithm, in double precision on a dense matrix. */
static double *dijkstra(const Graph *graph, size_t source)
{
    const size_t count = graph->node_count;
    g_autofree double *lengths = g_new(double, count *count);
    g_autofree bool *is_settled = g_new0(bool, count);
    double *distances = g_new(double, count);
    for (size_t i = 0; i < count * count; i++)
        lengths[i] = distances[i % count] = INFINITY;
    for (const Edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++)
        lengths[edge->from * count + edge->to] = lengths[edge->to * count + edge->from] =
            fmin(edge->length, lengths[edge->from * count + edge->to]);
    distances[source] = 0;
    for (size_t nearest = source; nearest < count;) {
        const size_t from = nearest;
        is_settled[from] = true;
        nearest = count;
        for (size_t to = 0; to < count; to++) {
            distances[to] = fmin(distances[to], distances[from] + lengths[from * count + to]);
            if (!is_settled[to] && (nearest == count || distances[to] < distances[nearest]))
                nearest = to;
        }
    }
    return distances;
}

static void check_against_dijkstra(const Graph *graph, gsl_rng *random)
{
    g_autoptr(Geodesics) geodesics = geodesics_new(graph, &ALONE, NULL);
    uint32_t sources[GEODESIC_LANES];
    const size_t source_count = 1 + gsl_rng_uniform_int(random, GEODESIC_LANES);
    for (size_t lane = 0; lane < source_count; lane++)
        sources[lane] = (uint32_t)gsl_rng_uniform_int(random, graph->node_count);
    g_autofree float *distances = g_new(float, graph->node_count *GEODESIC_LANES);
    geodesics_search(geodesics, sources, source_count, &ALONE, distances);
    for (size_t lane = 0; lane < source_count; lane++) {
        g_autofree double *expected = dijkstra(graph, geodesics->tiling->nodes[sources[lane]]);
        for (size_t node = 0; node < graph->node_count; node++) {
            const double found = distances[geodesics->tiling->places[node] * GEODESIC_LANES + lane];
            check_between(found, expected[node] * (1 - 1e-5), expected[node] * (1 + 1e-5));
        }
    }
}

/* These have loops, repeated edges, zero lengths and unreachable nodes. */
TEST(random_graphs_match_dijkstra)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        g_autoptr(gsl_rng) random = random_new(seed);
        const size_t nodes = 1 + gsl_rng_uniform_int(random, 250),
                     edges = nodes * gsl_rng_uniform_int(random, 12) / 2;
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

RUN_TESTS(CASE(random_graphs_match_dijkstra), CASE(chains_of_cliques_match_dijkstra))
