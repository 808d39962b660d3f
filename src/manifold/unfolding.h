/* An embedding of any points, from start to finish. Repeated rows, outliers and split graphs are
 * dealt with here, once for all the methods; embedder.h runs any of them. */
#pragma once

#include "manifold/isomap.h"

typedef struct Unfolding {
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
} Unfolding;

void unfolding_free(Unfolding *unfolding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unfolding, unfolding_free)

/* A new matrix with a row for each of the unfolding's rows, from one with a row for each of the
 * points that its method was given. The method has a graph. */
Matrix unfolding_spread(const Unfolding *unfolding, Matrix coordinates);

/* Short forms for Isomap and PCA, with all the components that an embedding keeps. */

typedef struct UnfoldingOptions {
    size_t neighbours, landmarks;
    uint64_t seed;
} UnfoldingOptions;

Unfolding *unfold_by_isomap(Matrix points, UnfoldingOptions options, const Work *work,
                            GError **error);

/* It has no more components than the points have dimensions. */
Unfolding *unfold_by_pca(Matrix points, const Work *work, GError **error);

bool unfolding_check_memory(Matrix points, UnfoldingOptions options, size_t threads,
                            GError **error);
