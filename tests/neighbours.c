#include "manifold/graph/join.h"
#include "manifold/reconstruct.h"
#include "tests/support/each_kernel.h"

#include <gsl/gsl_sort.h>

/* Clumps of 20, with falling spread along the axes so that pruning has something to prune. */
static Matrix clumpy_points(gsl_rng *random, size_t count, size_t dims)
{
    const Matrix points = random_matrix(random, count, dims);
    g_auto(Matrix) centres = random_matrix(random, count / 20 + 1, dims);
    for (size_t i = 0; i < count; i++) {
        for (size_t dim = 0; dim < dims; dim++)
            matrix_row(points, i)[dim] =
                (matrix_row(points, i)[dim] + 30 * matrix_row(centres, i / 20)[dim]) /
                (float)(dim + 1);
    }
    return points;
}

static double gap(const Points *points, size_t i, size_t j)
{
    return distance_between(points_at(points, i), points_at(points, j), points->matrix.cols);
}

static Points two_thirds_of(Matrix matrix, uint32_t *rows)
{
    Points subset = {matrix, rows, 0};
    for (uint32_t row = 0; row < matrix.rows; row++) {
        if (row % 3)
            rows[subset.count++] = row;
    }
    return subset;
}

TEST(neighbours_within_a_subset_match_brute_force)
{
    static const size_t all_dims[] = {1, 3, 24, 30, 172};
    enum { COUNT = 600, K = 25 };
    for (size_t trial = 0; trial < G_N_ELEMENTS(all_dims); trial++) {
        g_autoptr(gsl_rng) random = random_new(trial);
        g_auto(Matrix) matrix = clumpy_points(random, COUNT, all_dims[trial]);
        uint32_t rows[COUNT];
        const Points subset = two_thirds_of(matrix, rows);
        /* Listed barely enough, so that some lists suffice and others need a new search. */
        g_autoptr(Neighbours) neighbours = neighbours_new(matrix, K * 3 / 2, &ALONE, NULL);
        g_autofree Ranked *lists = neighbours_within(neighbours, &subset, K, &ALONE, NULL);
        for (size_t i = 0; i < subset.count; i++) {
            double gaps[COUNT];
            for (size_t j = 0; j < subset.count; j++)
                gaps[j] = i == j ? INFINITY : gap(&subset, i, j);
            gsl_sort(gaps, 1, subset.count);
            for (size_t k = 0; k < K; k++)
                check_near(gap(&subset, i, ranked_index(lists[i * K + k])), gaps[k],
                           1e-5 * gaps[k]);
        }
    }
}

static void store_distances(void *context, size_t query, Ranked *found, size_t count)
{
    rank_sort(found, count);
    for (size_t k = 0; k < count; k++)
        matrix_row(*(const Matrix *)context, query)[k] = sqrtf(ranked_value(found[k]));
}

/* Whole numbers cannot tell the points of a tight clump apart, nor hold a query that lies
 * far out. */
TEST(tight_clumps_and_far_queries_match_brute_force)
{
    enum { COUNT = 700, DIMS = 70, K = 6 };
    g_autoptr(gsl_rng) random = random_new(7);
    g_auto(Matrix) matrix = random_matrix(random, COUNT, DIMS);
    for (size_t i = 0; i < COUNT; i++) {
        const float spread = powf(10, -(float)(i % 5));
        for (size_t dim = 0; dim < DIMS; dim++)
            matrix_row(matrix, i)[dim] =
                spread * matrix_row(matrix, i)[dim] + (float)(dim == i % 5);
    }
    g_auto(Matrix) queries = matrix_copy(matrix), nearest = matrix_new(COUNT, DIMS);
    for (size_t i = 0; i < COUNT; i += 3)
        matrix_row(queries, i)[i % DIMS] += 30;
    const Points points = points_of(matrix);
    g_autoptr(KdTree) tree = kd_tree_new(&points, &ALONE, NULL);
    const Search search = {
        .queries = points_of(queries), .count = K, .found = store_distances, .context = &nearest};
    check_that(search_run(tree, &search, &ALONE, NULL));
    for (size_t i = 0; i < COUNT; i++) {
        double gaps[COUNT];
        for (size_t j = 0; j < COUNT; j++)
            gaps[j] = distance_between(matrix_row(queries, i), matrix_row(matrix, j), DIMS);
        gsl_sort(gaps, 1, COUNT);
        for (size_t k = 0; k < K; k++)
            check_near(matrix_row(nearest, i)[k], gaps[k], 1e-5 * gaps[k]);
    }
}

/* Prim's algorithm, where links inside a component are free. */
static double spanning_length(const Points *points, Components *components)
{
    g_autofree double *costs = g_new(double, points->count);
    double total = 0;
    for (size_t i = 0; i < points->count; i++)
        costs[i] = INFINITY;
    for (size_t next = 0, added = 0; added < points->count; added++) {
        const uint32_t from = (uint32_t)next;
        total += added ? costs[from] : 0;
        costs[from] = -1;
        for (uint32_t to = 0; to < points->count; to++) {
            const bool is_free =
                components_find(components, from) == components_find(components, to);
            costs[to] = fmin(costs[to], is_free ? 0 : gap(points, from, to));
            next = costs[to] >= 0 && (costs[next] < 0 || costs[to] < costs[next]) ? to : next;
        }
    }
    return total;
}

TEST(joining_adds_a_minimum_spanning_tree)
{
    for (uint64_t seed = 0; seed < 8; seed++) {
        g_autoptr(gsl_rng) random = random_new(seed);
        g_auto(Matrix) matrix = clumpy_points(random, 450, seed % 2 ? 40 : 2);
        uint32_t rows[450];
        const Points subset = two_thirds_of(matrix, rows);
        g_autoptr(Neighbours) neighbours = neighbours_new(matrix, 4, &ALONE, NULL);
        g_autofree Ranked *picks =
            neighbours_within(neighbours, &subset, 1 + seed / 2, &ALONE, NULL);
        g_autoptr(Graph) graph = graph_from_picks(picks, subset.count, 1 + seed / 2, &ALONE, NULL);
        g_auto(Components) components = components_of(graph);
        const size_t pieces = components.count, edges = graph->edge_count;
        const double expected = spanning_length(&subset, &components);
        check_that(pieces > 3 && graph_join(graph, &components, neighbours, &subset, &ALONE, NULL));
        assert_int_equal(graph->edge_count, edges + pieces - 1);
        double added = 0;
        for (size_t i = edges; i < graph->edge_count; i++)
            added += graph->edges[i].length;
        check_near(added, expected, 1e-5 * expected);
    }
}

TEST(reconstruction_weights_by_inverse_distance)
{
    g_auto(Matrix) places = matrix_new(3, 2), values = matrix_new(3, 100),
                   queries = matrix_new(2, 1), out = matrix_new(2, 100);
    for (size_t i = 0; i < 3; i++) {
        matrix_row(places, i)[0] = (float[]){0, 4, 100}[i];
        matrix_row(places, i)[1] = (float[]){50, 0, 0}[i]; /* unused: the queries have one column */
        matrix_row(values, i)[0] = matrix_row(values, i)[99] = (float[]){10, 20, 1000}[i];
    }
    matrix_row(queries, 0)[0] = 1;
    matrix_row(queries, 1)[0] = 4;
    const Points points = points_of(values);
    check_that(reconstruct(&points, places, queries, 2, &ALONE, out, NULL));
    check_near(matrix_row(out, 0)[0], 0.75 * 10 + 0.25 * 20, 1e-4);
    check_near(matrix_row(out, 0)[99], 12.5, 1e-4);
    check_near(matrix_row(out, 1)[0], 20, 1e-4);
}

TEST(an_approximate_search_finds_nearly_all_neighbours)
{
    enum { COUNT = APPROXIMATE_FROM_POINTS, LISTED = 10, CHECKED = 200 };
    g_autoptr(gsl_rng) random = random_new(9);
    g_auto(Matrix) points = random_matrix(random, COUNT, 32);
    for (size_t i = 0; i < COUNT * points.cols; i++)
        points.data[i] /= (float)(i % points.cols + 1);
    g_autoptr(Neighbours) rough = neighbours_approximate(points, LISTED, &ALONE, NULL);
    const Points all = points_of(points);
    size_t right = 0;
    for (size_t point = 0; point < CHECKED; point++) {
        size_t nearer[LISTED] = {0};
        const Ranked *list = rough->lists + point * LISTED;
        for (size_t other = 0; other < COUNT; other++) {
            const double squared = pow(gap(&all, point, other), 2) * 1.0001;
            for (size_t i = 0; i < LISTED && other != point; i++)
                nearer[i] += squared < ranked_value(list[i]);
        }
        for (size_t i = 0; i < LISTED; i++)
            right += nearer[i] < LISTED;
    }
    check_between((double)right / (CHECKED * LISTED), 0.95, 1);
}

RUN_TESTS_WITH_EACH_KERNEL(CASE(an_approximate_search_finds_nearly_all_neighbours),
                           CASE(neighbours_within_a_subset_match_brute_force),
                           CASE(tight_clumps_and_far_queries_match_brute_force),
                           CASE(joining_adds_a_minimum_spanning_tree),
                           CASE(reconstruction_weights_by_inverse_distance))
