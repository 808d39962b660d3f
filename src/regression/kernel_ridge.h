/* Ridge regression from a few features to targets of any size, which it knows only by their inner
 * products. Rows come in pairs, a subject's two ears, that are left out together. */
#pragma once

#include "base/matrix.h"

/* [row][row]: the centred targets times what stands in for them in a prediction, and those times
 * themselves. */
typedef struct TargetProducts {
    Matrix cross, own;
} TargetProducts;

/* One way to describe the rows and the queries: [row][feature] and [query][feature]. */
typedef struct RidgeDesign {
    Matrix features, queries;
} RidgeDesign;

/* A new matrix, [query][row], of weights such that the weighted sum of the stand-ins predicts each
 * query's target. Of the designs, and of the penalties 25, 50, 100 ... 6400, it takes those whose
 * leave-one-pair-out error over the first `home_rows` is least. Those rows are at least two pairs,
 * and their features and targets are centred among themselves, as are those of the rest. */
Matrix kernel_ridge_weights(const RidgeDesign *designs, size_t design_count, size_t home_rows,
                            const TargetProducts *targets);
