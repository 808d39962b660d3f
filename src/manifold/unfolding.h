/* Textbook Isomap and PCA of any points, from start to finish. */
#pragma once

#include "manifold/isomap.h"

typedef struct UnfoldingOptions {
    size_t neighbours, landmarks;
    uint64_t seed;
} UnfoldingOptions;

typedef struct Unfolding {
    Graph *graph;             /* the edges that join its components come last */
    size_t edges, components; /* before joining */
    Geodesics *geodesics;
    Embedding embedding; /* each component's largest value is positive */
} Unfolding;

void unfolding_free(Unfolding *unfolding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unfolding, unfolding_free)

/* There must be more points than neighbours. */
Unfolding *unfold_by_isomap(Matrix points, UnfoldingOptions options, const Work *work,
                            GError **error);

/* It has no graph, and no more components than the points have dimensions. */
Unfolding *unfold_by_pca(Matrix points, const Work *work, GError **error);

/* Fails, naming a number of landmarks that would fit, if Isomap would need too much memory. */
bool unfolding_check_memory(Matrix points, UnfoldingOptions options, size_t threads,
                            GError **error);
