#include "study/reduction.h"

#include "manifold/dimension.h"
#include "manifold/isomap.h"
#include "manifold/reconstruct.h"

enum { DIMENSION_SAMPLES = 48 };

static void reduction_free(Reduction *reduction)
{
    embedding_clear(&reduction->embedding);
    g_clear_pointer(&reduction->pca, pca_free);
    g_free(reduction);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reduction, reduction_free)

size_t reduction_bytes(const Settings *settings, const Grid *grid, size_t training_subjects,
                       size_t threads)
{
    return isomap_bytes(training_subjects * EAR_COUNT * grid_size(grid),
                        fold_graph_edges(settings, grid, training_subjects),
                        (size_t)settings->landmarks, threads);
}

static Geodesics *prepare_geodesics(const Call *call, const Fold *fold, GraphSize *size,
                                    GError **error)
{
    g_autoptr(Graph) graph = fold_graph(call, fold, size, error);
    return graph ? geodesics_new(graph, &call->work, error) : NULL;
}

static void *reduce_by_isomap(const Call *call, size_t *bytes, GError **error)
{
    const Fold *fold = stage_get(call, &STAGE_FOLD, error);
    if (!fold ||
        !stage_reserve(
            call, reduction_bytes(call->settings, &fold->cohort->grid, fold->training_count, 1),
            error))
        return NULL;
    g_autoptr(Reduction) reduction = g_new0(Reduction, 1);
    g_autoptr(Geodesics) geodesics = prepare_geodesics(call, fold, &reduction->graph, error);
    if (!geodesics ||
        !isomap_embed(geodesics, (size_t)call->settings->landmarks,
                      fold_seed(fold, STREAM_LANDMARKS), &call->work, &reduction->embedding, error))
        return NULL;
    *bytes = matrix_bytes(reduction->embedding.coordinates);
    return g_steal_pointer(&reduction);
}

static bool invert_isomap(const Call *call, const Fold *fold, const Reduction *reduction,
                          Matrix coordinates, Matrix spectra_db, GError **error)
{
    const Points points = fold_training_points(fold, call->task.variant);
    return reconstruct(&points, reduction->embedding.coordinates, coordinates,
                       neighbour_count(call->settings, fold->training_count), &call->work,
                       spectra_db, error);
}

static const Stage STAGE_ISOMAP = {"graph", REDUCTION_DEPENDS, reduce_by_isomap,
                                   .free = (GDestroyNotify)reduction_free};
const Reducer REDUCER_ISOMAP = {&STAGE_ISOMAP, invert_isomap};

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
    const Cohort *cohort = stage_get(call, &STAGE_COHORT, error);
    if (!cohort)
        return NULL;
    g_autoptr(GPtrArray) moments = g_ptr_array_new_with_free_func((GDestroyNotify)moments_free);
    while (moments->len < cohort->subjects->len)
        g_ptr_array_add(moments, moments_new(PAPER_BINS));
    *bytes = moments->len * PAPER_BINS * PAPER_BINS * sizeof(double);
    Surveying job = {points_of(cohort->spectra_db[call->task.variant]),
                     cohort_rows_per_subject(cohort), moments};
    return work_for(&call->work, moments->len, survey_subject, &job, error)
               ? g_steal_pointer(&moments)
               : NULL;
}

static const Stage STAGE_MOMENTS = {"pca", FEEDS_SUBJECTS | BY_VARIANT, survey_subjects,
                                    .free = (GDestroyNotify)g_ptr_array_unref};

static void *reduce_by_pca(const Call *call, size_t *bytes, GError **error)
{
    const Fold *fold = stage_get(call, &STAGE_FOLD, error);
    const GPtrArray *by_subject = fold ? stage_get(call, &STAGE_MOMENTS, error) : NULL;
    if (!by_subject)
        return NULL;
    g_autoptr(Moments) moments = moments_new(PAPER_BINS);
    for (size_t i = 0; i < fold->training_count; i++)
        moments_add(moments, by_subject->pdata[fold->training[i]]);
    const Points points = fold_training_points(fold, call->task.variant);
    g_autoptr(Reduction) reduction = g_new0(Reduction, 1);
    reduction->pca = pca_from_moments(moments, EMBEDDING_DIMS, &call->work, error);
    if (!reduction->pca || !pca_project(reduction->pca, &points, &call->work,
                                        &reduction->embedding.coordinates, error))
        return NULL;
    embedding_assess_euclidean(&reduction->embedding, &points);
    *bytes = matrix_bytes(reduction->embedding.coordinates);
    return g_steal_pointer(&reduction);
}

static bool invert_pca(const Call *call, G_GNUC_UNUSED const Fold *fold, const Reduction *reduction,
                       Matrix coordinates, Matrix spectra_db, GError **error)
{
    pca_invert(reduction->pca, coordinates, spectra_db);
    return work_continues(&call->work, error);
}

static const Stage STAGE_PCA = {"pca", REDUCTION_DEPENDS, reduce_by_pca,
                                .free = (GDestroyNotify)reduction_free};
const Reducer REDUCER_PCA = {&STAGE_PCA, invert_pca};

static void *estimate_dimension(const Call *call, size_t *bytes, GError **error)
{
    const Fold *fold = stage_get(call, &STAGE_FOLD, error);
    if (!fold)
        return NULL;
    const Points points = fold_training_points(fold, call->task.variant);
    double dimension = 0;
    *bytes = sizeof dimension;
    if (!dimension_estimate(&points, DIMENSION_SAMPLES, fold_seed(fold, STREAM_DIMENSION),
                            &call->work, &dimension, error))
        return NULL;
    return g_memdup2(&dimension, sizeof dimension);
}

const Stage STAGE_DIMENSION = {"dimension", FOLD_DEPENDS | BY_VARIANT, estimate_dimension,
                               .free = g_free};
