#include "scores/localization.h"
#include "tests/support/heads.h"
#include "tests/support/shell.h"

extern const Score SCORE_LSD, SCORE_ILD, SCORE_ITD, SCORE_LOCALIZATION;

/* Flat spectra at evenly spaced polar angles on one cone, starting ahead. */
static Head *ring_of(size_t count, double lateral_deg)
{
    g_autofree Direction *directions = g_new(Direction, count);
    for (size_t i = 0; i < count; i++)
        directions[i] = direction_from_interaural(lateral_deg, 360.0 * (double)i / (double)count);
    return head_new(directions, count, FULL_BINS);
}

static void add_noise(const Head *head, float scale_db)
{
    g_autoptr(gsl_rng) random = random_new(1);
    g_auto(Matrix) noise = random_matrix(random, head->spectra_db.rows, FULL_BINS);
    for (size_t row = 0; row < noise.rows; row++)
        row_add(matrix_row(head->spectra_db, row), scale_db, matrix_row(noise, row), noise.stride);
}

TEST(a_gain_and_a_delay_in_one_ear_have_closed_forms)
{
    g_autoptr(Head) truth = ring_of(12, 0), guess = ring_of(12, 0);
    add_noise(truth, 10);
    head_assign(guess, truth);
    for (size_t i = 0; i < guess->count; i++) {
        guess->itds_us[i] += i % 2 ? 10 : -30;
        for (size_t bin = 0; bin < FULL_BINS; bin++)
            head_spectrum(guess, EAR_RIGHT, i)[bin] += 4;
    }
    check_near(score_between(&SCORE_LSD, "lsd_db", truth, guess), 2, 1e-5);
    check_near(score_between(&SCORE_ILD, "ild_error_db", truth, guess), 4, 1e-4);
    check_near(score_between(&SCORE_ITD, "itd_error_us", truth, guess), 20, 1e-5);
    check_near(score_between(&SCORE_LOCALIZATION, "contrast", truth, guess), 1, 1e-4);
}

/* Of 72 answers, 35 are under 90 degrees away: 5 k degrees for k from -17 to 17. */
TEST(ears_that_say_nothing_leave_the_listener_guessing)
{
    g_autoptr(Head) flat = ring_of(72, 0);
    check_near(score_between(&SCORE_LOCALIZATION, "quadrant_percent", flat, flat), 100 * 37.0 / 72,
               1e-3);
    check_near(score_between(&SCORE_LOCALIZATION, "polar_deg", flat, flat), 5 * sqrt(17 * 18 / 3.0),
               1e-3);
    check_that(isnan(score_between(&SCORE_LOCALIZATION, "contrast", flat, flat)));
}

TEST(without_a_plane_there_is_no_score)
{
    g_autoptr(Head) few = ring_of(3, 0), aside = ring_of(36, 10), enough = ring_of(4, 24.9);
    check_that(isnan(score_between(&SCORE_LOCALIZATION, "quadrant_percent", few, few)));
    check_that(isnan(score_between(&SCORE_LOCALIZATION, "quadrant_percent", aside, aside)));
    check_between(score_between(&SCORE_LOCALIZATION, "quadrant_percent", enough, enough), 1, 99);
    assert_null(polar_answers_of(enough, enough, 0));
}

TEST(swapping_front_and_back_mirrors_the_answers)
{
    g_autoptr(Head) own = ring_of(72, 0);
    add_noise(own, 20);
    uint32_t mirrors[72];
    for (uint32_t i = 0; i < 72; i++)
        mirrors[i] = (72 + 36 - i) % 72;
    g_autoptr(Head) swapped = head_select(own, mirrors, 72);
    g_autoptr(PolarAnswers) answers = polar_answers_of(own, swapped, 0);
    assert_int_equal(answers->chances.rows, 72);
    for (size_t target = 0; target < 72; target++) {
        const float *chances = matrix_row(answers->chances, target);
        size_t likeliest = 0;
        double sum = 0;
        for (size_t answer = 0; answer < POLAR_ANSWERS; answer++) {
            sum += chances[answer];
            if (chances[answer] > chances[likeliest])
                likeliest = answer;
        }
        check_near(sum, 1, 1e-5);
        check_near(remainder(polar_answer_deg(likeliest) + answers->targets_deg[target] - 180, 360),
                   0, 1e-6);
    }
}

/* A NumPy version of the model gives these, within 0.05 of the Auditory Modeling Toolbox. */
TEST(localization_matches_known_pairs)
{
    static const struct {
        int listener, through;
        double quadrant_percent, polar_deg;
    } pairs[] = {{3, 3, 8.71, 27.47},
                 {10, 10, 5.14, 26.71},
                 {3, 10, 24.43, 44.46},
                 {18, 58, 31.47, 44.57},
                 {58, 3, 22.77, 34.88}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(Head) own = cipic_head(pairs[i].listener), other = cipic_head(pairs[i].through);
        check_near(score_between(&SCORE_LOCALIZATION, "quadrant_percent", own, other),
                   pairs[i].quadrant_percent, 0.01);
        check_near(score_between(&SCORE_LOCALIZATION, "polar_deg", own, other), pairs[i].polar_deg,
                   0.01);
    }
}

TEST(strangers_are_averaged_for_each_listener)
{
    g_autoptr(Head) first = cipic_head(3), second = cipic_head(10);
    const Head heads[] = {*first, *second};
    g_autoptr(GArray) of_first = readings_new(), of_second = readings_new();
    SCORE_LOCALIZATION.measure_strangers(heads, 2, heads, 2, (GArray *[]){of_first, of_second});
    const double reverse = score_between(&SCORE_LOCALIZATION, "quadrant_percent", second, first);
    check_near(reading_named(of_first, "quadrant_percent"), (8.71 + 24.43) / 2, 0.01);
    check_near(reading_named(of_second, "quadrant_percent"), (5.14 + reverse) / 2, 0.01);
}

/* From SciPy, with time differences in whole samples. These sets are at 48 kHz on a coarse grid,
 * and much of their energy lies above 20 kHz. */
TEST(compare_reports_every_score)
{
    g_autofree char *folder = real_data("sofa");
    g_autoptr(json_t) report = shell_json(
        "cd '%s'; earmap compare --format json listen_1002_48k.sofa listen_1004_ringing.sofa",
        folder);
    check_near(number_at(report, "lsd_db"), 6.120, 0.002);
    check_near(number_at(report, "ild_error_db"), 2.054, 0.002);
    check_near(number_at(report, "itd_error_us"), 24.3, 1);
    check_near(number_at(report, "quadrant_percent"), 38.785, 0.01);
    check_near(number_at(report, "polar_deg"), 44.565, 0.01);
    check_near(number_at(report, "contrast"), 0.965, 0.002);
}

/* From NumPy, by the definition. */
TEST(colouration_matches_known_heads_whatever_their_equalization)
{
    g_autoptr(Head) first = cipic_head(3), second = cipic_head(10);
    check_near(score_between(&SCORE_LOCALIZATION, "colouration_db", first, second), 4.6577, 0.002);
    for (size_t row = 0; row < first->count; row++) {
        for (size_t bin = 0; bin < FULL_BINS; bin++)
            matrix_row(first->spectra_db, row)[bin] += 10 * sinf((float)bin / 9);
    }
    check_near(score_between(&SCORE_LOCALIZATION, "colouration_db", second, first), 4.4169, 0.002);
}

RUN_TESTS(CASE(colouration_matches_known_heads_whatever_their_equalization),
          CASE(a_gain_and_a_delay_in_one_ear_have_closed_forms),
          CASE(ears_that_say_nothing_leave_the_listener_guessing),
          CASE(without_a_plane_there_is_no_score),
          CASE(swapping_front_and_back_mirrors_the_answers), CASE(localization_matches_known_pairs),
          CASE(strangers_are_averaged_for_each_listener), CASE(compare_reports_every_score))
