#include "audio/bass.h"

#include "audio/sphere.h"

#include <math.h>

/* Below the first of each pair the measurements do not count, and above the second only they do. */
static const double LEVEL_FROM_HZ = 200, LEVEL_UNTIL_HZ = 450;
static const double DIFFERENCE_FROM_HZ = 520, DIFFERENCE_UNTIL_HZ = 900;

/* The level difference for a source at the side grows by a decibel for each so many hertz. */
static const double HZ_PER_DB = 120;

/* 3 r / c, against the slope of the envelopes' time differences; and its range in adults. */
static const double PHASE_OVER_ENVELOPE = 1.2, LEAST_ITD_US = 690, MOST_ITD_US = 820;

static float measured_share(double hz, double from_hz, double until_hz)
{
    const double way = (hz - from_hz) / (until_hz - from_hz);
    return (float)(1 - cos(G_PI * CLAMP(way, 0, 1))) / 2;
}

void head_set_bass(const Head *head)
{
    for (size_t bin = 0; spectrum_frequency_hz(FULL_BINS, bin) < DIFFERENCE_UNTIL_HZ; bin++) {
        const double hz = spectrum_frequency_hz(FULL_BINS, bin);
        const float level_share = measured_share(hz, LEVEL_FROM_HZ, LEVEL_UNTIL_HZ);
        const float share = measured_share(hz, DIFFERENCE_FROM_HZ, DIFFERENCE_UNTIL_HZ);
        for (size_t i = 0; i < head->count; i++) {
            float *left_db = head_spectrum(head, EAR_LEFT, i) + bin,
                  *right_db = head_spectrum(head, EAR_RIGHT, i) + bin;
            const float level_db = level_share * (*left_db + *right_db) / 2;
            const float difference_db =
                share * (*left_db - *right_db) +
                (1 - share) * (float)(head->directions[i].y * hz / HZ_PER_DB);
            *left_db = level_db + difference_db / 2;
            *right_db = level_db - difference_db / 2;
        }
    }
}

double bass_itd_us(const Head *head)
{
    const double size_us = -PHASE_OVER_ENVELOPE * head_itd_slope_us(head);
    return -CLAMP(size_us, LEAST_ITD_US, MOST_ITD_US);
}
