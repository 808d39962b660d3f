/* The graph over a fold's training points. */
#pragma once

#include "hrtf/criteria.h"
#include "manifold/graph/adjacency.h"
#include "study/fold.h"

typedef struct GraphSize {
    size_t edges, components; /* before joining */
} GraphSize;

/* K, with auto worked out. */
size_t neighbour_count(const Settings *settings, size_t training_subjects);

/* Builds it for the task's kind of spectra and joins its components. */
Graph *fold_graph(const Call *call, const Fold *fold, GraphSize *size, GError **error);

/* At most, for a cohort of `subjects`: the edges of one fold's graph, and the bytes that the graphs
 * of one kind of spectra share. */
size_t fold_graph_edges(const Settings *settings, const Grid *grid, size_t training_subjects);
size_t fold_graph_shared_bytes(const Settings *settings, const Grid *grid, size_t subjects);

extern const Stage STAGE_LINKS;      /* Links */
extern const Stage STAGE_NEIGHBOURS; /* Neighbours */

/* The joined graph as an Adjacency, to look at. */
extern const Stage STAGE_ADJACENCY;
