#include "hrtf/stretch.h"

#include <math.h>

Stretch stretch_by(double log_ratio)
{
    Stretch stretch;
    const double ratio = exp(log_ratio);
    for (size_t bin = 0; bin < SPECTRUM_BINS; bin++) {
        const double place = CLAMP((double)(bin + SPECTRUM_FIRST_BIN) * ratio - SPECTRUM_FIRST_BIN,
                                   0, SPECTRUM_BINS - 1);
        stretch.below[bin] = (uint8_t)MIN((size_t)place, SPECTRUM_BINS - 2);
        stretch.share[bin] = (float)(place - stretch.below[bin]);
    }
    return stretch;
}
