/* An embedding of any points by any method, from start to finish. Repeated rows, outliers and split
 * graphs are dealt with here, once for all the methods. */
#pragma once

#include "manifold/embedder.h"

typedef struct EmbeddingResult EmbeddingResult;

struct EmbeddingResult {
    const Embedder *embedder;
    EmbeddingOptions options; /* with the values that were really used */
    Settings asked;           /* the options' settings before that */
    double unit;              /* what a coordinate of 1 is in the user's units, if it has any */

    /* Connected, with a node for each row; NULL if the method has none. The edges between
     * neighbours come first, then those that join its components, then one from each row that was
     * not embedded itself to the row that stands for it. */
    Graph *graph;
    size_t edges, components; /* before joining */

    size_t rows;
    uint32_t *places;    /* with a graph: for each row, the embedded point that stands for it */
    size_t distinct;     /* how many different points the rows hold */
    GArray *outliers;    /* of uint32_t, rising: the rows that lie far from nearly all others */
    double radius;       /* of the ordinary points, as in outliers.h */
    float *gaps;         /* with `places`: each row's distance from that point, as in outliers.h */
    Embedding embedding; /* a row for each row */

    Layout *layout;          /* if it was paused */
    EmbeddingResult *origin; /* if it went on from another, whose graph and lists it shares */
};

/* Fails, with a remedy, if the options do not suit the points or would need too much memory. */
bool embedding_result_check(const Embedder *embedder, Matrix points,
                            const EmbeddingOptions *options, size_t threads, GError **error);

/* About what embed_points needs at its peak. */
size_t embedding_result_bytes(const Embedder *embedder, Matrix points,
                              const EmbeddingOptions *options, size_t threads);

/* About what the result takes. */
size_t embedding_result_kept_bytes(const EmbeddingResult *result);

/* `remainders` is as in DoublePoints, and may be (Matrix){0}. Stops where SETTING_PAUSE says. */
EmbeddingResult *embed_points(const Embedder *embedder, Matrix points, Matrix remainders,
                              const EmbeddingOptions *options, const Work *work, GError **error);

/* Goes on from a paused one, which stays as it is, up to a later iteration or the last. */
EmbeddingResult *embed_further(const EmbeddingResult *paused, size_t iteration, const Work *work,
                               GError **error);

/* Places new points in the result of embed_points on `points`, and moves none of those. With
 * precomputed distances a new point has a column for each of the old ones. */
bool embed_new_points(const EmbeddingResult *result, Matrix points, Matrix remainders,
                      Matrix new_points, Matrix new_remainders, const Work *work, Embedding *placed,
                      GError **error);

/* A new array of remarks: one for each setting that was too large for the points, with the value
 * that was used. */
GPtrArray *embedding_result_adjustments(const EmbeddingResult *result);

void embedding_result_free(EmbeddingResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmbeddingResult, embedding_result_free)
