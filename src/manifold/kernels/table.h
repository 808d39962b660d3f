/* Every kernel's body, for the files that compile them for one kind of processor. */
#pragma once

#include "manifold/kernels/blending.h"
#include "manifold/kernels/nearest.h"
#include "manifold/kernels/relaxation.h"
#include "manifold/kernels/screening.h"

const GraphKernels WIDE_NAME(GRAPH_KERNELS) = {.near_box = near_box,
                                               .scan_leaf = scan_leaf,
                                               .screen_leaf = screen_leaf,
                                               .panel_products = panel_products,
                                               .distances = distances,
                                               .keep_lowest = keep_lowest,
                                               .settle = settle,
                                               .gather = gather,
                                               .blend = blend};
