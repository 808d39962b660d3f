/* The distance between two points, by the metric that the user chose.
 *
 * Cosine and correlation distances are 1 - cos, as in scikit-learn. Between rows of unit length
 * that is half the squared Euclidean distance, so every Euclidean search serves them too. */
#pragma once

#include "manifold/double_points.h"
#include "manifold/graph/graph.h"
#include "settings/settings.h"

typedef enum {
    DISTANCE_EUCLIDEAN,
    DISTANCE_COSINE,
    DISTANCE_CORRELATION,
    DISTANCE_PRECOMPUTED, /* a point's row holds its distances to all the points */
} DistanceKind;

/* The first three. */
extern const Setting SETTING_DISTANCE_METRIC;
DistanceKind distance_kind_of(Settings settings);

/* All four, for a file. Its default is Euclidean here; the reader may know better. */
extern const Setting SETTING_POINT_METRIC;
DistanceKind distance_kind_of_points(Settings settings);

/* Whether the functions below need the rows from distance_unit_rows. */
INLINE bool distance_is_angular(DistanceKind kind)
{
    return kind == DISTANCE_COSINE || kind == DISTANCE_CORRELATION;
}

/* A new matrix of rows of unit length, which for correlation first lose their own mean. A row that
 * has no direction stays zero. */
Matrix distance_unit_rows(DistanceKind kind, Matrix rows);

/* The points as the functions below need them. If they had to be changed, `unit` is set to a new
 * matrix that holds them. */
DoublePoints distance_prepare(DistanceKind kind, Matrix points, Matrix remainders, Matrix *unit);

INLINE float distance_from_euclidean(DistanceKind kind, float euclidean)
{
    return distance_is_angular(kind) ? euclidean * euclidean / 2 : euclidean;
}

/* The other way round. */
float distance_as_euclidean(DistanceKind kind, float distance);

float distance_of_pair(DistanceKind kind, const Points *points, size_t index, size_t other);

/* From Euclidean lengths, and squared Euclidean distances, to the metric's. */
void distance_convert_edges(DistanceKind kind, Graph *graph);
void distance_convert_lists(DistanceKind kind, Ranked *lists, size_t count);

/* [query][count]: the nearest points by rising squared distance. With no queries the points are the
 * queries, and none finds itself. There must be that many to find. A precomputed query has a column
 * for each row of the points' matrix. Free with g_free. */
Ranked *distance_nearest(DistanceKind kind, const Points *points, const Points *queries,
                         size_t count, const Work *work, GError **error);

/* Fails unless it is square and symmetric, with a zero diagonal and no negative value. */
bool distance_check_table(Matrix table, GError **error);

/* Fails if the metric gives some row no distances. */
bool distance_check_rows(DistanceKind kind, Matrix rows, GError **error);
