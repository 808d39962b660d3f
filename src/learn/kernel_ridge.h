/* Ridge regression from a few features to targets of any size, which it knows only by their inner
 * products. Rows come in pairs, a subject's two ears, that are left out together. */
#pragma once

#include "base/matrix.h"

/* [row][row]: the centred targets times what stands in for them in a prediction, and those times
 * themselves. */
typedef struct TargetProducts {
    Matrix cross, own;
} TargetProducts;

/* A new matrix, [query][row], of weights such that the weighted sum of the stand-ins predicts each
 * query's target. Of the penalties 25, 50, 100 ... 6400 it takes the one whose leave-one-pair-out
 * error is least. `features` is [row][feature], centred, and there are at least two pairs. */
Matrix kernel_ridge_weights(Matrix features, Matrix queries, const TargetProducts *targets);
