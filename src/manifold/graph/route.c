#include "manifold/graph/route.h"

#include <math.h>

Routes *routes_from(const Adjacency *adjacency, size_t node_count, uint32_t source)
{
    Routes *routes = g_new(Routes, 1);
    *routes = (Routes){source, g_new(float, node_count), g_new(uint32_t, node_count)};
    float *lengths = routes->lengths;
    for (size_t node = 0; node < node_count; node++)
        lengths[node] = node == source ? 0 : INFINITY;
    RankHeap queue = {0};
    for (rank_push(&queue, ranked(0, source)); queue.count > 0;) {
        const Ranked next = rank_pop(&queue);
        const uint32_t node = ranked_index(next);
        const float length = ranked_value(next);
        for (size_t i = adjacency->starts[node];
             length == lengths[node] && i < adjacency->starts[node + 1]; i++) {
            const Arc arc = adjacency->arcs[i];
            if (length + arc.length < lengths[arc.to]) {
                lengths[arc.to] = length + arc.length;
                routes->previous[arc.to] = node;
                rank_push(&queue, ranked(lengths[arc.to], arc.to));
            }
        }
    }
    g_free(queue.items);
    return routes;
}

void routes_free(Routes *routes)
{
    g_free(routes->lengths);
    g_free(routes->previous);
    g_free(routes);
}

GArray *routes_trace(const Routes *routes, uint32_t target)
{
    GArray *nodes = g_array_new(false, false, sizeof target);
    for (; target != routes->source; target = routes->previous[target])
        g_array_append_val(nodes, target);
    return g_array_append_val(nodes, target);
}
