#include "manifold/graph/adjacency.h"

#include "base/memory.h"

Adjacency adjacency_of(const Edge *edges, size_t edge_count, size_t node_count)
{
    /* Counted two places ahead, so that filling leaves each start where it belongs. */
    size_t *starts = array_new0(size_t, node_count + 2);
    for (size_t i = 0; i < edge_count; i++) {
        starts[edges[i].from + 2]++;
        starts[edges[i].to + 2]++;
    }
    for (size_t node = 2; node < node_count + 2; node++)
        starts[node] += starts[node - 1];
    Arc *arcs = array_new(Arc, 2 * edge_count);
    for (size_t i = 0; i < edge_count; i++) {
        arcs[starts[edges[i].from + 1]++] = (Arc){edges[i].to, edges[i].length};
        arcs[starts[edges[i].to + 1]++] = (Arc){edges[i].from, edges[i].length};
    }
    return (Adjacency){starts, arcs};
}

void adjacency_clear(Adjacency *adjacency)
{
    g_clear_pointer(&adjacency->starts, g_free);
    g_clear_pointer(&adjacency->arcs, g_free);
}

void arcs_sort(Arc *arcs, size_t count)
{
    g_autofree Ranked *items = g_new(Ranked, count);
    for (size_t i = 0; i < count; i++)
        items[i] = ranked(arcs[i].length, arcs[i].to);
    rank_sort(items, count);
    for (size_t i = 0; i < count; i++)
        arcs[i] = (Arc){ranked_index(items[i]), ranked_value(items[i])};
}

size_t adjacency_explore(const Adjacency *adjacency, size_t node_count, uint32_t *queue,
                         size_t seeds, uint32_t *hops)
{
    for (size_t node = 0; node < node_count; node++)
        hops[node] = UINT32_MAX;
    for (size_t i = 0; i < seeds; i++)
        hops[queue[i]] = 0;
    size_t found = seeds;
    for (size_t next = 0; next < found; next++) {
        const uint32_t node = queue[next];
        for (size_t i = adjacency->starts[node]; i < adjacency->starts[node + 1]; i++) {
            const uint32_t other = adjacency->arcs[i].to;
            if (hops[other] == UINT32_MAX) {
                hops[other] = hops[node] + 1;
                queue[found++] = other;
            }
        }
    }
    return found;
}
