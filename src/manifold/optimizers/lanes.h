/* What the optimizers do to eight points at once. */
#pragma once

#include "base/simd.h"

#include <string.h>

/* GCC 11 and Clang share no builtin for this, and GCC moves a list of two vectors' lanes singly. */
#ifdef __clang__
#define LANES_PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define LANES_PICK(a, b, ...) __builtin_shuffle(a, b, (VecMask){__VA_ARGS__})
#endif

/* Lanes of `values` where the mask is set, and zero elsewhere. */
INLINE Vec lanes_where(VecMask mask, Vec values)
{
    return (Vec)(mask & (VecMask)values);
}

/* 2^x within a relative 1e-5, for x from -126 to 127. */
INLINE Vec lanes_exp2(Vec x)
{
    const VecMask biased = __builtin_convertvector(x + 127.5F, VecMask);
    const Vec f = x - __builtin_convertvector(biased - 127, Vec);
    const Vec low = 1 + f * 0.69312420F, high = 0.24022099F + f * (0.05590642F + f * 0.00966637F);
    return (low + f * f * high) * (Vec)(biased << 23);
}

/* log2(x) within 2e-5, for positive normal x, from the series in (m - 1) / (m + 1) of a mantissa m
 * between the square roots of a half and of two. */
INLINE Vec lanes_log2(Vec x)
{
    const int32_t root_of_half = 0x3f3504f3;
    const VecMask shifted = (VecMask)x - root_of_half;
    const Vec mantissa = (Vec)((shifted & 0x7fffff) + root_of_half);
    const Vec s = (mantissa - 1) / (mantissa + 1);
    return __builtin_convertvector(shifted >> 23, Vec) + s * (2.8852286F + s * s * 0.9835345F);
}

/* out[0] and out[1] get the two floats at pairs + index * stride, for eight indexes. Moving each
 * pair as one double halves the loads. */
INLINE void lanes_gather_pairs(const float *pairs, size_t stride, const uint32_t *indexes, Vec *out)
{
    typedef double Pairs __attribute__((vector_size(32)));
    double p[VEC_LANES];
    UNROLL
    for (size_t lane = 0; lane < VEC_LANES; lane++)
        memcpy(&p[lane], pairs + indexes[lane] * stride, sizeof *p);
    const Vec a = (Vec)(Pairs){p[0], p[1], p[4], p[5]}, b = (Vec)(Pairs){p[2], p[3], p[6], p[7]};
    out[0] = LANES_PICK(a, b, 0, 2, 8, 10, 4, 6, 12, 14);
    out[1] = LANES_PICK(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
}

/* gaps[axis] = own[axis] - positions[index][axis] for eight indexes; returns the squared length.
 * The width is even. */
INLINE Vec lanes_gaps(const Vec *own, const float *positions, size_t width, const uint32_t *indexes,
                      Vec *gaps)
{
    Vec squared = {0};
    for (size_t axis = 0; axis < width; axis += 2) {
        Vec other[2];
        lanes_gather_pairs(positions + axis, width, indexes, other);
        gaps[axis] = own[axis] - other[0];
        gaps[axis + 1] = own[axis + 1] - other[1];
        squared += gaps[axis] * gaps[axis] + gaps[axis + 1] * gaps[axis + 1];
    }
    return squared;
}
