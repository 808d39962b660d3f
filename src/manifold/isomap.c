/* Isomap (Tenenbaum, de Silva and Langford 2000): classical scaling of the shortest paths in a
 * graph. Where some edges dwarf the rest, double_isomap.h does it instead. */
#include "manifold/isomap.h"

#include "base/memory.h"
#include "manifold/double_isomap.h"
#include "manifold/patch.h"

#include <math.h>

static void measure_geodesics(const void *context, const uint32_t *origins, size_t origin_count,
                              G_GNUC_UNUSED size_t wanted, const Work *work, void *distances)
{
    geodesics_search(context, origins, origin_count, work, distances);
}

bool isomap_embed(const Geodesics *geodesics, size_t landmarks, uint64_t seed, const Work *work,
                  Embedding *embedding, GError **error)
{
    const DistanceSource source = {.phase = "geodesics",
                                   .count = geodesics->node_count,
                                   .unit = geodesics->unit,
                                   .measure = measure_geodesics,
                                   .context = geodesics};
    if (!scaling_fit(&source, landmarks, EMBEDDING_DIMS, seed, work, embedding, error))
        return false;
    const uint32_t *nodes = geodesics->tiling->nodes;
    g_auto(Matrix) by_place = matrix_steal(&embedding->coordinates);
    embedding->coordinates = matrix_new_unset(source.count, EMBEDDING_DIMS);
    for (size_t place = 0; place < source.count; place++)
        memcpy(matrix_row(embedding->coordinates, nodes[place]), matrix_row(by_place, place),
               by_place.stride * sizeof(float));
    for (size_t i = 0; i < embedding->landmark_count; i++)
        embedding->landmarks[i] = nodes[embedding->landmarks[i]];
    return true;
}

static bool check(const EmbeddingOptions *options, G_GNUC_UNUSED size_t count,
                  G_GNUC_UNUSED size_t columns, GError **error)
{
    return options->landmarks == SCALING_ALL_LANDMARKS || options->landmarks > options->dims ||
           fail(error, ERROR_USAGE,
                NAMING("landmarks") " %zu cannot span %zu dimensions; give more than %s",
                options->landmarks, options->dims, NAMING("dims"));
}

static size_t bytes(const EmbeddingOptions *options, size_t count, size_t threads)
{
    const size_t graph_bytes = options->ready_made_edges
                                   ? options->ready_made_edges * sizeof(Edge)
                                   : count * options->neighbours * 2 * (sizeof(Edge) + sizeof(Arc));
    return scaling_bytes(count, options->landmarks, threads) + graph_bytes;
}

static void settle(const EmbeddingInput *input, EmbeddingOptions *options)
{
    const size_t count = input->points.count;
    const size_t asked = options->landmarks == SCALING_ALL_LANDMARKS ? count : options->landmarks;
    const size_t most =
        double_isomap_is_needed(input) ? MIN(count, DOUBLE_ISOMAP_MAX_LANDMARKS) : count;
    if (asked > most) {
        options->landmarks = most;
        embedding_options_note(options, &SETTING_LANDMARKS, (double)most);
    }
}

static bool embed(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                  Embedding *embedding, GError **error)
{
    if (double_isomap_is_needed(input))
        return double_isomap(input, options, work, embedding, error);
    g_autoptr(Geodesics) geodesics = geodesics_new(input->graph, work, error);
    if (input->owned_graph)
        g_clear_pointer(input->owned_graph, graph_free);
    return geodesics &&
           isomap_embed(geodesics, options->landmarks, options->seed, work, embedding, error);
}

typedef struct Newcomers {
    const PlacingJob *job;
    const Geodesics *geodesics;
} Newcomers;

/* Shortens one point's paths by those through an edge. */
KERNEL static void follow_edge(const Geodesics *geodesics, const void *reached, Arc edge,
                               float *paths)
{
    const size_t first = geodesics->tiling->places[edge.to] * SOURCE_LANES;
    const Geodesics own = *geodesics; /* so that writing a path cannot change its unit */
#pragma omp simd
    for (size_t lane = 0; lane < SOURCE_LANES; lane++) {
        const float length = edge.length + geodesics_length(&own, reached, first + lane);
        paths[lane] = MIN(paths[lane], length);
    }
}

static void measure_to_new(const void *context, const uint32_t *origins, size_t origin_count,
                           size_t wanted, const Work *work, void *distances)
{
    const Newcomers *newcomers = context;
    const Geodesics *geodesics = newcomers->geodesics;
    const PlacingJob *job = newcomers->job;
    uint32_t places[SOURCE_LANES];
    for (size_t i = 0; i < origin_count; i++)
        places[i] = geodesics->tiling->places[origins[i]];
    g_autofree void *reached = memory_allocate(geodesics->node_count * SOURCE_LANES,
                                               geodesics_length_bytes(geodesics), false);
    geodesics_search(geodesics, places, origin_count, work, reached);
    const size_t count = job->fresh.given.rounded.count, *starts = job->fresh.edges->starts;
    for (size_t point = 0; point < wanted && !work_is_cancelled(work); point++) {
        float *paths = (float *)distances + point * SOURCE_LANES;
        for (size_t lane = 0; lane < SOURCE_LANES; lane++)
            paths[lane] = INFINITY;
        if (point >= count) {
            const Arc own = {(uint32_t)scaling_anchor(job->fitted, point - count), 0};
            follow_edge(geodesics, reached, own, paths);
            continue;
        }
        for (size_t arc = starts[point]; arc < starts[point + 1]; arc++)
            follow_edge(geodesics, reached, job->fresh.edges->arcs[arc], paths);
    }
}

/* The paths are searched again: keeping them would double the memory of every fit. */
static bool place(const PlacingJob *job, const Work *work, Embedding *placed, GError **error)
{
    /* Beside far points, triangulation would lose the digits that tell the others apart. */
    if (job->fitted->remainders.data)
        return patch_place(job, work, placed, error);
    g_autoptr(Geodesics) geodesics = geodesics_new(job->input->graph, work, error);
    const DistanceSource source = {.count = job->fresh.given.rounded.count +
                                            scaling_anchor_count(job->fitted),
                                   .measure = measure_to_new,
                                   .context = &(Newcomers){job, geodesics}};
    return geodesics && scaling_place(job->fitted, &source, work, placed, error);
}

const Embedder EMBEDDER_ISOMAP = {
    .choice = {"isomap", "Isomap", "Keeps the distances along the graph, far and near"},
    .settings = SETTING_LIST(&SETTING_K, &SETTING_LANDMARKS, &SETTING_SEED),
    .is_nested = true,
    .gives_all_dims = true,
    .keeps_units = true,
    .takes_cliques = true,
    .check = check,
    .neighbour_count = embedder_k_neighbours,
    .bytes = bytes,
    .settle = settle,
    .embed = embed,
    .place = place,
};
