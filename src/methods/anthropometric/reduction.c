#include "methods/anthropometric/reduction.h"

#include "base/random.h"
#include "base/reading.h"
#include "manifold/dimension.h"

enum { DIMENSION_SAMPLES = 48 };

/* A new list. The seed belongs to the split, so a method that reads it reads the repeat. */
static SettingList list_settings(const Embedder *embedder)
{
    GPtrArray *list = g_ptr_array_new();
    for (SettingList each = SETTING_LIST(GRAPH_SETTINGS); embedder_needs_graph(embedder) && *each;
         each++)
        g_ptr_array_add(list, (void *)*each);
    for (SettingList each = embedder->settings; each && *each; each++)
        g_ptr_array_add(list, (void *)(*each == &SETTING_SEED ? &SETTING_REPEAT : *each));
    if (!embedder->invert)
        g_ptr_array_add(list, (void *)&SETTING_DISTANCE_METRIC);
    g_ptr_array_add(list, (void *)&SETTING_DIMS);
    g_ptr_array_add(list, NULL);
    return (SettingList)g_ptr_array_free(list, false);
}

static void *list_all_settings(G_GNUC_UNUSED void *nothing)
{
    SettingList *lists = g_new(SettingList, choice_count(embedder_choice));
    for (size_t i = 0; embedder_at(i); i++)
        lists[i] = list_settings(embedder_at(i));
    return (void *)lists;
}

static SettingList embedding_settings(size_t index)
{
    static GOnce once = G_ONCE_INIT;
    return ((const SettingList *)g_once(&once, list_all_settings, NULL))[index];
}

const Setting SETTING_EMBEDDING = {.name = "embedding",
                                   .kind = &KIND_CHOICE,
                                   .initial = "isomap",
                                   .choice = embedder_choice,
                                   .settings_of = embedding_settings};

const Embedder *embedder_in_hand(Settings settings)
{
    return embedder_at(settings_choice(settings, &SETTING_EMBEDDING));
}

size_t reduction_dims(Settings settings)
{
    const size_t dims = settings_count(settings, &SETTING_DIMS),
                 most = embedder_in_hand(settings)->most_dims;
    return most > 0 && settings_is_default(settings, &SETTING_DIMS) ? MIN(dims, most) : dims;
}

/* An inverse gives back the spectra themselves, so it goes by their own distances. */
DistanceKind metric_in_hand(Settings settings)
{
    return embedder_in_hand(settings)->invert ? DISTANCE_EUCLIDEAN : distance_kind_of(settings);
}

static EmbeddingOptions options_for(Settings settings, size_t training_subjects)
{
    const Embedder *embedder = embedder_in_hand(settings);
    EmbeddingOptions options = {.dims = embedder_dims_solved(embedder, reduction_dims(settings)),
                                .settings = settings,
                                .metric = metric_in_hand(settings)};
    if (embedder_needs_graph(embedder))
        options.neighbours = neighbour_count(settings, training_subjects);
    if (embedder_reads(embedder, &SETTING_LANDMARKS))
        options.landmarks = settings_count(settings, &SETTING_LANDMARKS);
    if (embedder_reads(embedder, &SETTING_SEED))
        options.seed = fold_seed(settings, STREAM_EMBEDDING);
    return options;
}

static bool takes_cliques(Settings settings, size_t training_subjects)
{
    return embedder_in_hand(settings)->takes_cliques &&
           fold_graph_has_cliques(settings, training_subjects);
}

static size_t fold_bytes(Settings settings, const Grid *grid, size_t training_subjects,
                         size_t threads)
{
    const Embedder *embedder = embedder_in_hand(settings);
    EmbeddingOptions options = options_for(settings, training_subjects);
    const size_t count = training_subjects * points_per_subject(grid);
    size_t clique_bytes = 0;
    if (takes_cliques(settings, training_subjects)) {
        options.ready_made_edges =
            count * criteria_degree(CRITERION_SPATIAL, training_subjects) / 2;
        clique_bytes = count * EAR_COUNT * training_subjects * sizeof(float);
    } else if (embedder_needs_graph(embedder)) {
        options.ready_made_edges = fold_graph_edges(settings, grid, training_subjects);
    }
    /* The cliques are rounded to 16 bits before the landmarks take their room. */
    return MAX(clique_bytes, clique_bytes / 2 + embedder_bytes(embedder, &options, count, threads));
}

Footprint reduction_footprint(Settings settings, const Workload *workload)
{
    const Cohort *cohort = workload->cohort;
    Footprint footprint = {.each_fold = fold_bytes(settings, &cohort->grid,
                                                   workload->training_count, workload->threads)};
    if (embedder_needs_graph(embedder_in_hand(settings)))
        footprint.kept = fold_graph_shared_bytes(settings, &cohort->grid, cohort->subjects->len);
    return footprint;
}

/* For the least that a fold can have: two training subjects. */
bool reduction_check(Settings settings, GError **error)
{
    const Embedder *embedder = embedder_in_hand(settings);
    const Grid grid = grid_full();
    EmbeddingOptions options = options_for(settings, 2);
    const size_t bins = sub_band_bins(settings).count;
    options.dims = reduction_dims(settings);
    if (embedder->invert && options.dims > bins)
        return fail(error, ERROR_USAGE,
                    "%s %s has %zu frequencies, so %s cannot give %zu dimensions; give a wider "
                    "band, or %s %zu",
                    NAMING("band"), settings_text(settings, &SETTING_SUB_BAND), bins,
                    embedder->choice.label, options.dims, NAMING("dims"), bins);
    return !embedder->check ||
           embedder->check(&options, 2 * points_per_subject(&grid), bins, error);
}

typedef struct Surveying {
    Points spectra;
    size_t rows_per_subject;
    GPtrArray *moments;
} Surveying;

static void survey_subject(void *context, size_t subject)
{
    const Surveying *job = context;
    moments_add_points(job->moments->pdata[subject], &job->spectra, subject * job->rows_per_subject,
                       (subject + 1) * job->rows_per_subject);
}

/* Each subject's own moments. A fold adds up those of its training subjects. */
static void *survey_subjects(const Call *call, size_t *bytes, GError **error)
{
    const Matrix *spectra_db = stage_get(call, &STAGE_SPECTRA, error);
    if (!spectra_db)
        return NULL;
    g_autoptr(GPtrArray) moments = g_ptr_array_new_with_free_func((GDestroyNotify)moments_free);
    Surveying job = {.spectra = points_of(*spectra_db),
                     .rows_per_subject =
                         points_per_subject(&cohort_of(call->engine, call->settings)->grid),
                     .moments = moments};
    while (moments->len < spectra_db->rows / job.rows_per_subject)
        g_ptr_array_add(moments, moments_new(spectra_db->cols));
    *bytes = moments->len * spectra_db->cols * spectra_db->cols * sizeof(double);
    return work_for(&call->work, moments->len, survey_subject, &job, error)
               ? g_steal_pointer(&moments)
               : NULL;
}

static const Stage STAGE_MOMENTS = {.phase = "pca",
                                    .reads = SETTING_LIST(POINTS_READ),
                                    .compute = survey_subjects,
                                    .free = (GDestroyNotify)g_ptr_array_unref,
                                    .coarsen = shared_between_folds};

static Moments *fold_moments(const Call *call, const FoldPoints *fold, GError **error)
{
    const GPtrArray *by_subject = stage_get(call, &STAGE_MOMENTS, error);
    if (!by_subject)
        return NULL;
    const size_t each = points_per_subject(fold->grid);
    Moments *moments = moments_new(fold->points.matrix.cols);
    for (size_t first = 0; first < fold->points.count; first += each)
        moments_add(moments, by_subject->pdata[points_row(&fold->points, first) / each]);
    return moments;
}

static void reduction_free(Reduction *reduction)
{
    embedding_clear(&reduction->embedding);
    g_free(reduction);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reduction, reduction_free)

/* What a fit is given, and what it owns of that. It must not be moved. */
typedef struct Fitting {
    EmbeddingInput input;
    EmbeddingOptions options;
    Graph *graph;
    GraphSize graph_size;
    Moments *moments;
} Fitting;

static void fitting_clear(Fitting *fitting)
{
    g_clear_pointer(&fitting->graph, graph_free);
    g_clear_pointer(&fitting->moments, moments_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fitting, fitting_clear)

static bool fitting_prepare(Fitting *fitting, const Call *call, const FoldPoints *fold,
                            GError **error)
{
    const Embedder *embedder = embedder_in_hand(call->settings);
    const size_t subjects = fold->split->training_count;
    const DistanceKind metric = metric_in_hand(call->settings);
    const Points points =
        metric == DISTANCE_EUCLIDEAN ? fold->points : metric_points(call, fold, error);
    if (points.count == 0 ||
        !stage_reserve(call, fold_bytes(call->settings, fold->grid, subjects, 1), error))
        return false;
    if (embedder_needs_graph(embedder)) {
        work_begin(&call->work, "graph");
        fitting->graph = takes_cliques(call->settings, subjects)
                             ? fold_graph_of_cliques(call, fold, &fitting->graph_size, error)
                             : fold_graph(call, fold, &fitting->graph_size, error);
        if (!fitting->graph)
            return false;
    }
    if (embedder->takes_moments && metric == DISTANCE_EUCLIDEAN) {
        work_begin(&call->work, "pca");
        fitting->moments = fold_moments(call, fold, error);
        if (!fitting->moments)
            return false;
    }
    fitting->options = options_for(call->settings, subjects);
    fitting->input = (EmbeddingInput){.points = points,
                                      .given = {.rounded = points},
                                      .metric = metric,
                                      .graph = fitting->graph,
                                      .owned_graph = &fitting->graph,
                                      .moments = fitting->moments};
    return true;
}

static void *reduce(const Call *call, size_t *bytes, GError **error)
{
    const FoldPoints *fold = stage_get(call, &STAGE_FOLD_POINTS, error);
    g_auto(Fitting) fitting = {0};
    g_autoptr(Reduction) reduction = g_new0(Reduction, 1);
    if (!fold || !fitting_prepare(&fitting, call, fold, error) ||
        !embedder_in_hand(call->settings)
             ->embed(&fitting.input, &fitting.options, &call->work, &reduction->embedding, error))
        return NULL;
    reduction->graph = fitting.graph_size;
    reduction->correlations = correlations_of(fold->grid, reduction->embedding.coordinates);
    *bytes = embedding_bytes(&reduction->embedding);
    return g_steal_pointer(&reduction);
}

bool reduction_place(const Call *call, const NewPoints *fresh, Embedding *placed, GError **error)
{
    const Reduction *reduction = stage_get(call, &STAGE_REDUCTION, error);
    const FoldPoints *fold = reduction ? stage_get(call, &STAGE_FOLD_POINTS, error) : NULL;
    g_auto(Fitting) fitting = {0};
    return fold && fitting_prepare(&fitting, call, fold, error) &&
           embedder_place(embedder_in_hand(call->settings), &fitting.input, &fitting.options,
                          &reduction->embedding, fresh, &call->work, placed, error);
}

Settings with_dims_solved(Settings settings)
{
    const size_t dims = embedder_dims_solved(embedder_in_hand(settings), reduction_dims(settings));
    return settings_with_number(settings, &SETTING_DIMS, (long long)dims);
}

const Stage STAGE_REDUCTION = {.phase = "embedding",
                               .reads = SETTING_LIST(REDUCTION_READS),
                               .compute = reduce,
                               .free = (GDestroyNotify)reduction_free,
                               .coarsen = with_dims_solved};

static void *report_reduction(const Call *call, size_t *bytes, GError **error)
{
    const Reduction *reduction = stage_get(call, &STAGE_REDUCTION, error);
    if (!reduction)
        return NULL;
    GArray *readings = readings_new();
    readings_add(readings, "dims", "", (double)reduction_dims(call->settings));
    for (Correlate with = 0; with < CORRELATE_COUNT; with++)
        readings_add_array(readings, CORRELATE_NAMES[with].key, reduction->correlations.r[with],
                           reduction_dims(call->settings));
    readings_add_array(readings, "residual_variance", reduction->embedding.residual_variance,
                       reduction->embedding.coordinates.cols);
    const Pca *pca = reduction->embedding.pca;
    double kept = 0;
    for (size_t dim = 0; pca && dim < pca->axes.vectors.rows; dim++) {
        kept += pca->axes.values[dim];
        readings_add(readings, "variance_kept", reading_place(dim),
                     kept / MAX(pca->total_variance, G_MINDOUBLE));
    }
    if (reduction->graph.components > 0) {
        readings_add(readings, "graph", "edges", (double)reduction->graph.edges);
        readings_add(readings, "graph", "near_edges", (double)reduction->graph.near_edges);
        readings_add(readings, "graph", "components", (double)reduction->graph.components);
    }
    *bytes = readings->len * sizeof(Reading);
    return readings;
}

const Stage STAGE_REDUCTION_REPORT = {.phase = "embedding",
                                      .reads = SETTING_LIST(REDUCTION_READS),
                                      .compute = report_reduction,
                                      .free = (GDestroyNotify)g_array_unref};

static void *estimate_dimension(const Call *call, size_t *bytes, GError **error)
{
    const FoldPoints *fold = stage_get(call, &STAGE_FOLD_POINTS, error);
    double dimension = 0;
    if (!fold || !dimension_estimate(&fold->points, DIMENSION_SAMPLES,
                                     random_stream(fold->split->seed, STREAM_DIMENSION),
                                     &call->work, &dimension, error))
        return NULL;
    GArray *readings = readings_new();
    readings_add(readings, "dimension_estimate", "", dimension);
    *bytes = sizeof(Reading);
    return readings;
}

const Stage STAGE_DIMENSION_REPORT = {.phase = "dimension",
                                      .reads = SETTING_LIST(POINTS_READ),
                                      .compute = estimate_dimension,
                                      .free = (GDestroyNotify)g_array_unref};
