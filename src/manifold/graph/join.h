/* Making a graph connected. */
#pragma once

#include "manifold/graph/graph.h"
#include "manifold/graph/neighbours.h"

/* Adds the minimum spanning tree of the shortest edges between the graph's components, and unites
 * them. The graph's nodes are `points`, a subset of the neighbours' matrix, or else
 * their whole table of distances. */
bool graph_join(Graph *graph, Components *components, const Neighbours *neighbours,
                const Points *points, const Work *work, GError **error);
