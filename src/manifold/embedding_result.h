/* An embedding of any points by any method, from start to finish. Repeated rows, outliers and split
 * graphs are dealt with here, once for all the methods. */
#pragma once

#include "manifold/embedder.h"

typedef struct EmbeddingResult EmbeddingResult;

struct EmbeddingResult {
    const Embedder *embedder;
    EmbeddingOptions options;

    /* Connected, with a node for each row; NULL if the method has none. The links between
     * neighbours come first, then those that join its components, then one from each row that was
     * not embedded itself to the row whose coordinates it shares. */
    Graph *graph;
    size_t edges, components; /* before joining */

    size_t rows;
    uint32_t *places;    /* with a graph: for each row, the embedded point that stands for it */
    size_t distinct;     /* how many different points the rows hold */
    GArray *outliers;    /* of uint32_t, rising: the rows that lie far from nearly all others */
    Embedding embedding; /* a row for each row */

    Layout *layout; /* if it was paused */
    EmbeddingResult
        *origin; /* if it went on from another, whose graph, places and outliers it shares */
};

/* Fails, with a remedy, if the options do not suit the points or would need too much memory. */
bool embedding_result_check(const Embedder *embedder, Matrix points,
                            const EmbeddingOptions *options, size_t threads, GError **error);

/* About what `unfold` needs at its peak. */
size_t embedding_result_bytes(const Embedder *embedder, Matrix points,
                              const EmbeddingOptions *options, size_t threads);

/* About what the result takes. */
size_t embedding_result_kept_bytes(const EmbeddingResult *unfolding);

/* `remainders` is as in DoublePoints, and may be (Matrix){0}. Stops where SETTING_PAUSE says. */
EmbeddingResult *embed_points(const Embedder *embedder, Matrix points, Matrix remainders,
                              const EmbeddingOptions *options, const Work *work, GError **error);

/* Goes on from a paused one, which stays as it is, up to a later iteration or the last. */
EmbeddingResult *embed_further(const EmbeddingResult *paused, size_t iteration, const Work *work,
                               GError **error);

void embedding_result_free(EmbeddingResult *unfolding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmbeddingResult, embedding_result_free)
