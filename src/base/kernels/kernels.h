/* The hottest loops. Each is written once, in a header of this folder, on vectors as wide as the
 * processor's own, and compiled for each kind of processor by avx512.c, avx2.c and portable.c. */
#pragma once

#include "base/kernels/choice.h"
#include "base/kernels/factoring.h"
#include "base/kernels/product.h"
#include "base/kernels/selection.h"
#include "base/kernels/tanh_pass.h"

typedef struct Kernels {
    const char *name;

    /* Squared distances from a padded row to others. They are the same either way round. */
    void (*distances)(const float *row, const float *const *others, size_t count, size_t stride,
                      float *squared);

    void (*multiply)(const Multiplication *job);

    /* Sets `outputs`, [output][site]. */
    void (*predict)(const TanhPass *pass, Matrix outputs);

    /* The sum of squared errors from `targets`, [output][site]. If `descent` is given, it gets the
     * sums that tanh_pass_sums counts, which make up minus half the gradient. */
    double (*propagate)(const TanhPass *pass, Matrix targets, float *descent);

    /* One step of the weights, and of the bases unless they are fixed. */
    void (*update_factors)(const Factoring *job);

    /* Sets each target's estimate from those that it picks of the first `count` candidates. */
    void (*select_forward)(const Selection *job, size_t count, float *estimates);
} Kernels;

/* The widest that the processor runs, or a narrower one that EARMAP_KERNELS names. */
const Kernels *kernels(void);

extern const Kernels KERNEL_TABLES(SHARED);
