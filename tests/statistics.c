#include "regression/statistics.h"
#include "tests/support/test.h"

/* With two degrees of freedom Student's distribution has a closed form: p = 1 - t / sqrt(2
 * + t^2). */
TEST(the_paired_test_matches_the_closed_form)
{
    const Estimate test =
        estimate_difference((double[]){5, NAN, 7, 12, 1}, (double[]){4, 3, 5, 6, NAN}, 5);
    const double standard_error = sqrt(7.0 / 3), t = 3 / standard_error;
    assert_int_equal(test.count, 3);
    check_near(test.mean, 3, 1e-12);
    check_near(test.t, t, 1e-12);
    check_near(test.p, 1 - t / sqrt(2 + t * t), 1e-10);
    check_near(test.margin, 0.95 * sqrt(2 / (1 - 0.95 * 0.95)) * standard_error, 1e-9);
}

/* Tables give 2.262 as the two-sided 5% point for nine degrees of freedom. */
TEST(the_test_matches_a_printed_critical_value)
{
    double values[10];
    for (size_t i = 0; i < 10; i++)
        values[i] = -2.262 + (i % 2 ? 3 : -3);
    const Estimate test = estimate_mean(values, 10);
    check_near(test.t, -2.262, 1e-12);
    check_near(test.p, 0.05, 5e-5);
    check_near(test.margin, 2.262, 5e-4);
}

TEST(too_few_or_equal_values_claim_nothing)
{
    check_that(isnan(estimate_mean((double[]){NAN}, 1).mean));
    check_that(isnan(estimate_mean((double[]){4}, 1).p));
    check_near(estimate_difference((double[]){1, 2}, (double[]){1, 2}, 2).p, 1, 1e-12);
}

/* Sorted, the factors are 4, 3, 2 and 1; 0.04 is then raised to the 0.06 before it. */
TEST(holm_matches_the_worked_example)
{
    double p[] = {0.01, 0.04, NAN, 0.03, 0.005};
    holm_adjust(p, 5, 5);
    check_that(isnan(p[2]));
    for (size_t i = 0; i < 5; i += i == 1 ? 2 : 1)
        check_near(p[i], ((double[]){0.03, 0.06, 0, 0.06, 0.02})[i], 1e-15);
}

TEST(holm_stops_at_one_treats_ties_alike_and_allows_for_tests_to_come)
{
    double p[] = {0.02, 0.6, 0.02, 0.7}, early[] = {0.02, 0.01};
    holm_adjust(p, 4, 4);
    for (size_t i = 0; i < 4; i++)
        check_near(p[i], i % 2 ? 1 : 0.08, 1e-15);
    holm_adjust(early, 2, 10);
    check_near(early[0], 0.18, 1e-15);
    check_near(early[1], 0.1, 1e-15);
    holm_adjust(NULL, 0, 3);
}

TEST(correlations_match_hand_values)
{
    g_auto(Matrix) matrix = matrix_new(4, 3);
    for (size_t i = 0; i < 4; i++)
        memcpy(matrix_row(matrix, i), (float[]){1000 - 2 * (float)i, (float[]){1, 3, 2, 4}[i], 7},
               3 * sizeof(float));
    const Points points = points_of(matrix);
    double r[3];
    correlate_columns(&points, (float[]){1, 2, 3, 4}, r);
    check_near(r[0], -1, 1e-12);
    check_near(r[1], 0.8, 1e-12);
    check_near(r[2], 0, 0);
}

RUN_TESTS(CASE(the_paired_test_matches_the_closed_form),
          CASE(the_test_matches_a_printed_critical_value),
          CASE(too_few_or_equal_values_claim_nothing), CASE(holm_matches_the_worked_example),
          CASE(holm_stops_at_one_treats_ties_alike_and_allows_for_tests_to_come),
          CASE(correlations_match_hand_values))
