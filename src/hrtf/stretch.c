#include "hrtf/stretch.h"

#include <math.h>

Stretch stretch_by(double log_ratio, size_t bins)
{
    Stretch stretch = {0};
    const double ratio = exp(log_ratio), first = (double)spectrum_first_bin(bins);
    for (size_t bin = 0; bin < bins; bin++) {
        const double place = CLAMP(((double)bin + first) * ratio - first, 0, (double)bins - 1);
        stretch.below[bin] = (uint8_t)MIN((size_t)place, bins - 2);
        stretch.share[bin] = (float)(place - stretch.below[bin]);
    }
    return stretch;
}
