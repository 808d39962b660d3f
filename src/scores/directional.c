/* Spectral distortion of the directional transfer functions (Middlebrooks 1999): each ear's mean
 * spectrum is removed from both sides, and with it a laboratory's level and equalization. */
#include "scores/score.h"

#include <math.h>

static const Quantity QUANTITIES[] = {
    {.key = "directional_sd_db",
     .title = "Directional spectral distortion",
     .heading = "dir. SD",
     .unit = "dB",
     .decimals = 3,
     .is_error = true},
    {0},
};

KERNEL static double measure_ear(const Scoring *scoring, Ear ear)
{
    const Matrix truth_db = spectra_in_band(head_ear(scoring->truth, ear), PAPER_BINS),
                 guess_db = spectra_in_band(head_ear(scoring->guess, ear), PAPER_BINS);
    g_auto(Matrix) errors_db = matrix_new(truth_db.rows, PAPER_BINS);
    float sum_db[PAPER_STRIDE] = {0}, mean_db[PAPER_STRIDE] = {0};
    size_t count = 0;
    for (size_t direction = 0; direction < truth_db.rows; direction++) {
        if (scoring->is_scored && !scoring->is_scored[direction])
            continue;
        float *error_db = matrix_row(errors_db, count++);
        for (size_t bin = 0; bin < PAPER_BINS; bin++)
            error_db[bin] =
                matrix_row(guess_db, direction)[bin] - matrix_row(truth_db, direction)[bin];
        row_add(sum_db, 1, error_db, PAPER_STRIDE);
    }
    row_add(mean_db, 1 / (float)count, sum_db, PAPER_STRIDE);
    double total_db = 0;
    for (size_t i = 0; i < count; i++)
        total_db +=
            sqrtf(squared_distance(matrix_row(errors_db, i), mean_db, PAPER_STRIDE) / PAPER_BINS);
    return total_db / (double)count;
}

static void measure(const Scoring *scoring, GArray *readings)
{
    readings_add(readings, QUANTITIES->key, "",
                 (measure_ear(scoring, EAR_LEFT) + measure_ear(scoring, EAR_RIGHT)) / 2);
}

const Score SCORE_DIRECTIONAL = {
    .choice = {"directional", "Directional SD",
               "SD less each ear's direction-independent part, which differs between laboratories"},
    .quantities = QUANTITIES,
    .suits_other_databases = true,
    .measure = measure,
};
