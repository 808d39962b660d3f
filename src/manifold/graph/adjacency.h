/* For each node, the arcs that leave it. */
#pragma once

#include "manifold/graph/graph.h"
#include "manifold/kernels/path_search.h"

typedef struct Adjacency {
    size_t *starts; /* node i has arcs[starts[i]] up to arcs[starts[i + 1]] */
    Arc *arcs;
} Adjacency;

/* Each edge gives an arc either way. */
Adjacency adjacency_of(const Edge *edges, size_t edge_count, size_t node_count);
void adjacency_clear(Adjacency *adjacency);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Adjacency, adjacency_clear)

/* By rising length, and then by the node that they lead to. */
void arcs_sort(Arc *arcs, size_t count);

/* Breadth-first search from queue[0] to queue[seeds - 1], which are distinct. Fills `queue` in the
 * order found and `hops` with the arcs to each node, UINT32_MAX if none lead there. Returns how
 * many nodes it found. */
size_t adjacency_explore(const Adjacency *adjacency, size_t node_count, uint32_t *queue,
                         size_t seeds, uint32_t *hops);
