/* Rows of numbers of any size, as the floats that the embeddings work on. */
#pragma once

#include "base/matrix.h"
#include "base/work.h"

/* A number beyond this could not be squared. */
#define POINTS_LARGEST_VALUE 1e150

/* A coordinate is (value - centre) * weight / scale. */
typedef struct ScaledPoints {
    Matrix points;
    Matrix remainders; /* what a float rounds away; none in a large set that has no use for them */
    double scale;      /* a power of two */
    double *centres, *weights; /* [column] */
} ScaledPoints;

void scaled_points_clear(ScaledPoints *scaled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScaledPoints, scaled_points_clear)

/* Takes the matrix, and leaves its numbers as they are. */
ScaledPoints scaled_points_of(Matrix points);

/* The number that a coordinate stands for, without the digits that are only rounding. */
double scaled_points_value(const ScaledPoints *scaled, size_t point, size_t column);

typedef struct RowSource {
    size_t rows, cols;
    size_t room; /* how many values `read` may write, if that is more than cols */
    void (*read)(const void *context, size_t row, double *values); /* from any thread */
    const void *context;
} RowSource;

/* Gives the numbers that the points stand for. */
RowSource scaled_points_source(const ScaledPoints *scaled);

typedef struct Scaling {
    /* For distances that depend on where zero is. Otherwise a column's median becomes zero. */
    bool keeps_origin;
    bool standardizes;        /* as scikit-learn's StandardScaler does */
    const ScaledPoints *like; /* optional: its centres, weights and scale, in place of the above */
} Scaling;

/* Reads each row once if it can. A row with a NAN or too large a value is left out. If `kept` is
 * not NULL, it has room for every row and is set to the row of each point. Fails if cancelled or
 * short of memory. */
bool scaled_points_fill(ScaledPoints *scaled, const RowSource *source, Scaling scaling,
                        uint32_t *kept, const Work *work, GError **error);
