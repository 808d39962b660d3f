#pragma once

#include "base/kernels/kernels.h"
#include "base/rank.h"

#include "base/kernels/factor_updates.h"
#include "base/kernels/forward_selection.h"
#include "base/kernels/multiplication.h"
#include "base/kernels/nearest.h"
#include "base/kernels/propagation.h"

const Kernels WIDE_NAME(SHARED) = {.name = WIDE_BYTES == 64   ? "avx512"
                                           : WIDE_BYTES == 32 ? "avx2"
                                                              : "portable",
                                   .distances = distances,
                                   .multiply = multiply,
                                   .predict = predict,
                                   .propagate = propagate,
                                   .update_factors = update_factors,
                                   .select_forward = select_forward};
