#include "hrtf/criteria.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum {
    AZIMUTHS = 5,
    ELEVATIONS = 4,
    SIZE = AZIMUTHS * ELEVATIONS,
    SUBJECTS = 4,
    DIMS = 30,
    NODES = 3 * 2 * SIZE
};
static const Grid GRID = {.azimuth_count = AZIMUTHS, .elevation_count = ELEVATIONS};

/* The paper's wording, pair by pair. */
static unsigned criterion_by_definition(int a, int b)
{
    const int ear_a = a / SIZE, ear_b = b / SIZE, azimuth_a = a % SIZE / ELEVATIONS,
              azimuth_b = b % SIZE / ELEVATIONS;
    const int rise = abs(a % ELEVATIONS - b % ELEVATIONS);
    if (ear_a == ear_b)
        return a != b && rise <= 1 && abs(azimuth_a - azimuth_b) <= 1 ? CRITERION_SPATIAL : 0;
    if (ear_a % 2 == ear_b % 2)
        return rise == 0 && azimuth_a == azimuth_b ? CRITERION_SUBJECTS : 0;
    return rise == 0 && azimuth_a + azimuth_b == AZIMUTHS - 1 ? CRITERION_MIRROR : 0;
}

static bool is_joined(const Points *points, unsigned criteria, size_t a, size_t b)
{
    return criteria & criterion_by_definition((int)points->rows[a], (int)points->rows[b]);
}

/* What the criteria give a point inside the grid, counted on one such point. */
static size_t inner_degree(const Points *points, unsigned criteria)
{
    size_t degree = 0;
    for (size_t i = 0; i < NODES; i++)
        degree += is_joined(points, criteria, ELEVATIONS + 1, i);
    return degree;
}

/* Whether `b` is among the k shortest edges of `a`, or its k - F nearest points without an edge. */
static bool picks(const Points *points, unsigned criteria, size_t k, size_t a, size_t b)
{
    const bool joined = is_joined(points, criteria, a, b);
    const double length = distance_between(points_at(points, a), points_at(points, b), DIMS);
    size_t ahead = joined ? 0 : inner_degree(points, criteria);
    for (size_t i = 0; i < NODES && ahead < k; i++)
        ahead += i != a && is_joined(points, criteria, a, i) == joined &&
                 distance_between(points_at(points, a), points_at(points, i), DIMS) < length;
    return ahead < k;
}

static void check_edges(const Graph *graph, const Points *points, unsigned criteria, size_t k)
{
    g_autofree int *counts = g_new0(int, (size_t)NODES *NODES);
    for (const Edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        counts[MAX(edge->from, edge->to) * NODES + MIN(edge->from, edge->to)]++;
        check_near(
            edge->length,
            distance_between(points_at(points, edge->from), points_at(points, edge->to), DIMS),
            1e-4);
    }
    size_t near_edges = 0;
    for (size_t a = 0; a < NODES; a++) {
        for (size_t b = 0; b < a; b++) {
            const bool wanted =
                k ? picks(points, criteria, k, a, b) || picks(points, criteria, k, b, a)
                  : is_joined(points, criteria, a, b);
            check(counts[a * NODES + b] == wanted, "criteria %u, K %zu: %zu-%zu", criteria, k, a,
                  b);
            assert_int_equal(criterion_between(&GRID, a, b),
                             criterion_by_definition((int)a, (int)b));
            near_edges += wanted && !is_joined(points, criteria, a, b);
        }
    }
    assert_int_equal(graph->near_edge_count, near_edges);
}

TEST(graphs_match_the_definition_for_every_set_of_criteria)
{
    g_autoptr(gsl_rng) random = random_new(1);
    g_auto(Matrix) spectra = random_matrix(random, (size_t)SUBJECTS * 2 * SIZE, DIMS);
    uint32_t rows[NODES];
    for (uint32_t i = 0; i < NODES; i++)
        rows[i] = i < 2 * SIZE ? i : i + 2 * SIZE; /* the second subject is left out */
    const Points points = {spectra, rows, NODES};
    g_autoptr(EdgeLengths) lengths = edge_lengths_measure(&GRID, spectra, &ALONE, NULL);
    g_autoptr(Neighbours) neighbours = neighbours_new(spectra, 12, &ALONE, NULL);
    for (unsigned criteria = 0; criteria <= CRITERIA_ALL; criteria++) {
        g_autoptr(Graph) whole = criteria_graph(lengths, criteria, &points);
        check_edges(whole, &points, criteria, 0);
        const size_t degree = criteria_degree(criteria, 3);
        assert_int_equal(degree, inner_degree(&points, criteria));
        const size_t counts[] = {1, MAX(degree, 2) - 1, MAX(degree, 3), degree + 1, degree + 9};
        for (const size_t *k = counts; k < counts + G_N_ELEMENTS(counts); k++) {
            g_autoptr(Graph) graph = criteria_graph_of_nearest(
                lengths, criteria, *k > degree ? neighbours : NULL, &points, *k, &ALONE, NULL);
            check_edges(graph, &points, criteria, *k);
            if (*k == degree)
                check_edges(graph, &points, criteria, 0);
        }
    }
}

/* Lists a graph's cliques as edges. */
static Graph *with_cliques_listed(const Graph *graph)
{
    enum { EARS = NODES / SIZE };
    Graph *listed = graph_new(NODES, graph->edge_count + (size_t)NODES * EARS);
    for (size_t i = 0; i < graph->edge_count; i++)
        listed->edges[listed->edge_count++] = graph->edges[i];
    for (uint32_t site = 0; site < SIZE; site++) {
        uint32_t nodes[EARS], count = 0;
        for (uint32_t node = 0; node < NODES; node++) {
            if (graph->clusters[node] == graph->clusters[site])
                nodes[count++] = node;
        }
        float lengths[EARS][EARS];
        graph->clique_lengths(graph->clique_context, nodes, count, *lengths);
        for (size_t i = 0; i < EARS; i++) {
            for (size_t j = 0; j < i; j++) {
                check_near(lengths[j][i], lengths[i][j], 0);
                graph_add(listed, nodes[i], nodes[j], lengths[i][j]);
            }
        }
    }
    return listed;
}

TEST(cliques_give_the_same_graph_whether_or_not_their_lengths_were_kept)
{
    g_autoptr(gsl_rng) random = random_new(2);
    g_auto(Matrix) spectra = random_matrix(random, (size_t)SUBJECTS * 2 * SIZE, DIMS);
    uint32_t rows[NODES];
    for (uint32_t i = 0; i < NODES; i++)
        rows[i] = i + 2 * SIZE;
    const Points points = {spectra, rows, NODES};
    g_autoptr(EdgeLengths) lengths = edge_lengths_measure(&GRID, spectra, &ALONE, NULL);
    for (int turn = 0; turn < 2; turn++) {
        g_autoptr(Graph) cliques = criteria_graph_of_cliques(lengths, &points),
                         listed = with_cliques_listed(cliques),
                         plain = criteria_graph(lengths, CRITERIA_ALL, &points);
        check_edges(listed, &points, CRITERIA_ALL, 0);
        check_edges(plain, &points, CRITERIA_ALL, 0);
        g_clear_pointer(&lengths->within_sites, g_free);
    }
}

RUN_TESTS(CASE(cliques_give_the_same_graph_whether_or_not_their_lengths_were_kept),
          CASE(graphs_match_the_definition_for_every_set_of_criteria))
