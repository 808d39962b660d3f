/* Whether some options suit some points, and what became of those that did not quite. */
#include "base/memory.h"
#include "manifold/embedding_result.h"

enum { MANY_LANDMARKS = 4096, FEW_LANDMARKS = 16 };

size_t embedding_result_bytes(const Embedder *embedder, Matrix points,
                              const EmbeddingOptions *options, size_t threads)
{
    const size_t own = embedder->bytes(options, points.rows, threads);
    if (!embedder_needs_graph(embedder))
        return own;
    const size_t picks = points.rows * MIN(embedder->neighbour_count(options), points.rows);
    return own + matrix_bytes(points) + picks * (sizeof(Ranked) + sizeof(Edge));
}

static bool check_memory(const Embedder *embedder, Matrix points, const EmbeddingOptions *options,
                         size_t threads, GError **error)
{
    const size_t available = memory_available();
    EmbeddingOptions fewer = *options;
    fewer.landmarks = MIN(MANY_LANDMARKS, points.rows / 2);
    while (fewer.landmarks >= FEW_LANDMARKS &&
           embedding_result_bytes(embedder, points, &fewer, threads) > available)
        fewer.landmarks /= 2;
    g_autofree char *what =
        g_strdup_printf("%s of %zu points", embedder->choice.label, points.rows);
    g_autofree char *remedy =
        fewer.landmarks >= FEW_LANDMARKS
            ? g_strdup_printf(NAMING("landmarks") " %zu would fit", fewer.landmarks)
            : g_strdup_printf("try a lower " NAMING("%s") " or fewer points",
                              embedder_needs_graph(embedder) ? embedder->settings[0]->name
                                                             : SETTING_PICTURE_DIMS.name);
    return memory_require(embedding_result_bytes(embedder, points, options, threads), what, remedy,
                          error);
}

bool embedding_result_check(const Embedder *embedder, Matrix points,
                            const EmbeddingOptions *options, size_t threads, GError **error)
{
    if (options->metric == DISTANCE_PRECOMPUTED
            ? !distance_check_table(points, error)
            : !distance_check_rows(options->metric, points, error))
        return false;
    if (embedder_reads(embedder, &SETTING_K) && options->neighbours >= points.rows)
        return fail(error, ERROR_USAGE, NAMING("k") " cannot be %zu with %zu points; give fewer",
                    options->neighbours, points.rows);
    /* Even two points may be drawn in a plane. */
    if (options->dims > MAX(points.rows - 1, 2))
        return fail(error, ERROR_USAGE,
                    NAMING("dims") " cannot be %zu: %zu points span at most %zu dimensions",
                    options->dims, points.rows, points.rows - 1);
    if (embedder->check && !embedder->check(options, points.rows, points.cols, error))
        return false;
    return check_memory(embedder, points, options, threads, error);
}

GPtrArray *embedding_result_adjustments(const EmbeddingResult *result)
{
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    for (SettingList each = result->embedder->settings; each && *each; each++) {
        const Setting *setting = *each;
        const char *asked = settings_text(result->asked, setting),
                   *used = settings_text(result->options.settings, setting);
        /* A default that is a word, or only an upper limit, promised no number. */
        const bool is_open = settings_is_default(result->asked, setting) && setting->zero_word;
        if (!is_open && !g_str_equal(asked, used))
            g_ptr_array_add(
                remarks,
                g_strdup_printf(NAMING("%s") " %s is too large for these points; %s was used",
                                setting->name, asked, used));
    }
    return remarks;
}
