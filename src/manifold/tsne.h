/* t-distributed stochastic neighbour embedding, in 1 to 3 dimensions. */
#pragma once

#include "manifold/embedder.h"
#include "manifold/layout/layout.h"

/* What EmbeddingOptions.own points to. K is not read: the perplexity sets it. */
typedef struct TsneOptions {
    double perplexity;   /* lowered to a third of the other points, if that is less */
    double exaggeration; /* of the attraction, in the first TSNE_EARLY_ITERATIONS */

    /* As in openTSNE, so four times scikit-learn's; 0 for the points over the exaggeration that is
     * in force. */
    double learning_rate;

    size_t iterations; /* with the early ones */

    /* Optional: `embed` then gives only the start, and here a layout to advance and to free. */
    Layout **paused;
} TsneOptions;

enum { TSNE_EARLY_ITERATIONS = 250 };

extern const TsneOptions TSNE_DEFAULTS;
extern const Embedder EMBEDDER_TSNE;

/* A new matrix with a quarter of the gradient of KL(P || Q) where the layout is now, with no
 * exaggeration. The layout must be t-SNE's. */
Matrix tsne_gradient(const Layout *layout);
