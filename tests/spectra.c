#include "hrtf/decibels.h"
#include "hrtf/decomposition.h"
#include "hrtf/distortion.h"
#include "tests/support/test.h"

#include <complex.h>
#include <gsl/gsl_statistics_double.h>

static void check_against_plain_transform(size_t length, double rate_hz, size_t bins)
{
    g_autoptr(gsl_rng) random = random_new(length);
    g_autoptr(Responses) responses = responses_new(g_new0(Direction, 2), 2, length, rate_hz);
    matrix_clear(&responses->samples);
    responses->samples = random_matrix(random, 4, length);
    g_auto(Matrix) spectra = matrix_new(4, bins);
    const size_t first_bin = bins == 232 ? 1 : 3;
    spectra_of(responses, spectra);
    for (size_t i = 0; i < 4 * bins; i++) {
        const size_t row = i / bins, bin = i % bins;
        double complex sum = 0;
        for (size_t time = 0; time < length; time++)
            sum += matrix_row(responses->samples, row)[time] *
                   cexp(-2 * I * G_PI * (double)((bin + first_bin) * time) * 44100 / 512 / rate_hz);
        check_near(matrix_row(spectra, row)[bin], 20 * log10(cabs(sum)), 2e-3);
    }
}

TEST(spectra_match_the_definition)
{
    check_against_plain_transform(200, 44100, PAPER_BINS);
    check_against_plain_transform(700, 44100, PAPER_BINS);
    check_against_plain_transform(256, 48000, PAPER_BINS);
    check_against_plain_transform(256, 44100, FULL_BINS);
    check_against_plain_transform(1100, 96000, FULL_BINS);
}

TEST(fast_decibels_match_the_library)
{
    for (int step = -2000; step <= 2000; step++) {
        const float level_db = 0.1234F * (float)step;
        const double power = pow(10, level_db / 10.0);
        check_near(power_of(vec_all(level_db))[0] / power, 1, 1e-5);
        check_near(decibels_of(vec_all((float)power))[0], level_db, 5e-5);
    }
}

TEST(the_intraconic_part_matches_its_definition)
{
    for (size_t elevations = 1; elevations <= GRID_MAX_ELEVATIONS; elevations++) {
        const Grid grid = {.azimuth_count = 3, .elevation_count = elevations};
        g_autoptr(gsl_rng) random = random_new(elevations);
        g_auto(Matrix) full = random_matrix(random, 3 * elevations, 9), part = matrix_copy(full),
                       average = matrix_new(1, 9);
        intraconic_part(&grid, part, part);
        average_part(full, average.data);
        for (size_t i = 0; i < full.rows * full.cols; i++) {
            const size_t row = i / full.cols, bin = i % full.cols;
            double directional[GRID_MAX_ELEVATIONS];
            for (size_t j = 0; j < elevations; j++)
                directional[j] =
                    matrix_row(full, row - row % elevations + j)[bin] - average.data[bin];
            const double lateral = gsl_stats_median(directional, 1, elevations);
            check_near(average.data[bin] + lateral + matrix_row(part, row)[bin],
                       matrix_row(full, row)[bin], 1e-5);
        }
    }
}

TEST(distortion_matches_its_definition_in_every_band)
{
    static const double edges_khz[BAND_COUNT][2] = {{0.2, 1}, {1, 2},   {2, 4},   {4, 8},
                                                    {8, 15},  {0.2, 8}, {0.2, 15}};
    g_autoptr(gsl_rng) random = random_new(1);
    g_auto(Matrix) pair = random_matrix(random, 2, PAPER_BINS);
    const Distortion distortion = distortion_between(matrix_row(pair, 0), matrix_row(pair, 1));
    for (size_t band = 0; band < BAND_COUNT; band++) {
        double sum = 0, squares = 0, count = 0;
        for (size_t bin = 0; bin < PAPER_BINS; bin++) {
            const double khz = (double)(bin + 3) * 44.1 / 512,
                         gap = matrix_row(pair, 0)[bin] - matrix_row(pair, 1)[bin];
            const bool is_inside = khz >= edges_khz[band][0] && khz < edges_khz[band][1];
            sum += is_inside * gap;
            squares += is_inside * gap * gap;
            count += is_inside;
        }
        check_near(distortion.sd_db[band], sqrt(squares / count), 1e-5);
        check_near(distortion.variance_db2[band], squares / count - pow(sum / count, 2), 1e-5);
    }
}

RUN_TESTS(CASE(fast_decibels_match_the_library), CASE(spectra_match_the_definition),
          CASE(the_intraconic_part_matches_its_definition),
          CASE(distortion_matches_its_definition_in_every_band))
