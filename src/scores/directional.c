/* Spectral distortion of the directional transfer functions (Middlebrooks 1999): each ear's mean
 * spectrum is removed from both sides, and with it a laboratory's level and equalization. */
#include "scores/sd.h"

#define TITLE "Directional spectral distortion"
#define KEY_BY_BAND "directional_sd_by_band_db"
#define KEY_OF_LEFT "directional_sd_by_ear_db/left"
#define KEY_OF_RIGHT "directional_sd_by_ear_db/right"

const DistortionKeys DIRECTIONAL_SD_KEYS = {
    .title = TITLE,
    .by_band = KEY_BY_BAND,
    .by_ear = (const char *const[]){KEY_OF_LEFT, KEY_OF_RIGHT},
    .by_azimuth = (const char *const[]){"directional_sd_by_azimuth_db/left",
                                        "directional_sd_by_azimuth_db/right"},
    .by_elevation = (const char *const[]){"directional_sd_by_elevation_db/left",
                                          "directional_sd_by_elevation_db/right"}};

static const Quantity QUANTITIES[] = {
    {.key = KEY_DIRECTIONAL_SD,
     .title = TITLE,
     .heading = "dir. SD",
     .unit = "dB",
     .decimals = 3,
     .is_error = true,
     .at = distortion_at},
    SD_DETAIL(KEY_BY_BAND, TITLE, "dir. SD", "dB", BAND_ALL_NAME, .at = distortion_at),
    SD_DETAIL(KEY_OF_LEFT, TITLE " of the left ear", "dir. SD", "dB", BAND_ALL_NAME,
              .at = distortion_at),
    SD_DETAIL(KEY_OF_RIGHT, TITLE " of the right ear", "dir. SD", "dB", BAND_ALL_NAME,
              .at = distortion_at),
    {0},
};

KERNEL static void shift_to_mean(const Head *truth, const Head *guess, const bool *is_scored,
                                 Ear ear)
{
    const Matrix truth_db = spectra_in_band(head_ear(truth, ear), PAPER_BINS),
                 guess_db = spectra_in_band(head_ear(guess, ear), PAPER_BINS);
    float sum_db[PAPER_BINS] = {0};
    size_t count = 0;
    for (size_t direction = 0; direction < truth_db.rows; direction++) {
        if (is_scored && !is_scored[direction])
            continue;
        for (size_t bin = 0; bin < PAPER_BINS; bin++)
            sum_db[bin] +=
                matrix_row(guess_db, direction)[bin] - matrix_row(truth_db, direction)[bin];
        count++;
    }
    for (size_t direction = 0; direction < guess_db.rows; direction++) {
        for (size_t bin = 0; bin < PAPER_BINS; bin++)
            matrix_row(guess_db, direction)[bin] -= sum_db[bin] / (float)count;
    }
}

void match_mean_spectra(const Head *truth, const Head *guess, const bool *is_scored)
{
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        shift_to_mean(truth, guess, is_scored, ear);
}

static void measure(const Scoring *scoring, GArray *readings)
{
    g_autoptr(Head) guess = head_copy(scoring->guess);
    match_mean_spectra(scoring->truth, guess, scoring->is_scored);
    Scoring matched = *scoring;
    matched.guess = guess;
    g_autofree double *sd_db = g_new0(double, EAR_COUNT * guess->count);
    const Distortion both = distortion_measure(&matched, &DIRECTIONAL_SD_KEYS, sd_db, readings);
    readings_add(readings, KEY_DIRECTIONAL_SD, "", both.sd_db[BAND_ALL]);
}

const Score SCORE_DIRECTIONAL = {
    .choice =
        {"directional", "Directional SD",
         "SD without each ear's direction-independent part, which differs between laboratories"},
    .quantities = QUANTITIES,
    .suits_other_databases = true,
    .measure = measure,
};
