#include "manifold/quality.h"
#include "tests/support/test.h"

static Quality quality_of(Matrix points, Matrix coordinates, size_t k, uint64_t seed,
                          const Work *work)
{
    Quality quality;
    check_that(quality_measure(&(Compared){points_of(points), DISTANCE_EUCLIDEAN, coordinates}, k,
                               seed, work, &quality, NULL));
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

/* Beside these offsets, 16 bits cannot tell the points of a cluster apart. The last scale is so
 * small that the rounding's own error underflows. */
TEST(ranks_stay_exact_in_far_clusters_and_at_any_scale)
{
    const float offsets[] = {300, 4e6F, 0, 0}, scales[] = {1, 1, 0x1p40F, 0x1p-60F};
    for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++) {
        g_auto(Matrix) points = grid_points(290, 37, 40);
        for (size_t at = 0; at < points.rows * points.cols; at++) {
            float *value = matrix_row(points, at / points.cols) + at % points.cols;
            *value = scales[i] * (*value + (at / points.cols % 2 ? offsets[i] : 0));
        }
        const Matrix shadow = matrix_cols(points, 0, 3);
        const Quality quality = quality_of(points, shadow, 5, 1, &ALONE);
        check_near(quality.trustworthiness, counted_trustworthiness(points, shadow, 5), 1e-12);
        check_near(quality.continuity, counted_trustworthiness(shadow, points, 5), 1e-12);
    }
}

TEST(a_point_with_no_class_has_no_vote)
{
    const uint32_t classes[] = {QUALITY_NO_CLASS, QUALITY_NO_CLASS, 7, 4};
    const Ranked near[] = {ranked(0, 0), ranked(1, 1), ranked(2, 2), ranked(3, 3)};
    assert_int_equal(quality_vote(classes, near, 2), QUALITY_NO_CLASS);
    assert_int_equal(quality_vote(classes, near, 3), 7);
    assert_int_equal(quality_vote(classes, near, 4), 4);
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
    check_that(!quality_measure(&(Compared){points_of(points), DISTANCE_EUCLIDEAN, unrelated}, 5, 1,
                                &(Work){.cancel = &cancel}, &(Quality){0}, &error));
    check_that(error_is(error, ERROR_CANCELLED));
}

TEST(a_shepard_sample_has_true_distances_and_shows_the_dimension)
{
    g_auto(Matrix) points = grid_points(40, 3, 1000);
    g_auto(Matrix) doubled = matrix_copy(points);
    for (size_t i = 0; i < points.rows; i++)
        row_add(matrix_row(doubled, i), 1, matrix_row(points, i), points.stride);
    for (size_t most = 500; most <= 1000; most += 500) {
        g_auto(Shepard) shepard =
            shepard_of(&(Compared){points_of(points), DISTANCE_EUCLIDEAN, doubled}, most, 1);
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
        residual_variances(doubled, shepard.pairs, shepard.count, variances);
        check_between(variances[1], 0.1, variances[0]);
        check_between(variances[2], 0, 1e-6);
    }
}

static Matrix line_of(const float *values, size_t count)
{
    const Matrix line = matrix_new(count, 1);
    for (size_t i = 0; i < count; i++)
        *matrix_row(line, i) = values[i];
    return line;
}

/* Five points have two neighbours each. The embedding sends the first past the last. */
TEST(misplacement_is_the_share_of_neighbours_lost)
{
    g_auto(Matrix) points = line_of((float[]){0, 1, 3, 7, 12}, 5),
                   shown = line_of((float[]){20, 1, 3, 7, 12}, 5);
    const float expected[] = {1, 0.5F, 0.5F, 0, 0.5F};
    float shares[5];
    check_that(quality_misplacement(&(Compared){points_of(points), DISTANCE_EUCLIDEAN, shown},
                                    &ALONE, shares, NULL));
    assert_memory_equal(shares, expected, sizeof expected);
}

TEST(accuracy_equals_a_vote_of_ranked_neighbours)
{
    enum { COUNT = 200, CLASSES = 3 };
    g_autoptr(gsl_rng) random = random_new(4);
    g_auto(Matrix) points = random_matrix(random, COUNT + 5, 2);
    uint32_t classes[COUNT + 5];
    for (size_t i = 0; i < COUNT + 5; i++)
        classes[i] =
            i < COUNT ? (uint32_t)((*matrix_row(points, i) > 0) + (i % 3 == 0)) : QUALITY_NO_CLASS;
    size_t right = 0;
    for (size_t i = 0; i < COUNT; i++) {
        g_autofree size_t *ranks = ranks_from(matrix_rows(points, 0, COUNT), i);
        size_t votes[CLASSES] = {0}, winner = 0;
        for (size_t j = 0; j < COUNT; j++)
            votes[classes[j]] += j != i && ranks[j] <= QUALITY_LOCAL_NEIGHBOURS;
        for (size_t each = 1; each < CLASSES; each++)
            winner = votes[each] > votes[winner] ? each : winner;
        right += winner == classes[i];
    }
    double accuracy;
    check_that(quality_accuracy(points, DISTANCE_EUCLIDEAN, classes, &ALONE, &accuracy, NULL));
    check_near(accuracy, (double)right / COUNT, 1e-12);
}

TEST(a_table_of_distances_is_judged_as_its_points_are)
{
    g_autoptr(gsl_rng) random = random_new(5);
    g_auto(Matrix) points = random_matrix(random, 101, 4), table = matrix_new(101, 101);
    for (size_t i = 0; i < table.rows * table.cols; i++)
        matrix_row(table, i / 101)[i % 101] =
            (float)distance_between(matrix_row(points, i / 101), matrix_row(points, i % 101), 4);
    const Matrix shown = matrix_cols(points, 0, 2);
    const Quality expected = quality_of(points, shown, 5, 0, &ALONE);
    Quality actual;
    check_that(quality_measure(&(Compared){points_of(table), DISTANCE_PRECOMPUTED, shown}, 5, 0,
                               &ALONE, &actual, NULL));
    check_near(actual.trustworthiness, expected.trustworthiness, 1e-4);
    check_near(actual.continuity, expected.continuity, 1e-4);
    check_near(actual.residual_variance[1], expected.residual_variance[1], 1e-6);
    check_between(actual.residual_variance[1], 0.3, actual.residual_variance[0]);
}

RUN_TESTS(CASE(misplacement_is_the_share_of_neighbours_lost),
          CASE(accuracy_equals_a_vote_of_ranked_neighbours),
          CASE(a_table_of_distances_is_judged_as_its_points_are),
          CASE(both_figures_equal_a_count_of_ranks), CASE(few_points_have_fewer_neighbours),
          CASE(ranks_stay_exact_in_far_clusters_and_at_any_scale),
          CASE(a_point_with_no_class_has_no_vote),
          CASE(a_sample_is_unbiased_seeded_and_cancellable),
          CASE(a_shepard_sample_has_true_distances_and_shows_the_dimension))
