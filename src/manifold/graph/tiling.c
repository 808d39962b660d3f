/* Tiles are the given clusters, or are grown greedily from seeds (Karypis and Kumar 1998). */
#include "manifold/graph/tiling.h"

#include "base/memory.h"
#include "manifold/graph/kd_order.h"

enum { PIVOTS = 6, SAMPLE_STEP = 61, OUTLINE_RUN = 6 };

/* With many edges a node, a tile's matrix costs little beside its crossings, and a larger tile
 * reads those in longer runs. */
enum { SMALL_TILE = 32, LARGE_TILE = 64, MANY_EDGES = 16 };
#define NO_TILE UINT32_MAX

void tiling_free(Tiling *tiling)
{
    g_free(tiling->starts);
    g_free(tiling->nodes);
    g_free(tiling->places);
    g_free(tiling->tiles);
    g_free(tiling);
}

static bool clusters_hold_most_edges(const Graph *graph)
{
    size_t inside = 0;
    for (size_t i = 0; graph->clusters && i < graph->edge_count; i += SAMPLE_STEP)
        inside += graph->clusters[graph->edges[i].from] == graph->clusters[graph->edges[i].to];
    return 2 * inside * SAMPLE_STEP > graph->edge_count;
}

static size_t tile_by_cluster(const Graph *graph, uint32_t *tiles)
{
    g_autofree uint32_t *numbers = array_new0(uint32_t, graph->node_count);
    uint32_t count = 0;
    for (size_t node = 0; node < graph->node_count; node++) {
        uint32_t *number = &numbers[graph->clusters[node]];
        *number = *number ? *number : ++count;
        tiles[node] = *number - 1;
    }
    return count;
}

typedef struct Growth {
    Adjacency adjacency;
    uint32_t *tiles;
    uint32_t *pull; /* of each node on the frontier: its edges into the growing tile */
    uint32_t *frontier;
    size_t frontier_size, tile_size;
} Growth;

static void absorb(Growth *growth, uint32_t node, uint32_t tile)
{
    growth->tiles[node] = tile;
    for (size_t i = growth->adjacency.starts[node]; i < growth->adjacency.starts[node + 1]; i++) {
        const uint32_t other = growth->adjacency.arcs[i].to;
        if (growth->tiles[other] == NO_TILE && growth->pull[other]++ == 0)
            growth->frontier[growth->frontier_size++] = other;
    }
}

static uint32_t pop_most_connected(Growth *growth)
{
    size_t best = 0;
    uint32_t most = 0;
    for (size_t i = 0; i < growth->frontier_size; i++) {
        const uint32_t pull = growth->pull[growth->frontier[i]];
        best = pull > most ? i : best;
        most = MAX(most, pull);
    }
    const uint32_t node = growth->frontier[best];
    growth->frontier[best] = growth->frontier[--growth->frontier_size];
    return node;
}

static void grow_tile(Growth *growth, uint32_t seed, uint32_t tile)
{
    absorb(growth, seed, tile);
    for (size_t size = 1; size < growth->tile_size && growth->frontier_size > 0; size++)
        absorb(growth, pop_most_connected(growth), tile);
    while (growth->frontier_size > 0)
        growth->pull[growth->frontier[--growth->frontier_size]] = 0;
}

/* Seeds are taken in breadth-first order, which packs the tiles and leaves few scraps. */
static size_t tile_by_growth(const Graph *graph, size_t size, const Work *work, uint32_t *tiles)
{
    const size_t node_count = graph->node_count;
    g_auto(Adjacency) adjacency = adjacency_of(graph->edges, graph->edge_count, node_count);
    g_autofree uint32_t *pull = array_new0(uint32_t, node_count);
    g_autofree uint32_t *frontier = array_new(uint32_t, node_count);
    g_autofree uint32_t *seeds = array_new0(uint32_t, node_count);
    const size_t reached = adjacency_explore(&adjacency, node_count, seeds, 1, frontier);
    for (size_t node = 0; node < node_count; node++)
        tiles[node] = NO_TILE;
    Growth growth = {.adjacency = adjacency,
                     .tiles = tiles,
                     .pull = pull,
                     .frontier = frontier,
                     .tile_size = size};
    uint32_t count = 0;
    for (size_t i = 0; i < reached + node_count && !work_is_cancelled(work); i++) {
        const uint32_t seed = i < reached ? seeds[i] : (uint32_t)(i - reached);
        if (tiles[seed] == NO_TILE)
            grow_tile(&growth, seed, count++);
    }
    return count;
}

/* Once for each pair of tiles that an edge joins. */
static GArray *find_borders(const Graph *graph, const uint32_t *tiles, size_t tile_count)
{
    g_autofree Edge *crossing = array_new(Edge, graph->edge_count);
    size_t count = 0;
    for (size_t i = 0; i < graph->edge_count; i++) {
        crossing[count] = (Edge){tiles[graph->edges[i].from], tiles[graph->edges[i].to], 0};
        count += crossing[count].from != crossing[count].to;
    }
    g_auto(Adjacency) repeated = adjacency_of(crossing, count, tile_count);
    g_autofree uint32_t *last_seen_from = array_new0(uint32_t, tile_count);
    GArray *borders = g_array_new(false, false, sizeof(Edge));
    for (uint32_t tile = 1; tile < tile_count; tile++) {
        for (size_t i = repeated.starts[tile]; i < repeated.starts[tile + 1]; i++) {
            const Edge border = {tile, repeated.arcs[i].to, 0};
            if (border.to < tile && last_seen_from[border.to] != tile)
                g_array_append_val(borders, border);
            last_seen_from[border.to] = tile;
        }
    }
    return borders;
}

/* Hops from a few far-flung tiles serve as coordinates, and k-d order over them fills the space. */
static uint32_t *order_tiles(const GArray *borders, size_t tile_count, size_t *span)
{
    g_auto(Adjacency) adjacency =
        adjacency_of((const void *)borders->data, borders->len, tile_count);
    g_auto(Matrix) coordinates = matrix_new(tile_count, PIVOTS);
    g_autofree uint32_t *queue = array_new(uint32_t, tile_count);
    g_autofree uint32_t *hops = array_new(uint32_t, tile_count);
    uint32_t pivots[PIVOTS] = {0};
    for (size_t pivot = 0; pivot < MIN(PIVOTS, tile_count); pivot++) {
        const size_t seeds = MAX(pivot, 1);
        memcpy(queue, pivots, seeds * sizeof *queue);
        const size_t found = adjacency_explore(&adjacency, tile_count, queue, seeds, hops);
        if (found == seeds)
            break;
        *span = MAX(*span, hops[queue[found - 1]]);
        pivots[pivot] = queue[0] = queue[found - 1];
        adjacency_explore(&adjacency, tile_count, queue, 1, hops);
        for (size_t tile = 0; tile < tile_count; tile++)
            matrix_row(coordinates, tile)[pivot] = (float)MIN(hops[tile], tile_count);
    }
    return kd_order(coordinates, 1);
}

/* Renumbers the nodes' tiles so that near numbers are near in the graph. Returns the span. */
static size_t renumber_tiles(const Graph *graph, uint32_t *tiles, size_t tile_count)
{
    g_autoptr(GArray) borders = find_borders(graph, tiles, tile_count);
    size_t span = 0;
    g_autofree uint32_t *order = order_tiles(borders, tile_count, &span);
    g_autofree uint32_t *numbers = array_new(uint32_t, tile_count);
    for (uint32_t i = 0; i < tile_count; i++)
        numbers[order[i]] = i;
    for (size_t node = 0; node < graph->node_count; node++)
        tiles[node] = numbers[tiles[node]];
    return span;
}

/* A few edges of each node show where it lies as well as all of them. The first of a run from one
 * node are kept, since lists of neighbours begin with the nearest. */
static Graph *outline_of(const Graph *graph)
{
    Graph *outline = graph_new(graph->node_count, graph->edge_count);
    for (size_t i = 0; i < graph->edge_count; i++) {
        if (i < OUTLINE_RUN || graph->edges[i - OUTLINE_RUN].from != graph->edges[i].from)
            outline->edges[outline->edge_count++] = graph->edges[i];
    }
    return outline;
}

Tiling *tiling_new(const Graph *graph, const Work *work, GError **error)
{
    const size_t node_count = graph->node_count;
    g_autofree uint32_t *tiles = array_new(uint32_t, node_count);
    g_autoptr(Graph) outline = outline_of(graph);
    const size_t size = graph->edge_count < MANY_EDGES * node_count ? SMALL_TILE : LARGE_TILE;
    const size_t tile_count = graph->clique_lengths || clusters_hold_most_edges(graph)
                                  ? tile_by_cluster(graph, tiles)
                                  : tile_by_growth(outline, size, work, tiles);
    if (!work_continues(work, error))
        return NULL;
    const size_t span = renumber_tiles(outline, tiles, tile_count);

    Tiling *tiling = g_new(Tiling, 1);
    *tiling = (Tiling){.tile_count = tile_count,
                       .starts = array_new0(uint32_t, tile_count + 2),
                       .nodes = array_new(uint32_t, node_count),
                       .places = array_new(uint32_t, node_count),
                       .tiles = array_new(uint32_t, node_count),
                       .span = span};
    for (size_t node = 0; node < node_count; node++)
        tiling->starts[tiles[node] + 2]++;
    for (size_t tile = 2; tile < tile_count + 2; tile++)
        tiling->starts[tile] += tiling->starts[tile - 1];
    for (uint32_t node = 0; node < node_count; node++) {
        const uint32_t place = tiling->places[node] = tiling->starts[tiles[node] + 1]++;
        tiling->nodes[place] = node;
        tiling->tiles[place] = tiles[node];
    }
    return tiling;
}
