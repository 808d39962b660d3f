#include "methods/time_differences.h"
#include "tests/support/test.h"

#include <gsl/gsl_randist.h>

enum { DIRECTIONS = 72, TRAINING = 20, AHEAD = 0, LEFT = 18 };

/* Spherical heads in the horizontal plane, each a little turned and measured with some noise. */
typedef struct Cohort {
    Direction directions[DIRECTIONS];
    float itds_us[TRAINING][DIRECTIONS];
    Head heads[TRAINING];
    Anthropometry anthropometry[TRAINING];
    const Anthropometry *measure_list[TRAINING];
} Cohort;

static float sphere_us(size_t direction, double width_cm, double turn_deg)
{
    const double rightward = -direction_from_spherical(5 * (double)direction + turn_deg, 0).y;
    return (float)(width_cm * 17 * (asin(rightward) + rightward));
}

static Cohort *cohort_new(void)
{
    Cohort *cohort = g_new0(Cohort, 1);
    g_autoptr(gsl_rng) random = random_new(1);
    for (size_t i = 0; i < DIRECTIONS; i++)
        cohort->directions[i] = direction_from_spherical(5 * (double)i, 0);
    for (size_t head = 0; head < TRAINING; head++) {
        const double width_cm = 14 + 0.1 * (double)head, turn_deg = gsl_ran_gaussian(random, 1);
        for (size_t i = 0; i < DIRECTIONS; i++)
            cohort->itds_us[head][i] =
                sphere_us(i, width_cm, turn_deg) + (float)gsl_ran_gaussian(random, 2);
        cohort->heads[head] = (Head){.count = DIRECTIONS,
                                     .directions = cohort->directions,
                                     .itds_us = cohort->itds_us[head]};
        cohort->anthropometry[head] = anthropometry_unknown();
        cohort->anthropometry[head].slots[HEAD_WIDTH] = width_cm;
        cohort->measure_list[head] = &cohort->anthropometry[head];
    }
    return cohort;
}

static double error_us(const float *itds_us, double width_cm)
{
    double sum_us = 0;
    for (size_t i = 0; i < DIRECTIONS; i++)
        sum_us += fabsf(itds_us[i] - sphere_us(i, width_cm, 0));
    return sum_us / DIRECTIONS;
}

TEST(a_wider_head_has_longer_delays_in_proportion)
{
    g_autofree Cohort *cohort = cohort_new();
    cohort->anthropometry[7] = anthropometry_unknown();
    Anthropometry listener = anthropometry_unknown();
    float mean_us[DIRECTIONS], itds_us[DIRECTIONS];
    itds_by_mean(cohort->heads, TRAINING, mean_us);
    check_between(error_us(mean_us, 14.95), 0, 3);
    listener.slots[HEAD_DEPTH] = 20; /* which no training head has */
    itds_by_anthropometry(cohort->heads, cohort->measure_list, TRAINING, &listener, itds_us);
    assert_memory_equal(itds_us, mean_us, sizeof mean_us);
    listener.slots[HEAD_WIDTH] = 16.2;
    itds_by_anthropometry(cohort->heads, cohort->measure_list, TRAINING, &listener, itds_us);
    check_between(error_us(itds_us, 16.2), 0, 3.5);
}

/* Of a head 16 cm wide, measured at even steps from the left, with one measurement shifted. */
static double fitted_error_us(const Cohort *cohort, size_t training, size_t count, size_t wrong,
                              float shift_us)
{
    uint32_t directions[DIRECTIONS];
    float measured_us[DIRECTIONS], itds_us[DIRECTIONS];
    for (size_t i = 0; i < count; i++) {
        directions[i] = (uint32_t)((LEFT + i * DIRECTIONS / count) % DIRECTIONS);
        measured_us[i] = sphere_us(directions[i], 16, 0) + (i == wrong ? shift_us : 0);
    }
    itds_by_mean(cohort->heads, training, itds_us);
    check_that(itds_are_held(directions, measured_us, count, itds_us));
    check_that(itds_by_measured_directions(cohort->heads, training, directions, measured_us, count,
                                           itds_us, NULL));
    return error_us(itds_us, 16);
}

/* The mean is 25 microseconds away, and the fit must remove two thirds of that. */
TEST(any_one_wrong_measurement_is_survived)
{
    static const size_t counts[] = {3, 5, 19, DIRECTIONS};
    static const float shifts_us[] = {0, -250, 450, 1300};
    g_autofree Cohort *cohort = cohort_new();
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        for (size_t wrong = 0; wrong < counts[i]; wrong++)
            for (size_t j = 0; j < G_N_ELEMENTS(shifts_us); j++)
                check_between(fitted_error_us(cohort, TRAINING, counts[i], wrong, shifts_us[j]), 0,
                              8);
}

TEST(a_faulty_training_head_or_a_lone_one_will_do)
{
    g_autofree Cohort *cohort = cohort_new();
    check_between(fitted_error_us(cohort, 1, 19, 0, 0), 0, 8);
    for (size_t i = 0; i < DIRECTIONS; i++)
        cohort->itds_us[4][i] += i % 3 ? 900 : -900;
    check_between(fitted_error_us(cohort, TRAINING, 5, 0, 0), 0, 8);
}

TEST(measurements_without_time_differences_are_recognized)
{
    g_autofree Cohort *cohort = cohort_new();
    const uint32_t directions[] = {AHEAD, LEFT, 63};
    const float measured_us[] = {2, -60, 35};
    float mean_us[DIRECTIONS];
    itds_by_mean(cohort->heads, TRAINING, mean_us);
    check_that(!itds_are_held(directions, measured_us, 3, mean_us));
    check_that(itds_are_held(directions, measured_us, 1, mean_us));
}

RUN_TESTS(CASE(a_wider_head_has_longer_delays_in_proportion),
          CASE(any_one_wrong_measurement_is_survived),
          CASE(a_faulty_training_head_or_a_lone_one_will_do),
          CASE(measurements_without_time_differences_are_recognized))
