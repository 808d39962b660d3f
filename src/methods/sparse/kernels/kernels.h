/* The hottest loops of the latent variable model and of forward selection. */
#pragma once

#include "base/kernels/choice.h"
#include "methods/sparse/kernels/factoring.h"
#include "methods/sparse/kernels/selection.h"

typedef struct SparseKernels {
    /* One step of the weights, and of the bases unless they are fixed. */
    void (*update_factors)(const Factoring *job);

    /* Sets each target's estimate from those that it picks of the first `count` candidates. */
    void (*select_forward)(const Selection *job, size_t count, float *estimates);
} SparseKernels;

extern const SparseKernels KERNEL_TABLES(SPARSE_KERNELS);

INLINE const SparseKernels *sparse_kernels(void)
{
    return KERNEL_TABLE(SPARSE_KERNELS);
}
