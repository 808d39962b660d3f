#include "hrtf/distortion.h"

#include <math.h>

#define FIRST_BIN_FROM(hz)                                                                         \
    ((size_t)(hz)*SPECTRUM_TRANSFORM / SPECTRUM_RATE_HZ + 1 - PAPER_FIRST_BIN)
#define BAND(name, low_hz, high_hz)                                                                \
    {                                                                                              \
        name, FIRST_BIN_FROM(low_hz), FIRST_BIN_FROM(high_hz)                                      \
    }

const Band BANDS[BAND_COUNT] = {
    BAND("0.2-1", 200, 1000),   BAND("1-2", 1000, 2000),   BAND("2-4", 2000, 4000),
    BAND("4-8", 4000, 8000),    BAND("8-15", 8000, 15000), BAND("0.2-8", 200, 8000),
    BAND("0.2-15", 200, 15000),
};

KERNEL Distortion distortion_between(const float *a_db, const float *b_db)
{
    const VecMask lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    float sums[VEC_LANES] = {0}, squares[VEC_LANES] = {0}, widths[VEC_LANES] = {[BAND_COUNT] = 1};
    UNROLL
    for (size_t band = 0; band < NARROW_BANDS; band++) {
        const size_t first = BANDS[band].first_bin, end = BANDS[band].end_bin;
        Vec sum = {0}, square = {0};
        UNROLL
        for (size_t bin = first - first % VEC_LANES; bin < end; bin += VEC_LANES) {
            const VecMask inside = (lanes + (int)bin >= (int)first) & (lanes + (int)bin < (int)end);
            const Vec gap = (Vec)((VecMask)(vec_load(a_db + bin) - vec_load(b_db + bin)) & inside);
            sum += gap;
            square += gap * gap;
        }
        UNROLL
        for (size_t outer = 0; outer < BAND_COUNT; outer++) {
            if (BANDS[outer].first_bin <= first && end <= BANDS[outer].end_bin) {
                sums[outer] += vec_sum(sum);
                squares[outer] += vec_sum(square);
                widths[outer] += (float)(end - first);
            }
        }
    }
    const Vec mean = vec_load(sums) / vec_load(widths),
              mean_square = vec_load(squares) / vec_load(widths);
    const Vec variance = vec_max(mean_square - mean * mean, vec_all(0));
    Distortion distortion;
    for (size_t band = 0; band < BAND_COUNT; band++) {
        distortion.sd_db[band] = sqrtf(mean_square[band]);
        distortion.variance_db2[band] = variance[band];
    }
    return distortion;
}

void distortion_add(Distortion *total, double share, const Distortion *part)
{
    for (size_t band = 0; band < BAND_COUNT; band++) {
        total->sd_db[band] += share * part->sd_db[band];
        total->variance_db2[band] += share * part->variance_db2[band];
    }
}
