/* Every kernel's body, for the files that compile them for one kind of processor. */
#pragma once

#include "methods/sparse/kernels/factor_updates.h"
#include "methods/sparse/kernels/forward_selection.h"

const SparseKernels WIDE_NAME(SPARSE_KERNELS) = {.update_factors = update_factors,
                                                 .select_forward = select_forward};
