/* Isomap as an embedding (Tenenbaum et al. 2000): isomap.h where single precision will do, and
 * double_isomap.h where some links dwarf the rest. */
#include "manifold/double_isomap.h"
#include "manifold/embedder.h"
#include "manifold/isomap.h"

static bool check(const EmbeddingOptions *options, G_GNUC_UNUSED size_t count,
                  G_GNUC_UNUSED size_t columns, GError **error)
{
    return options->landmarks == ISOMAP_ALL_LANDMARKS || options->landmarks > options->dims ||
           fail(error, ERROR_USAGE,
                NAMING("landmarks") " %zu cannot span %zu dimensions; give more than %s",
                options->landmarks, options->dims, NAMING("dims"));
}

static size_t bytes(const EmbeddingOptions *options, size_t count, size_t threads)
{
    return isomap_bytes(count, count * options->neighbours, options->landmarks, threads);
}

static bool embed(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                  Embedding *embedding, GError **error)
{
    if (double_isomap_is_needed(input))
        return double_isomap(input, options, work, embedding, error);
    g_autoptr(Geodesics) geodesics = geodesics_new(input->graph, work, error);
    return geodesics &&
           isomap_embed(geodesics, options->landmarks, options->seed, work, embedding, error);
}

const Embedder EMBEDDER_ISOMAP = {
    .choice = {"isomap", "Isomap", "Keeps the distances along the graph, far and near"},
    .settings = SETTING_LIST(&SETTING_K, &SETTING_LANDMARKS, &SETTING_SEED),
    .is_nested = true,
    .keeps_units = true,
    .check = check,
    .neighbour_count = embedder_k_neighbours,
    .bytes = bytes,
    .embed = embed,
};
