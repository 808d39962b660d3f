/* The rows that a method is given: one of each set of equal rows, and perhaps no lone outliers.
 * Each kept row stands for itself and perhaps for others. */
#pragma once

#include "manifold/embedder.h"
#include "manifold/outliers.h"

typedef struct KeptRows {
    DistanceKind metric;
    DoublePoints given; /* the kept points */
    uint32_t *rows;     /* theirs, rising */
    uint32_t *places;   /* for each row, the kept point that stands for it */
    size_t distinct;
    Remoteness remoteness; /* of each distinct point */
    GArray *outliers;      /* of uint32_t: rows, rising */

    /* Set by kept_rows_find_neighbours. */
    Matrix points; /* as in an EmbeddingInput; a view of `narrowed`, or of all the rows */
    Matrix narrowed;
    bool has_far_points;
    Neighbours *neighbours; /* by Euclidean distance, or the table's */
} KeptRows;

/* The points are as distance_prepare gives them. */
KeptRows kept_rows_of(DistanceKind metric, const DoublePoints *all);
void kept_rows_clear(KeptRows *kept);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KeptRows, kept_rows_clear)

/* Lists `count` for each kept point, or all the others. An omitted outlier's nearest ordinary point
 * stands for it. */
bool kept_rows_find_neighbours(KeptRows *kept, const Embedder *embedder, size_t count,
                               const Work *work, GError **error);
