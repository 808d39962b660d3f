/* Log-spectral distance, as in the LAP 2024 challenge: the RMS error in dB over the full band, then
 * the mean over directions and ears. No level is removed. */
#include "scores/score.h"

#include <math.h>

static double distance_at(ScoredPlace place)
{
    return sqrtf(squared_distance(head_spectrum(place.truth, place.ear, place.direction),
                                  head_spectrum(place.guess, place.ear, place.direction),
                                  FULL_BINS) /
                 FULL_BINS);
}

static const Quantity QUANTITIES[] = {
    {.key = "lsd_db",
     .title = "Log-spectral distance",
     .heading = "LSD",
     .unit = "dB",
     .decimals = 3,
     .is_error = true,
     .at = distance_at},
    {0},
};

KERNEL static double mean_distance_db(Matrix truth_db, Matrix guess_db)
{
    double sum_db = 0;
    for (size_t row = 0; row < truth_db.rows; row++) {
        const float squares =
            squared_distance(matrix_row(truth_db, row), matrix_row(guess_db, row), FULL_BINS);
        sum_db += sqrtf(squares / FULL_BINS);
    }
    return sum_db / (double)truth_db.rows;
}

static void measure(const Scoring *scoring, GArray *readings)
{
    readings_add(readings, QUANTITIES->key, "",
                 mean_distance_db(scoring->truth->spectra_db, scoring->guess->spectra_db));
}

const Score SCORE_LSD = {
    .choice = {"lsd", "LSD", "Log-spectral distance from 86 Hz to 20 kHz, as in the LAP challenge"},
    .quantities = QUANTITIES,
    .needs_whole_set = true,
    .measure = measure,
};
