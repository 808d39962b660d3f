#include "hrtf/stretch.h"

#include <math.h>

Stretch stretch_by(double log_ratio)
{
    Stretch stretch;
    const double ratio = exp(log_ratio);
    for (size_t bin = 0; bin < PAPER_BINS; bin++) {
        const double place =
            CLAMP((double)(bin + PAPER_FIRST_BIN) * ratio - PAPER_FIRST_BIN, 0, PAPER_BINS - 1);
        stretch.below[bin] = (uint8_t)MIN((size_t)place, PAPER_BINS - 2);
        stretch.share[bin] = (float)(place - stretch.below[bin]);
    }
    return stretch;
}
