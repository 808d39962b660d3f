#include "manifold/graph.h"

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
    g_free(graph);
}

typedef struct Picks {
    const Ranked *picks;
    size_t count;
    bool *is_repeat; /* a lower node has picked the same edge */
} Picks;

KERNEL static void mark_repeats(void *context, size_t first, size_t end)
{
    const Picks *job = context;
    for (size_t node = first; node < end; node++) {
        for (size_t i = node * job->count; i < (node + 1) * job->count; i++) {
            const size_t other = ranked_index(job->picks[i]);
            const Ranked *theirs = job->picks + other * job->count;
            const size_t compared = other < node ? job->count : 0;
            Ranked matches = 0;
            for (size_t j = 0; j < compared; j++)
                matches |= (theirs[j] & UINT32_MAX) == node;
            job->is_repeat[i] = matches;
        }
    }
}

Graph *graph_from_picks(const Ranked *picks, size_t node_count, size_t count, const Work *work,
                        GError **error)
{
    g_autofree bool *is_repeat = array_new(bool, node_count *count);
    Picks job = {picks, count, is_repeat};
    if (!work_for_ranges(work, node_count, 1024, mark_repeats, &job, error))
        return NULL;
    Graph *graph = graph_new(node_count, node_count * count);
    graph->is_metric = true;
    for (size_t node = 0; node < node_count; node++) {
        for (size_t i = node * count; i < (node + 1) * count; i++) {
            graph_add(graph, node, ranked_index(picks[i]), sqrtf(ranked_value(picks[i])));
            graph->edge_count -= is_repeat[i];
        }
    }
    return graph;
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
