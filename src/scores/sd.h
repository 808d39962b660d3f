/* The keys of spectral distortion, which every run has. Their columns are the bands' names. */
#pragma once

#include "hrtf/distortion.h"

#define KEY_SD "sd_db"
#define KEY_MIDDLEBROOKS "middlebrooks_db2"
#define BAND_ALL_NAME "0.2-15"

extern const char *const KEYS_SD_BY_EAR[EAR_COUNT];

/* Only on a grid. These are arrays, over all bins. */
extern const char *const KEYS_SD_BY_AZIMUTH[EAR_COUNT], *const KEYS_SD_BY_ELEVATION[EAR_COUNT];
