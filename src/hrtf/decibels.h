/* Between power and decibels, a vector at a time. The C library's logarithm or exponential for each
 * bin would take longer than all the rest of a transform or a score. */
#pragma once

#include "base/simd.h"

#include <glib.h>

/* 10 log10(power), good to 1e-5 dB. The logarithm of the mantissa m is 2 atanh((m - 1) / (m
 * + 1)). */
INLINE Vec decibels_of(Vec power)
{
    const VecMask bits = (VecMask)vec_max(power, vec_all(1e-30F));
    const VecMask exponent = (bits - (VecMask)vec_all((float)(G_SQRT2 / 2))) >> 23;
    const Vec mantissa = (Vec)(bits - exponent * (1 << 23));
    const Vec z = (mantissa - 1) / (mantissa + 1), zz = z * z;
    const Vec natural = z * (2 + zz * (2.F / 3 + zz * (2.F / 5 + zz * (2.F / 7))));
    return (float)(10 / G_LN10) * (natural + (float)G_LN2 * __builtin_convertvector(exponent, Vec));
}

/* The inverse, good to 1e-5 of the power, and held within 300 dB of one. The nearest power of two
 * goes straight into the exponent's bits, and Taylor's series gives the rest. */
INLINE Vec power_of(Vec level_db)
{
    const Vec held_db = vec_min(vec_max(level_db, vec_all(-300)), vec_all(300));
    const Vec doublings = held_db * (float)(G_LN10 / G_LN2 / 10);
    const VecMask exponent = __builtin_convertvector(doublings + 127.5F, VecMask);
    const Vec x = (doublings - __builtin_convertvector(exponent - 127, Vec)) * (float)G_LN2;
    return (Vec)(exponent << 23) *
           (1 + x * (1 + x * (1.F / 2 + x * (1.F / 6 + x * (1.F / 24 + x * (1.F / 120))))));
}
