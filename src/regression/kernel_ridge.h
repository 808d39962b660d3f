/* Ridge regression from a few features to targets of any size, which it knows only by their inner
 * products. All rows of one person are left out together. */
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

/* Whose a row is. The rows of database 0, the home, come first. */
typedef struct RowOwner {
    uint32_t person, database;
} RowOwner;

/* A new matrix, [query][row], of weights such that the weighted sum of the stand-ins predicts each
 * query's target. Of the designs, and of the penalties 25, 50, 100 ... 6400, it takes those whose
 * error on the home rows is least when their people are left out in turn. The penalties are for two
 * rows a person, and grow in proportion where there are more. The home has at least two people.
 * Features and targets are centred within each database. */
Matrix kernel_ridge_weights(const RidgeDesign *designs, size_t design_count, const RowOwner *owners,
                            const TargetProducts *targets);
