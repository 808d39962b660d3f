/* The network's hottest loops. */
#pragma once

#include "base/kernels/choice.h"
#include "regression/kernels/tanh_pass.h"

typedef struct NetworkKernels {
    /* Sets `outputs`, [output][site]. */
    void (*predict)(const TanhPass *pass, Matrix outputs);

    /* The sum of squared errors from `targets`, [output][site]. If `descent` is given, it gets the
     * sums that tanh_pass_sums counts, which make up minus half the gradient. */
    double (*propagate)(const TanhPass *pass, Matrix targets, float *descent);
} NetworkKernels;

extern const NetworkKernels KERNEL_TABLES(NETWORK_KERNELS);

INLINE const NetworkKernels *network_kernels(void)
{
    return KERNEL_TABLE(NETWORK_KERNELS);
}
