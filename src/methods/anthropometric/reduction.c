#include "methods/anthropometric/reduction.h"

#include "base/reading.h"
#include "manifold/dimension.h"
#include "manifold/isomap.h"
#include "manifold/reconstruct.h"

enum { DIMENSION_SAMPLES = 48 };

void reduction_free(Reduction *reduction)
{
    embedding_clear(&reduction->embedding);
    g_clear_pointer(&reduction->pca, pca_free);
    g_free(reduction);
}

Reduction *reduction_finish(Reduction *reduction, const FoldPoints *fold, size_t *bytes)
{
    reduction->correlations = correlations_of(fold->grid, reduction->embedding.coordinates);
    *bytes = matrix_bytes(reduction->embedding.coordinates);
    return reduction;
}

static size_t fold_isomap_bytes(Settings settings, const Grid *grid, size_t training_subjects,
                                size_t threads)
{
    return isomap_bytes(training_subjects * points_per_subject(grid),
                        fold_graph_edges(settings, grid, training_subjects),
                        settings_count(settings, &SETTING_LANDMARKS), threads);
}

Footprint isomap_footprint(Settings settings, const Workload *workload)
{
    const Cohort *cohort = workload->cohort;
    return (Footprint){.kept =
                           fold_graph_shared_bytes(settings, &cohort->grid, cohort->subjects->len),
                       .each_fold = fold_isomap_bytes(settings, &cohort->grid,
                                                      workload->training_count, workload->threads)};
}

/* The graph goes as soon as it is laid out, to spare memory. */
static Geodesics *prepare_geodesics(const Call *call, const FoldPoints *fold, GraphSize *size,
                                    GError **error)
{
    g_autoptr(Graph) graph = fold_graph(call, fold, size, error);
    return graph ? geodesics_new(graph, &call->work, error) : NULL;
}

static void *reduce_by_isomap(const Call *call, size_t *bytes, GError **error)
{
    const FoldPoints *fold = stage_get(call, &STAGE_FOLD_POINTS, error);
    if (!fold ||
        !stage_reserve(
            call, fold_isomap_bytes(call->settings, fold->grid, fold->split->training_count, 1),
            error))
        return NULL;
    g_autoptr(Reduction) reduction = g_new0(Reduction, 1);
    g_autoptr(Geodesics) geodesics = prepare_geodesics(call, fold, &reduction->graph, error);
    if (!geodesics || !isomap_embed(geodesics, settings_count(call->settings, &SETTING_LANDMARKS),
                                    fold_seed(fold->split, STREAM_LANDMARKS), &call->work,
                                    &reduction->embedding, error))
        return NULL;
    return reduction_finish(g_steal_pointer(&reduction), fold, bytes);
}

bool reduction_invert_by_neighbours(const Call *call, const Reduction *reduction,
                                    Matrix coordinates, Matrix spectra_db, GError **error)
{
    const FoldPoints *fold = stage_get(call, &STAGE_FOLD_POINTS, error);
    return fold && reconstruct(&fold->points, reduction->embedding.coordinates, coordinates,
                               neighbour_count(call->settings, fold->split->training_count),
                               &call->work, spectra_db, error);
}

static const Stage STAGE_ISOMAP = {.phase = "graph",
                                   .reads = SETTING_LIST(POINTS_READ, ISOMAP_SETTINGS),
                                   .compute = reduce_by_isomap,
                                   .free = (GDestroyNotify)reduction_free};
const Reducer REDUCER_ISOMAP = {.stage = &STAGE_ISOMAP, .invert = reduction_invert_by_neighbours};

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
        g_ptr_array_add(moments, moments_new(PAPER_BINS));
    *bytes = moments->len * PAPER_BINS * PAPER_BINS * sizeof(double);
    return work_for(&call->work, moments->len, survey_subject, &job, error)
               ? g_steal_pointer(&moments)
               : NULL;
}

static const Stage STAGE_MOMENTS = {.phase = "pca",
                                    .reads = SETTING_LIST(POINTS_READ),
                                    .compute = survey_subjects,
                                    .free = (GDestroyNotify)g_ptr_array_unref,
                                    .coarsen = shared_between_folds};

static void *reduce_by_pca(const Call *call, size_t *bytes, GError **error)
{
    const FoldPoints *fold = stage_get(call, &STAGE_FOLD_POINTS, error);
    const GPtrArray *by_subject = fold ? stage_get(call, &STAGE_MOMENTS, error) : NULL;
    if (!by_subject)
        return NULL;
    const size_t each = points_per_subject(fold->grid);
    g_autoptr(Moments) moments = moments_new(PAPER_BINS);
    for (size_t first = 0; first < fold->points.count; first += each)
        moments_add(moments, by_subject->pdata[points_row(&fold->points, first) / each]);
    g_autoptr(Reduction) reduction = g_new0(Reduction, 1);
    reduction->pca = pca_from_moments(moments, EMBEDDING_DIMS, &call->work, error);
    if (!reduction->pca || !pca_project(reduction->pca, &fold->points, &call->work,
                                        &reduction->embedding.coordinates, error))
        return NULL;
    embedding_assess_euclidean(&reduction->embedding, &fold->points);
    return reduction_finish(g_steal_pointer(&reduction), fold, bytes);
}

static bool invert_pca(const Call *call, const Reduction *reduction, Matrix coordinates,
                       Matrix spectra_db, GError **error)
{
    pca_invert(reduction->pca, coordinates, spectra_db);
    return work_continues(&call->work, error);
}

static const Stage STAGE_PCA = {.phase = "pca",
                                .reads = SETTING_LIST(POINTS_READ),
                                .compute = reduce_by_pca,
                                .free = (GDestroyNotify)reduction_free};
const Reducer REDUCER_PCA = {.stage = &STAGE_PCA, .invert = invert_pca};

static void *report_reduction(const Call *call, size_t *bytes, GError **error)
{
    const Reduction *reduction = stage_get(call, method_of(call->settings)->reducer->stage, error);
    if (!reduction)
        return NULL;
    GArray *readings = readings_new();
    for (Correlate with = 0; with < CORRELATE_COUNT; with++)
        readings_add_array(readings, CORRELATE_NAMES[with].key, reduction->correlations.r[with],
                           settings_count(call->settings, &SETTING_DIMS));
    readings_add_array(readings, "residual_variance", reduction->embedding.residual_variance,
                       reduction->embedding.coordinates.cols);
    double kept = 0;
    for (size_t dim = 0; reduction->pca && dim < EMBEDDING_DIMS; dim++) {
        kept += reduction->pca->axes.values[dim];
        readings_add(readings, "variance_kept", reading_place(dim),
                     kept / MAX(reduction->pca->total_variance, G_MINDOUBLE));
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
                                      .reads = SETTING_LIST(POINTS_READ, &SETTING_METHOD),
                                      .compute = report_reduction,
                                      .free = (GDestroyNotify)g_array_unref};

static void *estimate_dimension(const Call *call, size_t *bytes, GError **error)
{
    const FoldPoints *fold = stage_get(call, &STAGE_FOLD_POINTS, error);
    double dimension = 0;
    if (!fold || !dimension_estimate(&fold->points, DIMENSION_SAMPLES,
                                     fold_seed(fold->split, STREAM_DIMENSION), &call->work,
                                     &dimension, error))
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
