/* Spectral distortion (Grijalva et al. 2016): the RMS error in dB over a band of one spectrum, and
 * then the mean over directions and ears. Middlebrooks' metric (1999) is the variance of that
 * error. */
#include "scores/sd.h"

#include <math.h>

const char *const KEYS_SD_BY_EAR[EAR_COUNT] = {"sd_by_ear_db/left", "sd_by_ear_db/right"};
const char *const KEYS_SD_BY_AZIMUTH[EAR_COUNT] = {"sd_by_azimuth_db/left",
                                                   "sd_by_azimuth_db/right"};
const char *const KEYS_SD_BY_ELEVATION[EAR_COUNT] = {"sd_by_elevation_db/left",
                                                     "sd_by_elevation_db/right"};

const DistortionKeys PLAIN_SD_KEYS = {.title = "Spectral distortion",
                                      .by_band = KEY_SD,
                                      .by_ear = KEYS_SD_BY_EAR,
                                      .by_azimuth = KEYS_SD_BY_AZIMUTH,
                                      .by_elevation = KEYS_SD_BY_ELEVATION};

/* `sd_db` has a value for each direction of the grid. */
static void add_by_direction(const Grid *grid, const DistortionKeys *keys, Ear ear,
                             const double *sd_db, GArray *readings)
{
    double by_azimuth[GRID_MAX_AZIMUTHS] = {0}, by_elevation[GRID_MAX_ELEVATIONS] = {0};
    for (size_t azimuth = 0; azimuth < grid->azimuth_count; azimuth++) {
        for (size_t elevation = 0; elevation < grid->elevation_count; elevation++, sd_db++) {
            by_azimuth[azimuth] += *sd_db / (double)grid->elevation_count;
            by_elevation[elevation] += *sd_db / (double)grid->azimuth_count;
        }
    }
    readings_add_array(readings, keys->by_azimuth[ear], by_azimuth, grid->azimuth_count);
    readings_add_array(readings, keys->by_elevation[ear], by_elevation, grid->elevation_count);
}

static Distortion measure_ear(const Scoring *scoring, Ear ear, double *sd_db)
{
    const Matrix truth = spectra_in_band(head_ear(scoring->truth, ear), PAPER_BINS),
                 guess = spectra_in_band(head_ear(scoring->guess, ear), PAPER_BINS);
    Distortion sum = {0}, mean = {0};
    size_t scored = 0;
    for (size_t direction = 0; direction < truth.rows; direction++) {
        if (scoring->is_scored && !scoring->is_scored[direction])
            continue;
        const Distortion one =
            distortion_between(matrix_row(guess, direction), matrix_row(truth, direction));
        distortion_add(&sum, 1, &one);
        sd_db[direction] = one.sd_db[BAND_ALL];
        scored++;
    }
    distortion_add(&mean, 1 / (double)scored, &sum);
    return mean;
}

Distortion distortion_measure(const Scoring *scoring, const DistortionKeys *keys, double *sd_db,
                              GArray *readings)
{
    Distortion ears[EAR_COUNT], both = {0};
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        ears[ear] = measure_ear(scoring, ear, sd_db + ear * scoring->truth->count);
        distortion_add(&both, 0.5, &ears[ear]);
    }
    for (size_t band = 0; band < BAND_COUNT; band++) {
        readings_add(readings, keys->by_band, BANDS[band].name, both.sd_db[band]);
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            readings_add(readings, keys->by_ear[ear], BANDS[band].name, ears[ear].sd_db[band]);
    }
    for (Ear ear = 0; scoring->grid && ear < EAR_COUNT; ear++)
        add_by_direction(scoring->grid, keys, ear, sd_db + ear * scoring->truth->count, readings);
    return both;
}

KERNEL static float mean_gap_db(const float *guess_db, const float *truth_db)
{
    float sum_db = 0;
#pragma omp simd reduction(+ : sum_db)
    for (size_t bin = 0; bin < PAPER_BINS; bin++)
        sum_db += guess_db[bin] - truth_db[bin];
    return sum_db / PAPER_BINS;
}

/* A spectrum's squared error is its variance plus the square of its mean, and a level moves only
 * the mean. */
static void measure_level(const Scoring *scoring, const double *sd_db, GArray *readings)
{
    const Matrix truth = spectra_in_band(scoring->truth->spectra_db, PAPER_BINS),
                 guess = spectra_in_band(scoring->guess->spectra_db, PAPER_BINS);
    g_autofree double *means_db = g_new(double, truth.rows),
                      *variances_db2 = g_new(double, truth.rows);
    size_t count = 0;
    double offset_db = 0, levelled_db = 0;
    for (size_t row = 0; row < truth.rows; row++) {
        if (scoring->is_scored && !scoring->is_scored[row % scoring->truth->count])
            continue;
        const double mean_db = mean_gap_db(matrix_row(guess, row), matrix_row(truth, row));
        variances_db2[count] = MAX(sd_db[row] * sd_db[row] - mean_db * mean_db, 0);
        means_db[count++] = mean_db;
        offset_db += mean_db;
    }
    offset_db /= (double)count;
    for (size_t i = 0; i < count; i++)
        levelled_db +=
            sqrt(variances_db2[i] + (means_db[i] - offset_db) * (means_db[i] - offset_db));
    readings_add(readings, KEY_LEVEL_OFFSET, "", offset_db);
    readings_add(readings, KEY_LEVELLED_SD, "", levelled_db / (double)count);
}

static void measure(const Scoring *scoring, GArray *readings)
{
    g_autofree double *sd_db = g_new0(double, EAR_COUNT * scoring->truth->count);
    const Distortion both = distortion_measure(scoring, &PLAIN_SD_KEYS, sd_db, readings);
    for (size_t band = 0; band < BAND_COUNT; band++)
        readings_add(readings, KEY_MIDDLEBROOKS, BANDS[band].name, both.variance_db2[band]);
    measure_level(scoring, sd_db, readings);
}

static Distortion errors_at(ScoredPlace place)
{
    const Matrix truth = spectra_in_band(head_ear(place.truth, place.ear), PAPER_BINS),
                 guess = spectra_in_band(head_ear(place.guess, place.ear), PAPER_BINS);
    return distortion_between(matrix_row(guess, place.direction),
                              matrix_row(truth, place.direction));
}

double distortion_at(ScoredPlace place)
{
    return errors_at(place).sd_db[place.band];
}

static double variance_at(ScoredPlace place)
{
    return errors_at(place).variance_db2[place.band];
}

static const Quantity QUANTITIES[] = {
    {.key = KEY_SD,
     .title = "Spectral distortion",
     .heading = "SD",
     .unit = "dB",
     .decimals = 3,
     .is_error = true,
     .overall = BAND_ALL_NAME,
     .at = distortion_at},
    SD_DETAIL("sd_by_ear_db/left", "Spectral distortion of the left ear", "left", "dB",
              BAND_ALL_NAME, .at = distortion_at),
    SD_DETAIL("sd_by_ear_db/right", "Spectral distortion of the right ear", "right", "dB",
              BAND_ALL_NAME, .at = distortion_at),
    SD_DETAIL(KEY_MIDDLEBROOKS, "Middlebrooks' metric", "variance", "dB squared", BAND_ALL_NAME,
              .at = variance_at),
    SD_DETAIL(KEY_LEVEL_OFFSET, "Level offset, predicted minus measured", "level offset", "dB",
              NULL),
    SD_DETAIL(KEY_LEVELLED_SD, "Spectral distortion without the level offset", "without it", "dB",
              NULL),
    {0},
};

const Score SCORE_SD = {
    .choice = {"sd", "SD", "Spectral distortion from 200 Hz to 15 kHz, by band: the papers' score"},
    .quantities = QUANTITIES,
    .measure = measure,
};
