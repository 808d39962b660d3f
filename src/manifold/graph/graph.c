#include "manifold/graph/graph.h"

#include "base/memory.h"

#include <math.h>

Graph *graph_new(size_t node_count, size_t capacity)
{
    Graph *graph = g_new0(Graph, 1);
    graph->node_count = node_count;
    graph->edges = array_new(Edge, capacity + node_count);
    return graph;
}

void graph_free(Graph *graph)
{
    g_free(graph->edges);
    g_free(graph->clusters);
    g_free(graph->clique_context);
    g_free(graph);
}

bool graph_add_picks(Graph *graph, const Ranked *picks, size_t count, const Work *work,
                     GError **error)
{
    g_autofree Ranked *last_picks = array_new0(Ranked, graph->node_count);
    Edge *edge = graph->edges + graph->edge_count;
    for (size_t node = 0; node < graph->node_count && !work_is_cancelled(work); node++) {
        Ranked last = 0;
        for (const Ranked *pick = picks + node * count; pick < picks + (node + 1) * count; pick++) {
            const uint32_t other = ranked_index(*pick);
            last = MAX(last, *pick);
            *edge = (Edge){(uint32_t)node, other, sqrtf(ranked_value(*pick))};
            /* A distance is the same both ways, so this is our rank with the other node. */
            edge += (other != node) & (ranked_as(*pick, (uint32_t)node) > last_picks[other]);
        }
        last_picks[node] = last;
    }
    graph->edge_count = (size_t)(edge - graph->edges);
    return work_continues(work, error);
}

Graph *graph_from_picks(const Ranked *picks, size_t node_count, size_t count, const Work *work,
                        GError **error)
{
    g_autoptr(Graph) graph = graph_new(node_count, node_count * count);
    graph->is_metric = true;
    return graph_add_picks(graph, picks, count, work, error) ? g_steal_pointer(&graph) : NULL;
}

uint32_t components_find(Components *components, uint32_t node)
{
    uint32_t *parents = components->parents;
    while (parents[node] != node) {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    return node;
}

bool components_unite(Components *components, uint32_t a, uint32_t b)
{
    a = components_find(components, a);
    b = components_find(components, b);
    if (a == b)
        return false;
    components->parents[MAX(a, b)] = MIN(a, b);
    components->count--;
    return true;
}

Components components_of(const Graph *graph)
{
    Components components = {graph->node_count, array_new(uint32_t, graph->node_count)};
    for (size_t node = 0; node < graph->node_count; node++)
        components.parents[node] = (uint32_t)node;
    for (size_t i = 0; i < graph->edge_count && components.count > 1; i++) {
        const Edge edge = graph->edges[i];
        if (components.parents[edge.from] != components.parents[edge.to])
            components_unite(&components, edge.from, edge.to);
    }
    return components;
}

void components_clear(Components *components)
{
    g_clear_pointer(&components->parents, g_free);
}
