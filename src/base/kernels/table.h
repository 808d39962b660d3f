/* Every kernel's body, for the file that compiles them for one kind of processor. */
#pragma once

#include "base/kernels/blending.h"
#include "base/kernels/double_multiplication.h"
#include "base/kernels/factor_updates.h"
#include "base/kernels/forward_selection.h"
#include "base/kernels/multiplication.h"
#include "base/kernels/nearest.h"
#include "base/kernels/propagation.h"
#include "base/kernels/relaxation.h"
#include "base/kernels/screening.h"

#define KERNEL_TABLE(title)                                                                        \
    {                                                                                              \
        .name = (title), .vector_bytes = WIDE_BYTES, .near_box = near_box, .scan_leaf = scan_leaf, \
        .screen_leaf = screen_leaf, .distances = distances, .keep_lowest = keep_lowest,            \
        .settle = settle, .gather = gather, .blend = blend, .multiply = multiply,                  \
        .subtract_product = subtract_product, .predict = predict, .propagate = propagate,          \
        .update_factors = update_factors, .select_forward = select_forward                         \
    }
