#include "manifold/embedder.h"

#include "base/memory.h"
#include "manifold/placing.h"

#include <math.h>

enum { USUAL_NEIGHBOURS = 10, DIMS_STEP = 5 };

static const Embedder *const EMBEDDERS[] = {
    &EMBEDDER_ISOMAP, &EMBEDDER_PCA,  &EMBEDDER_LLE, &EMBEDDER_LTSA,       &EMBEDDER_LAPLACIAN,
    &EMBEDDER_TSNE,   &EMBEDDER_UMAP, &EMBEDDER_MDS, &EMBEDDER_KERNEL_PCA, &EMBEDDER_DIFFUSION,
};

const Embedder *embedder_at(size_t index)
{
    return index < G_N_ELEMENTS(EMBEDDERS) ? EMBEDDERS[index] : NULL;
}

const Choice *embedder_choice(size_t index)
{
    return embedder_at(index) ? &EMBEDDERS[index]->choice : NULL;
}

static SettingList embedder_settings(size_t index)
{
    return EMBEDDERS[index]->settings;
}

const Setting SETTING_EMBEDDER = {.name = "method",
                                  .kind = &KIND_CHOICE,
                                  .initial = "isomap",
                                  .section = "Embedding",
                                  .label = "Method",
                                  .help = "How to embed the points",
                                  .help_names_choices = true,
                                  .choice = embedder_choice,
                                  .settings_of = embedder_settings};

const Embedder *embedder_of(Settings settings)
{
    return embedder_at(settings_choice(settings, &SETTING_EMBEDDER));
}

bool embedder_reads(const Embedder *embedder, const Setting *setting)
{
    for (SettingList each = embedder->settings; each && *each; each++) {
        if (*each == setting)
            return true;
    }
    return false;
}

size_t embedder_dims_solved(const Embedder *embedder, size_t dims)
{
    if (embedder->gives_all_dims)
        return EMBEDDING_DIMS;
    return embedder->is_nested ? round_up(dims, DIMS_STEP) : dims;
}

size_t embedder_bytes(const Embedder *embedder, const EmbeddingOptions *options, size_t count,
                      size_t threads)
{
    return embedder->bytes(options, count, threads) +
           options->ready_made_edges * (sizeof(Edge) + 2 * sizeof(Arc));
}

Adjacency neighbourhoods_of(const EmbeddingInput *input, size_t join_count)
{
    const Graph *graph = input->graph;
    const size_t count = input->points.count;
    if (!input->neighbours)
        return adjacency_of(graph->edges, graph->edge_count, count);
    const Edge *first_join = join_count ? graph->edges + graph->edge_count - join_count : NULL;
    g_auto(Adjacency) joins = adjacency_of(first_join, join_count, count);
    const size_t listed = input->neighbours->listed;
    const Adjacency all = {.starts = array_new0(size_t, count + 1),
                           .arcs = array_new(Arc, count * listed + 2 * join_count)};
    for (size_t node = 0, end = 0; node < count; node++) {
        const Ranked *picks = input->neighbours->lists + node * listed;
        for (size_t i = 0; i < listed; i++)
            all.arcs[end++] = (Arc){ranked_index(picks[i]), sqrtf(ranked_value(picks[i]))};
        for (size_t i = joins.starts[node]; i < joins.starts[node + 1]; i++)
            all.arcs[end++] = joins.arcs[i];
        all.starts[node + 1] = end;
    }
    return all;
}

bool embedder_place(const Embedder *embedder, const EmbeddingInput *input,
                    const EmbeddingOptions *options, const Embedding *fitted,
                    const NewPoints *fresh, const Work *work, Embedding *placed, GError **error)
{
    PlacingJob job = {.input = input, .options = options, .fitted = fitted, .fresh = *fresh};
    g_auto(Adjacency) nearest = {0};
    work_begin(work, "placing");
    if (embedder_needs_graph(embedder) && !fresh->edges) {
        if (!placing_nearest_edges(input->metric, &input->points, &fresh->given.rounded,
                                   embedder->neighbour_count(options), work, &nearest, error))
            return false;
        job.fresh.edges = &nearest;
    }
    return embedder->place(&job, work, placed, error);
}

void embedding_options_note(EmbeddingOptions *options, const Setting *setting, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    /* A value outside the setting's range leaves it as it was. */
    settings_parse(&options->settings, setting, g_ascii_formatd(text, sizeof text, "%.6g", value),
                   NULL);
}

size_t embedder_pause(const Embedder *embedder, Settings settings)
{
    return embedder_reads(embedder, &SETTING_PAUSE) ? settings_count(settings, &SETTING_PAUSE) : 0;
}

/* The default, if the method does not read the setting. */
static size_t own_count(Settings settings, const Setting *setting)
{
    return settings_count(embedder_reads(embedder_of(settings), setting) ? settings : (Settings){0},
                          setting);
}

EmbeddingOptions embedding_options(Settings settings, size_t count)
{
    EmbeddingOptions options = {.neighbours = own_count(settings, &SETTING_K),
                                .dims = settings_count(settings, &SETTING_PICTURE_DIMS),
                                .landmarks = own_count(settings, &SETTING_LANDMARKS),
                                .seed = own_count(settings, &SETTING_SEED),
                                .settings = settings};
    const size_t usual = embedder_of(settings)->default_neighbours;
    if (options.neighbours == 0)
        options.neighbours = MIN(usual ? usual : USUAL_NEIGHBOURS, count - 1);
    return options;
}

size_t embedder_k_neighbours(const EmbeddingOptions *options)
{
    return options->neighbours;
}
