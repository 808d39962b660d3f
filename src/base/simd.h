/* Eight-lane vectors for warm loops; the hottest are in base/kernels. A function marked KERNEL is
 * compiled once for each kind of processor and picked when the program loads; what it calls in a
 * hot loop must be INLINE. */
#pragma once

#include "config.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef KERNEL_TARGETS
#define KERNEL __attribute__((target_clones(KERNEL_TARGETS)))
#else
#define KERNEL
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")

#define VEC_LANES ((size_t)8)
#define CACHE_LINE_BYTES ((size_t)64)

typedef float Vec __attribute__((vector_size(32), aligned(4), may_alias));
typedef int32_t VecMask __attribute__((vector_size(32), aligned(4), may_alias));

INLINE size_t round_up(size_t count, size_t multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

/* The head of a loop over the positions of the bits of a set. */
#define EACH_BIT(bit, set)                                                                         \
    uint64_t bit##_left = (set), (bit) = 0;                                                        \
    bit##_left && ((bit) = (uint64_t)__builtin_ctzll(bit##_left), true);                           \
    bit##_left &= bit##_left - 1

INLINE Vec vec_load(const float *values)
{
    return *(const Vec *)values;
}

INLINE void vec_store(float *values, Vec vector)
{
    *(Vec *)values = vector;
}

INLINE Vec vec_all(float x)
{
    return (Vec){x, x, x, x, x, x, x, x};
}

/* C has no ?: on vectors. GCC turns these loops into one instruction only with the pragma. */
#ifdef __clang__
#define EACH_LANE(lane)                                                                            \
    UNROLL                                                                                         \
    for (size_t lane = 0; (lane) < VEC_LANES; (lane)++)
#else
#define EACH_LANE(lane) _Pragma("omp simd") for (size_t lane = 0; lane < VEC_LANES; lane++)
#endif

INLINE Vec vec_min(Vec a, Vec b)
{
    Vec least;
    EACH_LANE (lane)
        least[lane] = a[lane] < b[lane] ? a[lane] : b[lane];
    return least;
}

INLINE Vec vec_max(Vec a, Vec b)
{
    Vec most;
    EACH_LANE (lane)
        most[lane] = a[lane] > b[lane] ? a[lane] : b[lane];
    return most;
}

/* GCC 11 and Clang share no builtin for a shuffle, but both make one instruction of this. */
#define VEC_SWAP(v, bit)                                                                           \
    ((__typeof__(v)){(v)[0 ^ (bit)], (v)[1 ^ (bit)], (v)[2 ^ (bit)], (v)[3 ^ (bit)],               \
                     (v)[4 ^ (bit)], (v)[5 ^ (bit)], (v)[6 ^ (bit)], (v)[7 ^ (bit)]})
#define VEC_SWAP_HALVES(v) VEC_SWAP(v, 4)
#define VEC_SWAP_PAIRS(v) VEC_SWAP(v, 2)
#define VEC_SWAP_LANES(v) VEC_SWAP(v, 1)

INLINE float vec_sum(Vec v)
{
    v += VEC_SWAP_HALVES(v);
    v += VEC_SWAP_PAIRS(v);
    return (v + VEC_SWAP_LANES(v))[0];
}

INLINE float vec_least(Vec v)
{
    v = vec_min(v, VEC_SWAP_HALVES(v));
    v = vec_min(v, VEC_SWAP_PAIRS(v));
    return vec_min(v, VEC_SWAP_LANES(v))[0];
}

INLINE uint32_t vec_or(VecMask mask)
{
    mask |= VEC_SWAP_HALVES(mask);
    mask |= VEC_SWAP_PAIRS(mask);
    return (uint32_t)(mask | VEC_SWAP_LANES(mask))[0];
}
