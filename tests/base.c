#include "base/eigen.h"
#include "base/rank.h"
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

RUN_TESTS(CASE(selecting_sorting_and_the_heap_agree_with_qsort),
          CASE(small_and_large_eigenproblems_match_a_formula),
          CASE(a_loop_visits_each_index_once_and_stops_when_cancelled))
