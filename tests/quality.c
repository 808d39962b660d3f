#include "manifold/quality.h"
#include "tests/support/test.h"

static Quality quality_of(Matrix points, Matrix coordinates, size_t k, uint64_t seed,
                          const Work *work)
{
    Quality quality;
    check_that(quality_of_neighbours(points, coordinates, k, seed, work, &quality, NULL));
    return quality;
}

/* For each point, its rank from 1 by distance from `from`, with ties to the lower row. */
static size_t *ranks_from(Matrix points, size_t from)
{
    g_autofree double *distances = g_new(double, points.rows);
    for (size_t i = 0; i < points.rows; i++)
        distances[i] =
            distance_between(matrix_row(points, from), matrix_row(points, i), points.cols);
    distances[from] = -1;
    size_t *ranks = g_new0(size_t, points.rows);
    for (size_t i = 0; i < points.rows; i++) {
        for (size_t j = 0; j < points.rows; j++)
            ranks[i] += distances[j] < distances[i] || (distances[j] == distances[i] && j < i);
    }
    return ranks;
}

static double counted_trustworthiness(Matrix points, Matrix coordinates, size_t k)
{
    double charge = 0;
    for (size_t i = 0; i < points.rows; i++) {
        g_autofree size_t *before = ranks_from(points, i);
        g_autofree size_t *after = ranks_from(coordinates, i);
        for (size_t j = 0; j < points.rows; j++) {
            if (after[j] <= k && before[j] > k)
                charge += (double)(before[j] - k);
        }
    }
    return 1 - 2 * charge / (double)(points.rows * k * (2 * points.rows - 3 * k - 1));
}

/* Whole numbers make the distances exact, and a coarse grid makes many of them tie. */
static Matrix grid_points(size_t count, size_t dims, size_t side)
{
    g_autoptr(gsl_rng) random = random_new(count);
    const Matrix points = matrix_new(count, dims);
    for (size_t i = 0; i < count * dims; i++)
        matrix_row(points, i / dims)[i % dims] = (float)gsl_rng_uniform_int(random, side);
    return points;
}

TEST(both_figures_equal_a_count_of_ranks)
{
    const size_t cases[][3] = {{3, 1, 9}, {17, 8, 500}, {64, 5, 3}, {131, 12, 500}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Matrix) points = grid_points(cases[i][0], 11, cases[i][2]);
        const Matrix shadow = matrix_cols(points, 0, 2);
        const size_t k = cases[i][1];
        const Quality quality = quality_of(points, shadow, k, 1, &ALONE);
        check_near(quality.trustworthiness, counted_trustworthiness(points, shadow, k), 1e-12);
        check_near(quality.continuity, counted_trustworthiness(shadow, points, k), 1e-12);
        check_that(quality.sampled == points.rows && quality.neighbours == k);
        check_that(quality_of(points, points, k, 1, &ALONE).trustworthiness == 1);
    }
}

TEST(few_points_have_fewer_neighbours)
{
    for (size_t count = 1; count <= 10; count++) {
        g_auto(Matrix) points = grid_points(count, 4, 100);
        const Quality quality = quality_of(points, matrix_cols(points, 0, 1), 5, 1, &ALONE);
        check_that(quality.neighbours == (count - 1) / 2);
        check_between(quality.trustworthiness, 0, 1);
        check_between(quality.continuity, 0, 1);
    }
}

/* Neighbours in an unrelated embedding have uniform ranks, which score a half. */
TEST(a_sample_is_unbiased_seeded_and_cancellable)
{
    g_autoptr(gsl_rng) random = random_new(1);
    g_auto(Matrix) points = random_matrix(random, QUALITY_EXACT_UP_TO + 500, 3);
    g_auto(Matrix) unrelated = random_matrix(random, points.rows, 2);
    const Quality alone = quality_of(points, unrelated, 5, 1, &ALONE);
    check_that(alone.sampled == QUALITY_SAMPLES);
    check_near(alone.trustworthiness, 0.5, 0.015);
    check_near(alone.continuity, 0.5, 0.015);

    g_autoptr(Pool) pool = pool_new(3);
    const Work shared = {.pool = pool};
    check_that(quality_of(points, unrelated, 5, 1, &shared).continuity == alone.continuity);
    check_that(quality_of(points, unrelated, 5, 2, &shared).continuity != alone.continuity);

    const atomic_bool cancel = true;
    g_autoptr(GError) error = NULL;
    check_that(!quality_of_neighbours(points, unrelated, 5, 1, &(Work){.cancel = &cancel},
                                      &(Quality){0}, &error));
    check_that(error_is(error, ERROR_CANCELLED));
}

TEST(a_shepard_sample_has_true_distances_and_shows_the_dimension)
{
    g_auto(Matrix) points = grid_points(40, 3, 1000);
    g_auto(Matrix) doubled = matrix_copy(points);
    for (size_t i = 0; i < points.rows; i++)
        row_add(matrix_row(doubled, i), 1, matrix_row(points, i), points.stride);
    for (size_t most = 500; most <= 1000; most += 500) {
        g_auto(Shepard) shepard = shepard_sample(points, doubled, most, 1);
        check_that(shepard.count == MIN(most, 780));
        for (size_t i = 0; i < shepard.count; i++) {
            const PairDistance pair = shepard.pairs[i];
            const double distance =
                distance_between(matrix_row(points, pair.from), matrix_row(points, pair.to), 3);
            check_that(pair.from != pair.to);
            check_near(pair.distance, distance, 1e-3);
            check_near(shepard.placed[i], 2 * distance, 1e-3);
        }
        double variances[EMBEDDING_DIMS];
        shepard_residual_variances(&shepard, doubled, variances);
        check_between(variances[1], 0.1, variances[0]);
        check_between(variances[2], 0, 1e-6);
    }
}

RUN_TESTS(CASE(both_figures_equal_a_count_of_ranks), CASE(few_points_have_fewer_neighbours),
          CASE(a_sample_is_unbiased_seeded_and_cancellable),
          CASE(a_shepard_sample_has_true_distances_and_shows_the_dimension))
