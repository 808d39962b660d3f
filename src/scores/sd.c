/* Spectral distortion (Grijalva et al. 2016): the RMS error in dB over a band of one spectrum, and
 * then the mean over directions and ears. Middlebrooks' metric (1999) is the variance of that
 * error. */
#include "scores/sd.h"

#include "scores/score.h"

const char *const KEYS_SD_BY_EAR[EAR_COUNT] = {"sd_by_ear_db/left", "sd_by_ear_db/right"};
const char *const KEYS_SD_BY_AZIMUTH[EAR_COUNT] = {"sd_by_azimuth_db/left",
                                                   "sd_by_azimuth_db/right"};
const char *const KEYS_SD_BY_ELEVATION[EAR_COUNT] = {"sd_by_elevation_db/left",
                                                     "sd_by_elevation_db/right"};

/* `sd_db` has a value for each direction of the grid. */
static void add_by_direction(const Grid *grid, Ear ear, const double *sd_db, GArray *readings)
{
    double by_azimuth[GRID_MAX_AZIMUTHS] = {0}, by_elevation[GRID_MAX_ELEVATIONS] = {0};
    for (size_t azimuth = 0; azimuth < grid->azimuth_count; azimuth++) {
        for (size_t elevation = 0; elevation < grid->elevation_count; elevation++, sd_db++) {
            by_azimuth[azimuth] += *sd_db / (double)grid->elevation_count;
            by_elevation[elevation] += *sd_db / (double)grid->azimuth_count;
        }
    }
    readings_add_array(readings, KEYS_SD_BY_AZIMUTH[ear], by_azimuth, grid->azimuth_count);
    readings_add_array(readings, KEYS_SD_BY_ELEVATION[ear], by_elevation, grid->elevation_count);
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

static void measure(const Scoring *scoring, GArray *readings)
{
    g_autofree double *sd_db = g_new0(double, EAR_COUNT * scoring->truth->count);
    Distortion ears[EAR_COUNT], both = {0};
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        ears[ear] = measure_ear(scoring, ear, sd_db + ear * scoring->truth->count);
        distortion_add(&both, 0.5, &ears[ear]);
    }
    for (size_t band = 0; band < BAND_COUNT; band++) {
        readings_add(readings, KEY_SD, BANDS[band].name, both.sd_db[band]);
        readings_add(readings, KEY_MIDDLEBROOKS, BANDS[band].name, both.variance_db2[band]);
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            readings_add(readings, KEYS_SD_BY_EAR[ear], BANDS[band].name, ears[ear].sd_db[band]);
    }
    for (Ear ear = 0; scoring->grid && ear < EAR_COUNT; ear++)
        add_by_direction(scoring->grid, ear, sd_db + ear * scoring->truth->count, readings);
}

static const Quantity QUANTITIES[] = {
    {.key = KEY_SD,
     .title = "Spectral distortion",
     .heading = "SD",
     .unit = "dB",
     .decimals = 3,
     .is_error = true,
     .overall = BAND_ALL_NAME},
    {.key = "sd_by_ear_db/left",
     .title = "Spectral distortion of the left ear",
     .heading = "left",
     .unit = "dB",
     .decimals = 3,
     .is_detail = true,
     .overall = BAND_ALL_NAME},
    {.key = "sd_by_ear_db/right",
     .title = "Spectral distortion of the right ear",
     .heading = "right",
     .unit = "dB",
     .decimals = 3,
     .is_detail = true,
     .overall = BAND_ALL_NAME},
    {.key = KEY_MIDDLEBROOKS,
     .title = "Middlebrooks' metric",
     .heading = "variance",
     .unit = "dB squared",
     .decimals = 3,
     .is_detail = true,
     .overall = BAND_ALL_NAME},
    {0},
};

const Score SCORE_SD = {
    .choice = {"sd", "SD", "Spectral distortion from 200 Hz to 15 kHz, by band: the papers' score"},
    .quantities = QUANTITIES,
    .measure = measure,
};
