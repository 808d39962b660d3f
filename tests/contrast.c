#include "methods/contrast.h"
#include "tests/support/heads.h"

extern const Score SCORE_LSD, SCORE_ILD, SCORE_LOCALIZATION;

enum { TRAINING = 10 };

static GPtrArray *training_heads(void)
{
    static const int numbers[TRAINING] = {3, 10, 18, 20, 27, 28, 33, 40, 44, 48};
    Head *first = cipic_head(numbers[0]);
    GPtrArray *heads = g_ptr_array_new_with_free_func((GDestroyNotify)head_free);
    g_ptr_array_add(heads, first);
    for (size_t i = 1; i < TRAINING; i++)
        g_ptr_array_add(heads, cipic_head(numbers[i]));
    return heads;
}

/* The heads' mean in a band, with its contrast restored or not. */
static Head *mean_of(const GPtrArray *heads, size_t bins, bool is_restored)
{
    Head views[TRAINING];
    for (size_t i = 0; i < TRAINING; i++) {
        views[i] = *(const Head *)heads->pdata[i];
        views[i].spectra_db = spectra_in_band(views[i].spectra_db, bins);
    }
    Head *mean = head_new(views->directions, views->count, FULL_BINS);
    for (size_t i = 0; i < TRAINING; i++) {
        const Matrix spectra_db = ((const Head *)heads->pdata[i])->spectra_db;
        row_add(mean->spectra_db.data, 1.F / TRAINING, spectra_db.data,
                spectra_db.rows * spectra_db.stride);
    }
    if (is_restored) {
        Head view = *mean;
        view.spectra_db = spectra_in_band(mean->spectra_db, bins);
        g_autoptr(Contrast) contrast = contrast_of(views, TRAINING);
        contrast_restore(contrast, &view);
    }
    return mean;
}

TEST(the_mean_gets_a_real_contrast_and_serves_new_listeners_better)
{
    static const int listeners[] = {50, 51, 58, 59, 60, 61};
    const size_t count = G_N_ELEMENTS(listeners);
    g_autoptr(GPtrArray) heads = training_heads();
    g_autoptr(Head) plain = mean_of(heads, FULL_BINS, false),
                    restored = mean_of(heads, FULL_BINS, true);
    double contrast = 0, gain_percent = 0, cost_db = 0;
    for (size_t i = 0; i < TRAINING; i++)
        contrast += score_between(&SCORE_LOCALIZATION, "contrast", heads->pdata[i], restored);
    check_between(contrast / TRAINING, 0.9, 1.05);
    size_t more_coloured = 0;
    const double colouration_db =
        score_between(&SCORE_LOCALIZATION, "colouration_db", plain, restored);
    for (size_t i = 0; i < TRAINING; i++)
        more_coloured += score_between(&SCORE_LOCALIZATION, "colouration_db", plain,
                                       heads->pdata[i]) > colouration_db;
    check_that(more_coloured >= 1);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Head) own = cipic_head(listeners[i]);
        gain_percent += score_between(&SCORE_LOCALIZATION, "quadrant_percent", own, plain) -
                        score_between(&SCORE_LOCALIZATION, "quadrant_percent", own, restored);
        cost_db += score_between(&SCORE_LSD, "lsd_db", own, restored) -
                   score_between(&SCORE_LSD, "lsd_db", own, plain);
    }
    check_between(gain_percent / (double)count, 4.5, 12);
    check_between(cost_db / (double)count, 0, 0.8);
    check_between(score_between(&SCORE_ILD, "ild_error_db", plain, restored), 0, 1e-3);
}

/* The left ear's level less the right's, in the octave from `first_bin`. */
static double octave_ild_db(const Head *head, size_t direction, size_t first_bin)
{
    double sum_db = 0;
    for (size_t bin = first_bin; bin < 2 * first_bin; bin++)
        sum_db += head_spectrum(head, EAR_LEFT, direction)[bin] -
                  head_spectrum(head, EAR_RIGHT, direction)[bin];
    return sum_db / (double)first_bin;
}

TEST(the_bass_and_each_octaves_level_difference_are_kept)
{
    g_autoptr(GPtrArray) heads = training_heads();
    g_autoptr(Head) plain = mean_of(heads, FULL_BINS, false),
                    restored = mean_of(heads, FULL_BINS, true);
    for (size_t row = 0; row < plain->spectra_db.rows; row++) {
        for (size_t bin = 0; spectrum_frequency_hz(FULL_BINS, bin) < 400; bin++)
            check_near(matrix_row(restored->spectra_db, row)[bin],
                       matrix_row(plain->spectra_db, row)[bin], 1e-4);
    }
    const size_t left =
        direction_nearest(plain->directions, plain->count, direction_from_spherical(80, 0));
    for (size_t bin = 4; bin <= 64; bin *= 2)
        check_near(octave_ild_db(restored, left, bin), octave_ild_db(plain, left, bin), 1.5);
}

TEST(the_papers_band_is_restored_alone)
{
    g_autoptr(GPtrArray) heads = training_heads();
    g_autoptr(Head) plain = mean_of(heads, PAPER_BINS, false),
                    restored = mean_of(heads, PAPER_BINS, true);
    check_between(score_between(&SCORE_LOCALIZATION, "contrast", heads->pdata[0], restored), 0.9,
                  1.2);
    for (size_t row = 0; row < plain->spectra_db.rows; row++) {
        const float *before = matrix_row(plain->spectra_db, row),
                    *after = matrix_row(restored->spectra_db, row);
        assert_memory_equal(before, after, 2 * sizeof(float));
        assert_memory_equal(before + 174, after + 174, (FULL_BINS - 174) * sizeof(float));
    }
}

/* A ripple that differs with direction, on a cone at `lateral_deg`. */
static Head *rippled(size_t count, double lateral_deg, double depth_db)
{
    g_autofree Direction *directions = g_new(Direction, count);
    for (size_t i = 0; i < count; i++)
        directions[i] = direction_from_interaural(lateral_deg, 360.0 * (double)i / (double)count);
    Head *head = head_new(directions, count, FULL_BINS);
    for (size_t row = 0; row < head->spectra_db.rows; row++)
        for (size_t bin = 0; bin < FULL_BINS; bin++)
            matrix_row(head->spectra_db, row)[bin] =
                (float)(depth_db * directions[row % count].x *
                        cos(G_PI * 9 * ((double)bin + 0.5) / FULL_BINS));
    return head;
}

static double restored_depth_db(size_t count, double lateral_deg, double depth_db)
{
    g_autoptr(Head) real = rippled(count, lateral_deg, 6),
                    guess = rippled(count, lateral_deg, depth_db);
    g_autoptr(Contrast) contrast = contrast_of(real, 1);
    contrast_restore(contrast, guess);
    /* The ripple's first crest above the bass. */
    const size_t crest = 2 * FULL_BINS / 9;
    return head_spectrum(guess, EAR_LEFT, 0)[crest] / guess->directions[0].x;
}

TEST(contrast_is_never_lowered_or_made_from_nothing_on_any_directions)
{
    check_near(restored_depth_db(24, 0, 3), 6, 0.2);
    check_near(restored_depth_db(24, 0, 9), 9, 0.02);
    check_near(restored_depth_db(24, 0, 0), 0, 1e-6);
    check_between(restored_depth_db(24, 50, 3), 4.5, 6.3);
    check_between(restored_depth_db(2, 0, 3), 4.5, 6.3);
    check_near(restored_depth_db(1, 0, 3), 3, 0.01);
}

RUN_TESTS(CASE(the_mean_gets_a_real_contrast_and_serves_new_listeners_better),
          CASE(the_bass_and_each_octaves_level_difference_are_kept),
          CASE(the_papers_band_is_restored_alone),
          CASE(contrast_is_never_lowered_or_made_from_nothing_on_any_directions))
