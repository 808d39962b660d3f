#include "base/rank.h"
#include "manifold/solvers/eigen.h"
#include "tests/support/test.h"

#include <stdlib.h>

static int by_rising_float(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

TEST(selecting_sorting_and_the_heap_agree_with_qsort)
{
    g_autoptr(gsl_rng) random = random_new(1);
    for (size_t count = 1; count < 200; count += 3) {
        g_autofree float *values = g_new(float, count);
        g_autofree Ranked *items = g_new(Ranked, count);
        RankHeap heap = {0};
        for (size_t i = 0; i < count; i++) {
            values[i] = (float)gsl_rng_uniform_int(random, 41) / 4 - 5;
            rank_push(&heap, items[i] = ranked(values[i], i));
        }
        qsort(values, count, sizeof *values, by_rising_float);
        const size_t nth = gsl_rng_uniform_int(random, count);
        rank_select(items, count, nth);
        for (size_t i = 0; i < count; i++)
            check_that(i <= nth ? ranked_value(items[i]) <= values[nth]
                                : ranked_value(items[i]) >= values[nth]);
        check_that(ranked_value(items[nth]) == values[nth]);
        rank_sort(items, count);
        for (size_t i = 0; i < count; i++)
            check_that(ranked_value(items[i]) == values[i] && rank_pop(&heap) == items[i]);
        g_free(heap.items);
    }
}

/* The matrix min(i, j) has known eigenvalues, and sines for eigenvectors. */
static void check_eigenvectors_of_minimum_matrix(size_t size)
{
    g_auto(Matrix) matrix = matrix_new(size, size);
    for (size_t i = 0; i < size * size; i++)
        matrix_row(matrix, i / size)[i % size] = (float)MIN(i / size, i % size) + 1;
    g_auto(Eigen) eigen = {0};
    check_that(eigen_of_matrix(matrix, 8, &ALONE, &eigen, NULL));
    for (size_t k = 0; k < 8; k++) {
        const double angle = (2 * (double)k + 1) * G_PI / (2 * (double)size + 1);
        check_near(eigen.values[k] * 4 * pow(sin(angle / 2), 2), 1, 1e-3);
        double overlap = 0;
        for (size_t i = 0; i < size; i++)
            overlap += matrix_row(eigen.vectors, k)[i] * sin(angle * ((double)i + 1));
        check_near(fabs(overlap) * 2 / sqrt(2 * (double)size + 1), 1, 1e-4);
    }
}

TEST(small_and_large_eigenproblems_match_a_formula)
{
    check_eigenvectors_of_minimum_matrix(30);
    check_eigenvectors_of_minimum_matrix(900);
}

/* The centring matrix has the value 1 for every vector whose sum is 0. */
static void check_eigenvectors_of_centring_matrix(size_t size, size_t count)
{
    g_auto(Matrix) matrix = matrix_new(size, size);
    for (size_t i = 0; i < size * size; i++)
        matrix_row(matrix, i / size)[i % size] = (float)(i / size == i % size) - 1 / (float)size;
    g_auto(Eigen) eigen = {0};
    check(eigen_of_matrix(matrix, count, &ALONE, &eigen, NULL), "%zu of %zu", count, size);
    g_auto(Matrix) products = matrix_new(count, count), images = matrix_new(count, size);
    matrix_multiply(PRODUCT_AB, 1, eigen.vectors, matrix, 0, images);
    matrix_multiply(PRODUCT_A_BT, 1, images, eigen.vectors, 0, products);
    for (size_t i = 0; i < count * count; i++)
        check_near(matrix_row(products, i / count)[i % count], i / count == i % count, 1e-4);
    check_near(eigen.values[count - 1], 1, 1e-4);
}

TEST(equal_eigenvalues_get_orthonormal_vectors)
{
    for (size_t size = 8; size < 100; size++)
        check_eigenvectors_of_centring_matrix(size, 1 + size % 3);
    check_eigenvectors_of_centring_matrix(300, 2);
    check_eigenvectors_of_centring_matrix(700, 3);
}

static bool apply_identity(G_GNUC_UNUSED void *context, Matrix vectors, Matrix products,
                           G_GNUC_UNUSED GError **error)
{
    memcpy(products.data, vectors.data, matrix_bytes(vectors));
    return true;
}

TEST(lanczos_fails_where_lapack_does)
{
    const Operator identity = {.size = OPERATOR_MIN_SIZE, .apply = apply_identity};
    g_auto(Matrix) guess = matrix_new(1, identity.size);
    guess.data[5] = NAN;
    g_auto(Eigen) eigen = {0};
    g_autoptr(GError) error = NULL;
    check_that(!eigen_of_operator(&identity, 2, guess, &ALONE, &eigen, &error));
    check_that(error_is(error, ERROR_NUMERIC));
}

typedef struct Visits {
    Work work;
    atomic_bool cancel;
    atomic_int counts[1000];
    size_t cancel_at;
    bool finished;
} Visits;

static void visit(void *context, size_t index)
{
    Visits *visits = context;
    visits->counts[index]++;
    if (index == visits->cancel_at)
        visits->cancel = true;
}

static void visit_all(void *context)
{
    Visits *visits = context;
    visits->finished = work_for(&visits->work, G_N_ELEMENTS(visits->counts), visit, visits, NULL);
}

TEST(a_loop_visits_each_index_once_and_stops_when_cancelled)
{
    g_autoptr(Pool) many = pool_new(4), one = pool_new(1);
    Visits whole = {{.pool = many, .cancel = &whole.cancel}, .cancel_at = SIZE_MAX};
    Visits cut = {{.pool = one, .cancel = &cut.cancel}, .cancel_at = 10};
    pool_call(many, visit_all, &whole);
    pool_call(one, visit_all, &cut);
    check_that(whole.finished && !cut.finished);
    for (size_t i = 0; i < G_N_ELEMENTS(whole.counts); i++)
        check_that(whole.counts[i] == 1 && cut.counts[i] == (i <= 10));
}

static void note_thread(void *context, size_t index)
{
    ((GThread **)context)[index] = g_thread_self();
    g_usleep(100);
}

TEST(a_pool_of_one_never_computes_on_two_threads)
{
    g_autoptr(Pool) pool = pool_new(1);
    GThread *threads[200];
    pool_for(pool, G_N_ELEMENTS(threads), note_thread, threads, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        check_that(threads[i] == g_thread_self());
}

RUN_TESTS(CASE(equal_eigenvalues_get_orthonormal_vectors), CASE(lanczos_fails_where_lapack_does),
          CASE(a_pool_of_one_never_computes_on_two_threads),
          CASE(selecting_sorting_and_the_heap_agree_with_qsort),
          CASE(small_and_large_eigenproblems_match_a_formula),
          CASE(a_loop_visits_each_index_once_and_stops_when_cancelled))
