#include "hrtf/criteria.h"

#include "base/memory.h"
#include "manifold/graph/adjacency.h"
#include "manifold/kernels/kernels.h"

#include <math.h>
#include <stdlib.h>

/* Of the eight surrounding directions, the four that come later. The rest join to us. */
enum { LATER_STEPS = 4, INNER_DEGREE = 8 };
static const int AZIMUTH_STEPS[LATER_STEPS] = {0, 1, 1, 1},
                 ELEVATION_STEPS[LATER_STEPS] = {1, -1, 0, 1};

/* SIZE_MAX past the edge of the grid. */
INLINE size_t step_from(const Grid *grid, size_t direction, size_t step)
{
    g_assert(grid->elevation_count > 0);
    const size_t azimuth = direction / grid->elevation_count + (size_t)AZIMUTH_STEPS[step];
    const size_t elevation = direction % grid->elevation_count + (size_t)ELEVATION_STEPS[step];
    if (azimuth >= grid->azimuth_count || elevation >= grid->elevation_count)
        return SIZE_MAX;
    return azimuth * grid->elevation_count + elevation;
}

/* Ears are numbered 2 * subject + side. This maps a site to a direction, and also back. */
INLINE size_t seen_by_ear(const Grid *grid, size_t ear, size_t site)
{
    return ear % EAR_COUNT == EAR_LEFT ? site : grid_mirror(grid, site);
}

/* The pairs whose higher ear is below `ear`. */
INLINE size_t pairs_before(size_t ear)
{
    return ear * (ear - 1) / 2;
}

size_t criteria_full_degree(size_t subject_count)
{
    return criteria_degree(CRITERIA_ALL, subject_count);
}

size_t criteria_degree(unsigned criteria, size_t subject_count)
{
    return (criteria & CRITERION_SUBJECTS ? subject_count - 1 : 0) +
           (criteria & CRITERION_MIRROR ? subject_count : 0) +
           (criteria & CRITERION_SPATIAL ? INNER_DEGREE : 0);
}

bool criteria_connect(unsigned criteria)
{
    return (criteria & CRITERION_MIRROR) && (criteria & CRITERION_SPATIAL);
}

unsigned criterion_between(const Grid *grid, size_t row, size_t other_row)
{
    const size_t size = grid_size(grid), ear = row / size, other_ear = other_row / size;
    const size_t first = MIN(row, other_row) % size, second = MAX(row, other_row) % size;
    for (size_t step = 0; step < LATER_STEPS && ear == other_ear; step++) {
        if (step_from(grid, first, step) == second)
            return CRITERION_SPATIAL;
    }
    if (seen_by_ear(grid, ear, row % size) != seen_by_ear(grid, other_ear, other_row % size))
        return 0;
    return ear % EAR_COUNT == other_ear % EAR_COUNT ? CRITERION_SUBJECTS : CRITERION_MIRROR;
}

/* The pairs grow with the square of the subjects, and measuring them again takes little beside
 * searching them. */
static size_t pairs_kept(const Grid *grid, size_t subject_count)
{
    const size_t pairs = grid_size(grid) * pairs_before(EAR_COUNT * subject_count);
    return pairs <= EDGE_LENGTHS_MOST_PAIRS ? pairs : 0;
}

size_t edge_lengths_bytes(const Grid *grid, size_t subject_count)
{
    const size_t nodes = grid_size(grid) * EAR_COUNT * subject_count;
    return (pairs_kept(grid, subject_count) + nodes * LATER_STEPS) * sizeof(float);
}

void edge_lengths_free(EdgeLengths *lengths)
{
    g_free(lengths->within_sites);
    g_free(lengths->spatial);
    g_free(lengths);
}

typedef struct Measuring {
    const EdgeLengths *lengths;
    Matrix spectra_db;
} Measuring;

static void measure_sites(void *context, size_t first, size_t end)
{
    const Measuring *job = context;
    const Grid *grid = &job->lengths->grid;
    const GraphKernels *fastest = graph_kernels();
    const size_t ears = EAR_COUNT * job->lengths->subject_count, stride = job->spectra_db.stride;
    /* Copied, since rows a whole ear apart fall in few sets of the cache. */
    g_auto(Matrix) members = matrix_new_unset(ears, job->spectra_db.cols);
    g_autofree const float **rows = g_new(const float *, ears);
    for (size_t site = first; site < end; site++) {
        for (size_t ear = 0; ear < ears; ear++) {
            const Matrix own = matrix_rows(job->spectra_db, ear * grid_size(grid), grid_size(grid));
            const size_t direction = seen_by_ear(grid, ear, site);
            rows[ear] = memcpy(matrix_row(members, ear), matrix_row(own, direction),
                               stride * sizeof(float));
            /* The steps past the grid's edge get a length too, which nothing reads. */
            const float *later[LATER_STEPS];
            for (size_t step = 0; step < LATER_STEPS; step++) {
                const size_t next = step_from(grid, direction, step);
                later[step] = next == SIZE_MAX ? rows[ear] : matrix_row(own, next);
            }
            fastest->distances(rows[ear], later, LATER_STEPS, stride,
                               job->lengths->spatial +
                                   (ear * grid_size(grid) + direction) * LATER_STEPS);
            if (job->lengths->within_sites)
                fastest->distances(rows[ear], rows, ear, stride,
                                   job->lengths->within_sites + site * pairs_before(ears) +
                                       pairs_before(ear));
        }
    }
}

EdgeLengths *edge_lengths_measure(const Grid *grid, Matrix spectra_db, const Work *work,
                                  GError **error)
{
    const size_t ears = spectra_db.rows / grid_size(grid),
                 pairs = pairs_kept(grid, ears / EAR_COUNT);
    g_autoptr(EdgeLengths) lengths = g_new(EdgeLengths, 1);
    *lengths = (EdgeLengths){*grid, ears / EAR_COUNT, pairs > 0 ? array_new(float, pairs) : NULL,
                             array_new(float, (spectra_db.rows * LATER_STEPS))};
    Measuring job = {lengths, spectra_db};
    if (!work_for_ranges(work, grid_size(grid), 25, measure_sites, &job, error))
        return NULL;
    return g_steal_pointer(&lengths);
}

static void add_spatial_edges(Graph *graph, const EdgeLengths *lengths, const Points *points)
{
    const size_t size = grid_size(&lengths->grid);
    for (size_t direction = 0; direction < size; direction++) {
        for (size_t step = 0; step < LATER_STEPS; step++) {
            const size_t next = step_from(&lengths->grid, direction, step);
            for (size_t first = 0; first < points->count && next != SIZE_MAX; first += size) {
                const size_t row = points_row(points, first) + direction;
                graph_add(graph, first + direction, first + next,
                          sqrtf(lengths->spatial[row * LATER_STEPS + step]));
            }
        }
    }
}

/* Sets the lower triangle of `squared`, [ear][ear], for the ears of `points` at one site. */
static void measure_site(const Points *points, const Grid *grid, size_t site, float *squared)
{
    const size_t size = grid_size(grid), ears = points->count / size,
                 stride = points->matrix.stride;
    g_auto(Matrix) members = matrix_new_unset(ears, points->matrix.cols);
    g_autofree const float **rows = g_new(const float *, ears);
    for (size_t ear = 0; ear < ears; ear++) {
        rows[ear] = memcpy(matrix_row(members, ear),
                           points_at(points, ear * size + seen_by_ear(grid, ear, site)),
                           stride * sizeof(float));
        graph_kernels()->distances(rows[ear], rows, ear, stride, squared + ear * ears);
    }
}

/* The same from the measured lengths, if they have it. */
static void site_squares(const EdgeLengths *lengths, const Points *points, size_t site,
                         float *squared)
{
    if (!lengths->within_sites) {
        measure_site(points, &lengths->grid, site, squared);
        return;
    }
    const size_t size = grid_size(&lengths->grid), ears = points->count / size;
    const float *pairs =
        lengths->within_sites + site * pairs_before(EAR_COUNT * lengths->subject_count);
    g_autofree size_t *cohort_ears = g_new(size_t, ears);
    for (size_t ear = 0; ear < ears; ear++) {
        cohort_ears[ear] = points_row(points, ear * size) / size;
        for (size_t other = 0; other < ear; other++)
            squared[ear * ears + other] =
                pairs[pairs_before(cohort_ears[ear]) + cohort_ears[other]];
    }
}

static void add_site_edges(Graph *graph, const EdgeLengths *lengths, unsigned criteria,
                           const Points *points)
{
    const Grid *grid = &lengths->grid;
    const size_t size = grid_size(grid), ears = points->count / size;
    g_autofree uint32_t *nodes = g_new(uint32_t, ears);
    g_autofree float *squared = g_new(float, (ears * ears));
    Edge *edge = graph->edges + graph->edge_count;
    for (size_t site = 0; site < size; site++) {
        site_squares(lengths, points, site, squared);
        for (size_t ear = 0; ear < ears; ear++) {
            const uint32_t node = nodes[ear] =
                (uint32_t)(ear * size + seen_by_ear(grid, ear, site));
            for (size_t other = 0; other < ear; other++) {
                *edge = (Edge){node, nodes[other], sqrtf(squared[ear * ears + other])};
                edge +=
                    (criteria & ((ear ^ other) & 1 ? CRITERION_MIRROR : CRITERION_SUBJECTS)) != 0;
            }
        }
    }
    graph->edge_count = (size_t)(edge - graph->edges);
}

/* Without the mirror criterion, a site's left and right ears are far apart in the graph. */
static void mark_sites(Graph *graph, const Grid *grid, unsigned criteria)
{
    graph->clusters = array_new(uint32_t, graph->node_count);
    for (size_t node = 0, ear = 0; node < graph->node_count; ear++) {
        for (size_t direction = 0; direction < grid_size(grid); direction++)
            graph->clusters[node++] =
                (uint32_t)(EAR_COUNT * seen_by_ear(grid, ear, direction) +
                           (criteria & CRITERION_MIRROR ? 0 : ear % EAR_COUNT));
    }
}

static size_t degree_among(const EdgeLengths *lengths, unsigned criteria, const Points *points)
{
    return criteria_degree(criteria, points->count / grid_size(&lengths->grid) / EAR_COUNT);
}

/* With room for `spare` more edges. */
static Graph *graph_with_room(const EdgeLengths *lengths, unsigned criteria, const Points *points,
                              size_t spare)
{
    Graph *graph = graph_new(points->count,
                             points->count * degree_among(lengths, criteria, points) / 2 + spare);
    graph->is_metric = true;
    if (criteria & CRITERION_SPATIAL)
        add_spatial_edges(graph, lengths, points);
    if (criteria & (CRITERION_SUBJECTS | CRITERION_MIRROR))
        add_site_edges(graph, lengths, criteria, points);
    mark_sites(graph, &lengths->grid, criteria);
    return graph;
}

Graph *criteria_graph(const EdgeLengths *lengths, unsigned criteria, const Points *points)
{
    return graph_with_room(lengths, criteria, points, 0);
}

typedef struct Sites {
    const EdgeLengths *lengths;
    Points points;
} Sites;

/* The first node is of a left ear, so its direction is the site. */
KERNEL static void site_lengths(const void *context, const uint32_t *nodes, size_t ears, float *out)
{
    const Sites *sites = context;
    site_squares(sites->lengths, &sites->points, nodes[0], out);
    for (size_t ear = 0; ear < ears; ear++) {
        for (size_t other = 0; other < ear; other++)
            out[other * ears + ear] = out[ear * ears + other] = sqrtf(out[ear * ears + other]);
        out[ear * ears + ear] = INFINITY;
    }
}

Graph *criteria_graph_of_cliques(const EdgeLengths *lengths, const Points *points)
{
    Graph *graph = graph_new(points->count, points->count * LATER_STEPS);
    graph->is_metric = true;
    add_spatial_edges(graph, lengths, points);
    mark_sites(graph, &lengths->grid, CRITERIA_ALL);
    graph->clique_lengths = site_lengths;
    graph->clique_context = g_memdup2(&(Sites){lengths, *points}, sizeof(Sites));
    return graph;
}

typedef struct Picking {
    Adjacency adjacency;
    size_t node_count, count;
    Ranked *picks;
} Picking;

static void pick_edges(void *context, size_t first, size_t end)
{
    const Picking *job = context;
    g_autofree Ranked *chosen = array_new(Ranked, job->node_count);
    for (size_t node = first; node < end; node++) {
        size_t count = 0;
        for (size_t i = job->adjacency.starts[node]; i < job->adjacency.starts[node + 1]; i++) {
            const Arc arc = job->adjacency.arcs[i];
            chosen[count++] = ranked(arc.length * arc.length, arc.to);
        }
        if (count > job->count)
            rank_select(chosen, count, job->count - 1);
        while (count < job->count)
            chosen[count++] = ranked(INFINITY, node);
        memcpy(job->picks + node * job->count, chosen, job->count * sizeof *chosen);
    }
}

static Graph *keep_shortest_edges(const EdgeLengths *lengths, unsigned criteria,
                                  const Points *points, size_t count, const Work *work,
                                  GError **error)
{
    g_autoptr(Graph) graph = criteria_graph(lengths, criteria, points);
    if (!work_continues(work, error))
        return NULL;
    g_auto(Adjacency) adjacency = adjacency_of(graph->edges, graph->edge_count, points->count);
    g_autofree Ranked *picks = array_new(Ranked, points->count * count);
    Picking job = {
        .adjacency = adjacency, .node_count = points->count, .count = count, .picks = picks};
    graph->edge_count = 0;
    if (!work_for_ranges(work, points->count, 4096, pick_edges, &job, error) ||
        !graph_add_picks(graph, picks, count, work, error))
        return NULL;
    return g_steal_pointer(&graph);
}

/* Turns each node's `count` nearest into its `wanted` nearest that no criterion joins it to. */
static void drop_joined(const Graph *graph, const Grid *grid, unsigned criteria, Ranked *nearest,
                        size_t count, size_t wanted)
{
    const size_t size = grid_size(grid);
    Ranked *kept = nearest;
    for (size_t node = 0; node < graph->node_count; node++) {
        const size_t ear_start = node - node % size;
        for (const Ranked *next = nearest + node * count; kept < nearest + (node + 1) * wanted;
             next++) {
            const size_t other = ranked_index(*next);
            const bool may_be_joined =
                other - ear_start < size || graph->clusters[other] == graph->clusters[node];
            *kept = *next;
            kept += !may_be_joined || !(criteria & criterion_between(grid, node, other));
        }
    }
}

static Graph *add_nearest(const EdgeLengths *lengths, unsigned criteria,
                          const Neighbours *neighbours, const Points *points, size_t count,
                          const Work *work, GError **error)
{
    g_autofree Ranked *nearest = neighbours_within(neighbours, points, count, work, error);
    if (!nearest)
        return NULL;
    const size_t wanted = criteria ? count - degree_among(lengths, criteria, points) : count;
    g_autoptr(Graph) graph =
        criteria ? graph_with_room(lengths, criteria, points, points->count * wanted)
                 : graph_new(points->count, points->count * wanted);
    graph->is_metric = true;
    if (criteria)
        drop_joined(graph, &lengths->grid, criteria, nearest, count, wanted);
    const size_t joined = graph->edge_count;
    if (!graph_add_picks(graph, nearest, wanted, work, error))
        return NULL;
    graph->near_edge_count = graph->edge_count - joined;
    return g_steal_pointer(&graph);
}

Graph *criteria_graph_of_nearest(const EdgeLengths *lengths, unsigned criteria,
                                 const Neighbours *neighbours, const Points *points, size_t count,
                                 const Work *work, GError **error)
{
    const size_t degree = criteria ? degree_among(lengths, criteria, points) : 0;
    if (count > degree)
        return add_nearest(lengths, criteria, neighbours, points, count, work, error);
    if (count < degree)
        return keep_shortest_edges(lengths, criteria, points, count, work, error);
    return criteria_graph(lengths, criteria, points);
}
