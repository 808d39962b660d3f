#include "points/embedding_stages.h"

#include "base/memory.h"

static EmbeddingOptions options_for(const PointSet *set, Settings settings)
{
    EmbeddingOptions options = embedding_options(settings, set->points.rows);
    options.metric = set->metric;
    options.unit = set->scaled->scale;
    return options;
}

bool point_set_suits(const Call *call, const PointSet *set, Settings settings, GError **error)
{
    const EmbeddingOptions options = options_for(set, settings);
    return embedding_result_check(embedder_of(settings), set->points, &options,
                                  pool_thread_count(call->work.pool), error);
}

EmbeddingResult *embed_point_set(const Call *call, const PointSet *set, Settings settings,
                                 GError **error)
{
    const EmbeddingOptions options = options_for(set, settings);
    if (!point_set_suits(call, set, settings, error))
        return NULL;
    return embed_points(embedder_of(settings), set->points, set->remainders, &options, &call->work,
                        error);
}

Settings with_dims(Settings settings, size_t dims)
{
    return settings_with_number(settings, &SETTING_PICTURE_DIMS, (long long)dims);
}

static EmbeddingResult *resume(const Call *call, size_t pause, GError **error)
{
    const size_t frame = (pause - 1) / ITERATIONS_A_FRAME * ITERATIONS_A_FRAME;
    Call before = *call;
    before.settings =
        settings_with_number(call->settings, &SETTING_PAUSE, (long long)MAX(frame, 1));
    const EmbeddingResult *paused = stage_get(&before, &STAGE_EMBEDDING_RESULT, error);
    return paused ? embed_further(paused, pause, &call->work, error) : NULL;
}

static EmbeddingResult *start(const Call *call, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    if (!set)
        return NULL;
    const EmbeddingOptions options = options_for(set, call->settings);
    const size_t peak =
        embedding_result_bytes(embedder_of(call->settings), set->points, &options, 1);
    /* What is refused need not wait for its turn. */
    if (peak <= memory_available() && !stage_reserve(call, peak, error))
        return NULL;
    return embed_point_set(call, set, call->settings, error);
}

static void *embed(const Call *call, size_t *bytes, GError **error)
{
    const size_t pause = embedder_pause(embedder_of(call->settings), call->settings);
    EmbeddingResult *result = pause > 1 ? resume(call, pause, error) : start(call, error);
    if (result)
        *bytes = embedding_result_kept_bytes(result);
    return result;
}

const Stage STAGE_EMBEDDING_RESULT = {.phase = "embedding",
                                      .reads = SETTING_LIST(EMBEDDING_RESULT_SETTINGS),
                                      .compute = embed,
                                      .free = (GDestroyNotify)embedding_result_free};

Matrix embedding_result_coordinates(const EmbeddingResult *result)
{
    return matrix_cols(result->embedding.coordinates, 0, result->options.dims);
}

static void outline_free(Matrix *outline)
{
    matrix_clear(outline);
    g_free(outline);
}

static void *draw_outline(const Call *call, size_t *bytes, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    if (!set)
        return NULL;
    Matrix shown = set->points;
    g_autoptr(EmbeddingResult) pca = NULL;
    if (!outline_is_whole(set)) {
        const Settings settings =
            settings_with(call->settings, &SETTING_EMBEDDER, EMBEDDER_PCA.choice.name);
        pca = embed_point_set(call, set, with_dims(settings, MIN(OUTLINE_DIMS, shown.rows - 1)),
                              error);
        if (!pca)
            return NULL;
        shown = embedding_result_coordinates(pca);
    }
    const Matrix outline = matrix_copy(shown);
    *bytes = matrix_bytes(outline);
    return g_memdup2(&outline, sizeof outline);
}

const Stage STAGE_OUTLINE = {.phase = "points",
                             .reads = SETTING_LIST(POINT_SET_SETTINGS),
                             .compute = draw_outline,
                             .free = (GDestroyNotify)outline_free};
