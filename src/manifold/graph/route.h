/* The shortest paths themselves from one node, to show. geodesic.h finds only their lengths. */
#pragma once

#include "manifold/graph/adjacency.h"

typedef struct Routes {
    uint32_t source;
    float *lengths;     /* to each node */
    uint32_t *previous; /* each node's last step from the source */
} Routes;

/* The graph is connected. */
Routes *routes_from(const Adjacency *adjacency, size_t node_count, uint32_t source);
void routes_free(Routes *routes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Routes, routes_free)

/* The nodes, as uint32_t, from `target` back to the source. */
GArray *routes_trace(const Routes *routes, uint32_t target);
