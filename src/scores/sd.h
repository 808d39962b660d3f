/* The keys of spectral distortion, which every run has. Their columns are the bands' names. */
#pragma once

#include "hrtf/distortion.h"
#include "scores/score.h"

#define KEY_SD "sd_db"
#define KEY_MIDDLEBROOKS "middlebrooks_db2"
#define BAND_ALL_NAME "0.2-15"

/* These have no columns: the mean error (predicted less measured), SD without that, and SD without
 * each ear's mean error at each frequency. */
#define KEY_LEVEL_OFFSET "level_offset_db"
#define KEY_LEVELLED_SD "levelled_sd_db"
#define KEY_DIRECTIONAL_SD "directional_sd_db"

extern const char *const KEYS_SD_BY_EAR[EAR_COUNT];

/* Only on a grid. These are arrays, over all bins. */
extern const char *const KEYS_SD_BY_AZIMUTH[EAR_COUNT], *const KEYS_SD_BY_ELEVATION[EAR_COUNT];

/* A Quantity that breaks spectral distortion down. Further fields may follow its overall column. */
#define SD_DETAIL(KEY, TITLE, HEADING, UNIT, ...)                                                  \
    {                                                                                              \
        (KEY), (TITLE), (HEADING), (UNIT), .decimals = 3, .is_detail = true,                       \
                                           .overall = __VA_ARGS__                                  \
    }

/* Where one kind of spectral distortion is broken down. */
typedef struct DistortionKeys {
    const char *title;
    const char *by_band;
    const char *const *by_ear, *const *by_azimuth, *const *by_elevation; /* a key for each ear */
} DistortionKeys;

extern const DistortionKeys PLAIN_SD_KEYS, DIRECTIONAL_SD_KEYS;

/* Adds the readings that the keys name, and returns the mean over both ears. `sd_db` gets a value
 * for each ear and direction. */
Distortion distortion_measure(const Scoring *scoring, const DistortionKeys *keys, double *sd_db,
                              GArray *readings);

double distortion_at(ScoredPlace place);

/* Gives each ear of `guess` the truth's mean spectrum over the scored directions, or over all if
 * `is_scored` is NULL. What then differs is the directional part. */
void match_mean_spectra(const Head *truth, const Head *guess, const bool *is_scored);
