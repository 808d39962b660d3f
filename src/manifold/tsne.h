/* t-distributed stochastic neighbour embedding, in 1 to 3 dimensions. */
#pragma once

#include "manifold/embedder.h"

/* A new matrix with a quarter of the gradient of KL(P || Q) where the layout is now, with no
 * exaggeration. The layout must be t-SNE's. */
Matrix tsne_gradient(const Layout *layout);
