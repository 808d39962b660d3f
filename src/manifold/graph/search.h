/* Exact nearest-neighbour search. Ties go to the lower index. */
#pragma once

#include "base/rank.h"
#include "manifold/graph/kd_tree.h"

/* The label of a point that no query may find. */
#define LABEL_HIDDEN UINT32_MAX

typedef struct Search {
    Points queries;
    size_t count; /* neighbours wanted for each query */

    /* Optional: a query never finds a point with its own label. */
    const uint32_t *point_labels, *query_labels;

    /* Optional: for each query, the greatest squared distance of interest. */
    const float *squared_limits;

    /* Called once a query, from any thread, with its neighbours ranked by squared distance but not
     * sorted. It may reorder them. Near queries come one after another. */
    void (*found)(void *context, size_t query, Ranked *neighbours, size_t count);
    void *context;
} Search;

/* Fails only if cancelled. */
bool search_run(const KdTree *tree, const Search *search, const Work *work, GError **error);
