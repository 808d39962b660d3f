#include "points/isomap_steps.h"

#include "base/memory.h"
#include "base/random.h"
#include "manifold/graph/route.h"
#include "points/embedding_stages.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>

#define STEPS_READ SETTING_LIST(POINT_SET_SETTINGS, &SETTING_K, &SETTING_LANDMARKS)

static void steps_free(IsomapSteps *steps)
{
    embedding_result_free(steps->isomap);
    g_free(steps->order);
    g_array_unref(steps->route);
    g_free(steps);
}

bool is_short_circuit(const PointSet *set, Edge edge)
{
    /* The margin allows for noise. */
    return set->toy && set->toy->has_ends &&
           fabsf(set->along[edge.from] - set->along[edge.to]) > 2 * edge.length + 10;
}

static uint32_t *rows_in_order(const PointSet *set, Matrix coordinates)
{
    g_autofree Ranked *places = array_new(Ranked, coordinates.rows);
    for (size_t row = 0; row < coordinates.rows; row++)
        places[row] = ranked(set->toy ? set->along[row] : matrix_row(coordinates, row)[0], row);
    rank_sort(places, coordinates.rows);
    uint32_t *order = array_new(uint32_t, coordinates.rows);
    for (size_t i = 0; i < coordinates.rows; i++)
        order[i] = ranked_index(places[i]);
    return order;
}

static void find_route(const PointSet *set, IsomapSteps *steps)
{
    const Graph *graph = steps->isomap->graph;
    const bool is_loop = set->toy && set->toy->is_loop;
    const uint32_t start = steps->order[0],
                   end = steps->order[is_loop ? graph->node_count / 2 : graph->node_count - 1];
    g_auto(Adjacency) adjacency = adjacency_of(graph->edges, graph->edge_count, graph->node_count);
    g_autoptr(Routes) routes = routes_from(&adjacency, graph->node_count, start);
    steps->route = routes_trace(routes, end);
    steps->geodesic = set->unit * routes->lengths[end];
    steps->straight = set->unit * distance_of_pair(set->metric, &set->measured, start, end);
}

static void find_shares(Matrix coordinates, double *shares)
{
    double total = G_MINDOUBLE;
    for (size_t dim = 0; dim < coordinates.cols; dim++) {
        shares[dim] =
            gsl_stats_float_tss(coordinates.data + dim, coordinates.stride, coordinates.rows);
        total += shares[dim];
    }
    for (size_t dim = 0; dim < coordinates.cols; dim++)
        shares[dim] /= total;
}

static void *take_steps(const Call *call, size_t *bytes, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    Settings settings =
        settings_with(call->settings, &SETTING_EMBEDDER, EMBEDDER_ISOMAP.choice.name);
    settings = settings_with(settings, &SETTING_PICTURE_DIMS, "2");
    IsomapSteps steps = {.isomap = set ? embed_point_set(call, set, settings, error) : NULL};
    if (!steps.isomap)
        return NULL;
    const Graph *graph = steps.isomap->graph;
    for (size_t i = 0; i < graph->edge_count; i++)
        steps.short_circuits += is_short_circuit(set, graph->edges[i]);
    steps.order = rows_in_order(set, steps.isomap->embedding.coordinates);
    find_route(set, &steps);
    find_shares(steps.isomap->embedding.coordinates, steps.shares);
    *bytes = embedding_result_kept_bytes(steps.isomap);
    return g_memdup2(&steps, sizeof steps);
}

const Stage STAGE_ISOMAP_STEPS = {.phase = "graph",
                                  .reads = STEPS_READ,
                                  .compute = take_steps,
                                  .free = (GDestroyNotify)steps_free};

typedef struct Sampling {
    const IsomapSteps *steps;
    const Adjacency *adjacency;
    GeodesicSample *sample;
} Sampling;

static uint32_t source_row(const IsomapSteps *steps, size_t source)
{
    return steps->order[source * (steps->isomap->rows - 1) / (GEODESIC_SOURCES - 1)];
}

static void sample_from(void *context, size_t source)
{
    const Sampling *job = context;
    const size_t rows = job->steps->isomap->rows;
    g_autoptr(Routes) routes = routes_from(job->adjacency, rows, source_row(job->steps, source));
    for (size_t other = 0; other < GEODESIC_SOURCES; other++)
        matrix_row(job->sample->table, source)[other] =
            routes->lengths[source_row(job->steps, other)];
    g_autoptr(gsl_rng) random = random_new(source);
    for (size_t i = source; i < GEODESIC_PAIRS; i += GEODESIC_SOURCES) {
        const uint32_t to = (uint32_t)gsl_rng_uniform_int(random, rows);
        job->sample->pairs[i] = (PairDistance){routes->source, to, routes->lengths[to]};
    }
}

static void sample_free(GeodesicSample *sample)
{
    matrix_clear(&sample->table);
    g_free(sample);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GeodesicSample, sample_free)

static void *sample_geodesics(const Call *call, size_t *bytes, GError **error)
{
    const IsomapSteps *steps = stage_get(call, &STAGE_ISOMAP_STEPS, error);
    if (!steps)
        return NULL;
    const Graph *graph = steps->isomap->graph;
    g_auto(Adjacency) adjacency = adjacency_of(graph->edges, graph->edge_count, graph->node_count);
    g_autoptr(GeodesicSample) sample = g_new(GeodesicSample, 1);
    sample->table = matrix_new(GEODESIC_SOURCES, GEODESIC_SOURCES);
    *bytes = sizeof *sample;
    Sampling job = {steps, &adjacency, sample};
    return work_for(&call->work, GEODESIC_SOURCES, sample_from, &job, error)
               ? g_steal_pointer(&sample)
               : NULL;
}

const Stage STAGE_GEODESIC_SAMPLE = {.phase = "geodesics",
                                     .reads = STEPS_READ,
                                     .compute = sample_geodesics,
                                     .free = (GDestroyNotify)sample_free};
