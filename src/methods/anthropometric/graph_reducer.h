/* The reducer of a condition that takes its embedder as it is. Isomap and PCA have their own, which
 * share more between folds and settings. */
#pragma once

#include "manifold/embedder.h"
#include "methods/anthropometric/reduction.h"

extern const Reducer REDUCER_ON_GRAPH;

/* For the method in hand. */
Footprint graph_reducer_footprint(Settings settings, const Workload *workload);
