/* Any embedding method on a fold's graph, with the way back by nearest neighbours. */
#include "methods/anthropometric/graph_reducer.h"

#include "methods/anthropometric/regression.h"

/* One solution serves this many values of d. */
enum { DIMS_STEP = 5 };

static EmbeddingOptions options_for(Settings settings, size_t training_subjects)
{
    return (EmbeddingOptions){.neighbours = neighbour_count(settings, training_subjects),
                              .dims = round_up(settings_count(settings, &SETTING_DIMS), DIMS_STEP)};
}

static size_t fold_bytes(const Method *method, Settings settings, const Grid *grid,
                         size_t training_subjects, size_t threads)
{
    const EmbeddingOptions options = options_for(settings, training_subjects);
    return fold_graph_edges(settings, grid, training_subjects) * (sizeof(Edge) + 2 * sizeof(Arc)) +
           method->embedder->bytes(&options, training_subjects * points_per_subject(grid), threads);
}

Footprint graph_reducer_footprint(Settings settings, const Workload *workload)
{
    const Cohort *cohort = workload->cohort;
    return (Footprint){.kept =
                           fold_graph_shared_bytes(settings, &cohort->grid, cohort->subjects->len),
                       .each_fold = fold_bytes(method_of(settings), settings, &cohort->grid,
                                               workload->training_count, workload->threads)};
}

static void *reduce(const Call *call, size_t *bytes, GError **error)
{
    const Method *method = method_of(call->settings);
    const FoldPoints *fold = stage_get(call, &STAGE_FOLD_POINTS, error);
    if (!fold)
        return NULL;
    const size_t subjects = fold->split->training_count;
    if (!stage_reserve(call, fold_bytes(method, call->settings, fold->grid, subjects, 1), error))
        return NULL;
    g_autoptr(Reduction) reduction = g_new0(Reduction, 1);
    g_autoptr(Graph) graph = fold_graph(call, fold, &reduction->graph, error);
    const EmbeddingInput input = {
        .points = fold->points, .given = {.rounded = fold->points}, .graph = graph};
    const EmbeddingOptions options = options_for(call->settings, subjects);
    if (!graph ||
        !method->embedder->embed(&input, &options, &call->work, &reduction->embedding, error))
        return NULL;
    return reduction_finish(g_steal_pointer(&reduction), fold, bytes);
}

/* The method brings the network's settings into the key, and only d matters here. */
static Settings without_network(Settings settings)
{
    const size_t dims = round_up(settings_count(settings, &SETTING_DIMS), DIMS_STEP);
    for (SettingList each = SETTING_LIST(NETWORK_SETTINGS); *each; each++)
        settings = settings_with(settings, *each, (*each)->initial);
    return settings_with_number(settings, &SETTING_DIMS, (long long)dims);
}

static const Stage STAGE_GRAPH_EMBEDDING = {.phase = "graph",
                                            .reads = SETTING_LIST(POINTS_READ, &SETTING_METHOD),
                                            .compute = reduce,
                                            .free = (GDestroyNotify)reduction_free,
                                            .coarsen = without_network};
const Reducer REDUCER_ON_GRAPH = {.stage = &STAGE_GRAPH_EMBEDDING,
                                  .invert = reduction_invert_by_neighbours};
