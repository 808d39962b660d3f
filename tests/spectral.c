/* LLE, LTSA and Laplacian eigenmaps against closed forms, and the solvers under them. */
#include "manifold/embedding_result.h"
#include "manifold/solvers/sparse_cholesky.h"
#include "tests/support/test.h"

#include <gsl/gsl_statistics_float.h>

static const Embedder *const METHODS[] = {&EMBEDDER_LLE, &EMBEDDER_LTSA, &EMBEDDER_LAPLACIAN};

/* Below and above the size at which the solver turns from dense to sparse. */
static const size_t SIZES[] = {40, 500};

static Embedding on_graph(const Embedder *embedder, const Graph *graph, Matrix points, size_t dims)
{
    const EmbeddingInput input = {.points = points_of(points), .graph = graph};
    Embedding embedding = {0};
    check_that(
        embedder->embed(&input, &(EmbeddingOptions){.dims = dims}, &ALONE, &embedding, NULL));
    return embedding;
}

static EmbeddingResult *on_points(const Embedder *embedder, Matrix points, size_t neighbours,
                                  const Work *work, GError **error)
{
    const EmbeddingOptions options = {.neighbours = neighbours, .dims = 2};
    return embed_points(embedder, points, (Matrix){0}, &options, work, error);
}

/* A random walk on a path of n nodes has the eigenvectors cos(pi k i / (n - 1)). */
TEST(laplacian_eigenmaps_of_a_path_are_cosines)
{
    for (size_t size = 0; size < G_N_ELEMENTS(SIZES); size++) {
        const size_t count = SIZES[size];
        g_autoptr(Graph) path = graph_new(count, count);
        for (size_t i = 1; i < count; i++)
            graph_add(path, i - 1, i, 3);
        g_auto(Matrix) unread = matrix_new(count, 1);
        g_auto(Embedding) embedding = on_graph(&EMBEDDER_LAPLACIAN, path, unread, EMBEDDING_DIMS);
        const float *first = matrix_row(embedding.coordinates, 0);
        for (size_t i = 0; i < count; i++) {
            for (size_t dim = 0; dim < EMBEDDING_DIMS; dim++) {
                const double wave = cos(G_PI * (double)((dim + 1) * i) / (double)(count - 1));
                check_near(matrix_row(embedding.coordinates, i)[dim] - first[dim],
                           copysign(G_SQRT2, first[dim]) * (wave - 1), 1e-4);
            }
        }
    }
}

/* A chain of cliques, each node also linked to its like in the next. */
static Graph *chain_of_cliques(Matrix points, size_t clique)
{
    Graph *graph = graph_new(points.rows, points.rows * clique);
    for (size_t i = 0; i < points.rows; i++) {
        for (size_t j = i - i % clique; j < i; j++)
            graph_add(graph, j, i, 1 + (float)((i + j) % 3));
        if (i >= clique)
            graph_add(graph, i - clique, i, 1);
        matrix_row(points, i)[0] = floorf((float)i / (float)clique);
        for (size_t col = 1; col < points.cols; col++)
            matrix_row(points, i)[col] = sinf((float)(i * i * col));
    }
    return graph;
}

TEST(clusters_choose_the_solver_and_leave_the_answer)
{
    const Embedder *const methods[] = {&EMBEDDER_LLE, &EMBEDDER_LAPLACIAN};
    g_auto(Matrix) points = matrix_new(600, 20);
    for (size_t trial = 0; trial < 4; trial++) {
        g_autoptr(Graph) graph = chain_of_cliques(points, 10);
        g_auto(Embedding) plain = on_graph(methods[trial % 2], graph, points, 3);
        graph->clusters = g_new(uint32_t, points.rows);
        /* The later trials have clusters that are of no use. */
        for (uint32_t i = 0; i < points.rows; i++)
            graph->clusters[i] = trial < 2 ? i / 10 : i % 7;
        g_auto(Embedding) clustered = on_graph(methods[trial % 2], graph, points, 3);
        check_between(shape_error(plain.coordinates, clustered.coordinates), 0, 1e-3);
    }
}

/* Any cost that a turn of the cycle leaves alone has the cosine and the sine as a pair. */
TEST(a_cycle_comes_out_as_an_even_circle)
{
    const Embedder *const methods[] = {&EMBEDDER_LLE, &EMBEDDER_LAPLACIAN};
    for (size_t trial = 0; trial < 4; trial++) {
        const size_t count = SIZES[trial / 2];
        const double step = 2 * G_PI / (double)count;
        g_auto(Matrix) circle = matrix_new(count, 2);
        for (size_t i = 0; i < count; i++) {
            matrix_row(circle, i)[0] = (float)(G_SQRT2 * cos(step * (double)i));
            matrix_row(circle, i)[1] = (float)(G_SQRT2 * sin(step * (double)i));
        }
        /* Laplacian eigenmaps count the point itself. */
        g_autoptr(EmbeddingResult) ring =
            on_points(methods[trial % 2], circle, 2 + trial % 2, &ALONE, NULL);
        check_between(shape_error(circle, ring->embedding.coordinates), 0, 2e-3);
    }
}

/* Products, not a factor, find these. On a torus they are waves round its longest way. */
TEST(laplacian_eigenmaps_of_a_solid_torus_follow_its_longest_way_round)
{
    enum { LONG = 14, SHORT = 9, COUNT = LONG * SHORT * SHORT };
    g_autoptr(Graph) torus = graph_new(COUNT, (size_t)3 * COUNT);
    g_auto(Matrix) circle = matrix_new(COUNT, 2);
    for (size_t i = 0; i < COUNT; i++) {
        const size_t x = i % LONG, y = i / LONG % SHORT;
        graph_add(torus, i, i - x + (x + 1) % LONG, 1);
        graph_add(torus, i, i - y * LONG + (y + 1) % SHORT * LONG, 1);
        graph_add(torus, i, (i + COUNT / SHORT) % COUNT, 1);
        matrix_row(circle, i)[0] = (float)(G_SQRT2 * cos(2 * G_PI * (double)x / LONG));
        matrix_row(circle, i)[1] = (float)(G_SQRT2 * sin(2 * G_PI * (double)x / LONG));
    }
    g_auto(Embedding) embedding = on_graph(&EMBEDDER_LAPLACIAN, torus, circle, 2);
    check_between(shape_error(circle, embedding.coordinates), 0, 1e-4);
}

/* The share of a column's variance that two uncorrelated components explain. */
static double explained(Matrix coordinates, Matrix points, size_t column)
{
    double share = 0;
    for (size_t dim = 0; dim < 2; dim++)
        share += pow(gsl_stats_float_correlation(coordinates.data + dim, coordinates.stride,
                                                 points.data + column, points.stride, points.rows),
                     2);
    return share;
}

/* Affine functions cost LTSA nothing, and LLE only what its regularization adds. */
TEST(a_flat_sheet_comes_out_as_an_affine_image)
{
    for (size_t size = 0; size < G_N_ELEMENTS(SIZES); size++) {
        g_autoptr(gsl_rng) random = random_new(size);
        g_auto(Matrix) flat = random_matrix(random, SIZES[size], 2);
        g_auto(Matrix) tilt = random_matrix(random, 2, 5), sheet = matrix_new(flat.rows, 5);
        matrix_multiply(PRODUCT_AB, 1, flat, tilt, 0, sheet);
        g_autoptr(EmbeddingResult) ltsa = on_points(&EMBEDDER_LTSA, sheet, 10, &ALONE, NULL);
        g_autoptr(EmbeddingResult) lle = on_points(&EMBEDDER_LLE, sheet, 20, &ALONE, NULL);
        for (size_t column = 0; column < 2; column++) {
            check_near(explained(ltsa->embedding.coordinates, flat, column), 1, 1e-6);
            check_near(explained(lle->embedding.coordinates, flat, column), 1, 0.02);
        }
    }
}

/* Random links fill the factor in, so that its large supernodes take several panels and strips. */
TEST(the_sparse_factor_solves_its_system)
{
    enum { SIZE = 2500, LINKS = 4 * SIZE };
    cholmod_common common;
    cholmod_start(&common);
    g_autoptr(gsl_rng) random = random_new(1);
    cholmod_triplet *entries =
        cholmod_allocate_triplet(SIZE, SIZE, LINKS, 0, CHOLMOD_REAL, &common);
    for (entries->nnz = 0; entries->nnz < LINKS; entries->nnz++) {
        ((int *)entries->i)[entries->nnz] = (int)gsl_rng_uniform_int(random, SIZE);
        ((int *)entries->j)[entries->nnz] = (int)entries->nnz % SIZE;
        ((double *)entries->x)[entries->nnz] = gsl_rng_uniform(random) - 0.5;
    }
    cholmod_sparse *root = cholmod_triplet_to_sparse(entries, 0, &common);
    cholmod_sparse *matrix = cholmod_aat(root, NULL, 0, 1, &common);
    cholmod_dense *ones = cholmod_ones(SIZE, 1, CHOLMOD_REAL, &common);
    cholmod_dense *product = cholmod_copy_dense(ones, &common);
    cholmod_sdmult(matrix, false, (double[2]){1}, (double[2]){0.01}, ones, product, &common);

    cholmod_factor *factor = sparse_cholesky(matrix, NULL, 0.01, &common, &ALONE, NULL);
    check_between((double)factor->maxesize, 600, SIZE);
    cholmod_dense *solved = cholmod_solve(CHOLMOD_A, factor, product, &common);
    for (size_t i = 0; i < SIZE; i++)
        check_near(((double *)solved->x)[i], 1, 1e-10);
    g_autoptr(GError) error = NULL;
    check_that(!sparse_cholesky(matrix, NULL, -1, &common, &ALONE, &error));
    check_that(error_is(error, ERROR_NUMERIC));

    cholmod_free_dense(&solved, &common);
    cholmod_free_dense(&product, &common);
    cholmod_free_dense(&ones, &common);
    cholmod_free_factor(&factor, &common);
    cholmod_free_sparse(&matrix, &common);
    cholmod_free_sparse(&root, &common);
    cholmod_free_triplet(&entries, &common);
    cholmod_finish(&common);
}

typedef struct Race {
    Matrix points;
    const Work *work;
    EmbeddingResult *results[G_N_ELEMENTS(METHODS)];
} Race;

static void run_method(void *context, size_t index)
{
    Race *race = context;
    race->results[index] = on_points(METHODS[index], race->points, 10, race->work, NULL);
}

TEST(methods_that_run_at_once_on_threads_give_what_they_give_alone)
{
    g_autoptr(gsl_rng) random = random_new(1);
    g_auto(Matrix) points = random_matrix(random, 1500, 6);
    g_autoptr(Pool) pool = pool_new(4);
    Race race = {.points = points, .work = &(Work){.pool = pool}};
    check_that(work_for(race.work, G_N_ELEMENTS(METHODS), run_method, &race, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
        g_autoptr(EmbeddingResult) shared = race.results[i];
        g_autoptr(EmbeddingResult) alone = on_points(METHODS[i], points, 10, &ALONE, NULL);
        check_that(matrices_are_equal(shared->embedding.coordinates, alone->embedding.coordinates));
    }
}

static void cancel_on_embedding(void *listener, const Progress *progress)
{
    if (g_strcmp0(progress->phase, "embedding") == 0)
        atomic_store((atomic_bool *)listener, true);
}

TEST(the_solver_can_be_cancelled)
{
    g_autoptr(gsl_rng) random = random_new(1);
    g_auto(Matrix) points = random_matrix(random, 300, 3);
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
        atomic_bool cancel = false;
        const Work work = {.cancel = &cancel, .report = cancel_on_embedding, .listener = &cancel};
        g_autoptr(GError) error = NULL;
        check_that(!on_points(METHODS[i], points, 10, &work, &error));
        check_that(error_is(error, ERROR_CANCELLED));
    }
}

RUN_TESTS(CASE(laplacian_eigenmaps_of_a_path_are_cosines),
          CASE(clusters_choose_the_solver_and_leave_the_answer),
          CASE(a_cycle_comes_out_as_an_even_circle),
          CASE(laplacian_eigenmaps_of_a_solid_torus_follow_its_longest_way_round),
          CASE(a_flat_sheet_comes_out_as_an_affine_image),
          CASE(the_sparse_factor_solves_its_system),
          CASE(methods_that_run_at_once_on_threads_give_what_they_give_alone),
          CASE(the_solver_can_be_cancelled))
