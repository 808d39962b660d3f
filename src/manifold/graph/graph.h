/* An undirected graph as a list of edges, and its connected components. */
#pragma once

#include "base/rank.h"
#include "base/work.h"

typedef struct Edge {
    uint32_t from, to;
    float length;
} Edge;

typedef struct Graph {
    size_t node_count, edge_count;
    Edge *edges; /* with room for the edges that joining adds */

    /* Of a graph built from criteria: the edges that none of them gives, but nearness alone. */
    size_t near_edge_count;

    /* True if no path is shorter than an edge between its ends, as with Euclidean lengths. */
    bool is_metric;

    /* True if the lengths were all made 1, so that an embedding must not go by the points. */
    bool has_equal_lengths;

    /* Optional, and only for speed: a label below node_count for each node, shared by nodes that
     * are densely connected. */
    uint32_t *clusters;

    /* Optional: every two nodes of a cluster are joined too, by edges that are not listed. This
     * sets their lengths, [node][node], for all of one cluster's nodes in rising order, with an
     * infinite diagonal. No listed edge may lie within a cluster. Only geodesic.h reads such a
     * graph. The graph owns the context, and frees it with g_free. */
    void (*clique_lengths)(const void *context, const uint32_t *nodes, size_t count,
                           float *lengths);
    void *clique_context;
} Graph;

/* An empty graph with room for `capacity` edges. */
Graph *graph_new(size_t node_count, size_t capacity);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

INLINE void graph_add(Graph *graph, size_t from, size_t to, float length)
{
    graph->edges[graph->edge_count++] = (Edge){(uint32_t)from, (uint32_t)to, length};
}

/* Joins two nodes if either picks the other. `picks` is [node][count]: each node's least ranks of
 * squared Euclidean distance, in any order. A node with too few fills up with itself at an
 * infinite distance. */
Graph *graph_from_picks(const Ranked *picks, size_t node_count, size_t count, const Work *work,
                        GError **error);

/* Adds the edges that graph_from_picks would make to a graph with room for them. */
bool graph_add_picks(Graph *graph, const Ranked *picks, size_t count, const Work *work,
                     GError **error);

/* Disjoint sets of nodes. */
typedef struct Components {
    size_t count;
    uint32_t *parents;
} Components;

Components components_of(const Graph *graph);
void components_clear(Components *components);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Components, components_clear)

/* The lowest node of the component. */
uint32_t components_find(Components *components, uint32_t node);

/* False if they were one component already. */
bool components_unite(Components *components, uint32_t a, uint32_t b);
