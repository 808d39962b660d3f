#include "study/condition.h"

#include "hrtf/decomposition.h"
#include "study/regression.h"
#include "study/ridge.h"

#include <string.h>

static Predictor predict_through_embedding, predict_mean;

static const Condition CONDITIONS[] = {
    {{"intra-iso", "Intra-ISO", "Isomap of the intraconic part of the HRTFs: the paper's method"},
     predict_through_embedding,
     SPECTRA_INTRACONIC,
     &REDUCER_ISOMAP,
     0},
    {{"full-iso", "Full-ISO", "Isomap of the full HRTFs"},
     predict_through_embedding,
     SPECTRA_FULL,
     &REDUCER_ISOMAP,
     0},
    {{"intra-pca", "Intra-PCA", "Principal components of the intraconic part of the HRTFs"},
     predict_through_embedding,
     SPECTRA_INTRACONIC,
     &REDUCER_PCA,
     ISOMAP_SETTINGS},
    {{"full-pca", "Full-PCA", "Principal components of the full HRTFs"},
     predict_through_embedding,
     SPECTRA_FULL,
     &REDUCER_PCA,
     ISOMAP_SETTINGS},
    {{"ridge", "Ridge",
      "Our predictor: the difference from the mean, from all measures, shrunk hard"},
     predict_by_ridge,
     SPECTRA_FULL,
     NULL,
     ISOMAP_SETTINGS | FEEDS_DIMS | FEEDS_NETWORK},
    {{"mean", "Mean", "The training subjects' mean, with no personalization"},
     predict_mean,
     SPECTRA_FULL,
     NULL,
     ISOMAP_SETTINGS | FEEDS_DIMS | FEEDS_NETWORK},
};
G_STATIC_ASSERT(G_N_ELEMENTS(CONDITIONS) <= CONDITION_LIMIT);

size_t condition_count(void)
{
    return G_N_ELEMENTS(CONDITIONS);
}

size_t condition_of_mean(void)
{
    return condition_count() - 1;
}

const Condition *condition_at(size_t index)
{
    return &CONDITIONS[index];
}

const Choice *condition_choice(size_t index)
{
    return index < condition_of_mean() ? &CONDITIONS[index].choice : NULL;
}

size_t condition_named(const char *name)
{
    return choice_named(condition_choice, name);
}

bool condition_is_chosen(const Settings *settings, size_t index)
{
    return index == condition_of_mean() ||
           (index < condition_count() && settings->conditions >> index & 1);
}

Task condition_task(size_t index, size_t fold)
{
    return (Task){fold, CONDITIONS[index].spectra, index, CONDITIONS[index].ignores, NULL};
}

static bool predict_through_embedding(const Call *call, const Fold *fold,
                                      const Anthropometry *listeners, size_t count,
                                      Matrix spectra_db, GError **error)
{
    const Reducer *reducer = CONDITIONS[call->task.method].reducer;
    const Regression *regression = stage_get(call, &STAGE_REGRESSION, error);
    const Reduction *reduction = regression ? stage_get(call, reducer->stage, error) : NULL;
    if (!reduction)
        return false;
    work_begin(&call->work, "reconstruct");
    g_auto(Matrix) coordinates =
        regression_predict(regression, &fold->cohort->grid, listeners, count);
    return reducer->invert(call, fold, reduction, coordinates, spectra_db, error);
}

static bool predict_mean(const Call *call, G_GNUC_UNUSED const Fold *fold,
                         G_GNUC_UNUSED const Anthropometry *listeners, size_t count,
                         Matrix spectra_db, GError **error)
{
    const Means *means = stage_get(call, &STAGE_MEANS, error);
    for (size_t i = 0; means && i < count; i++) {
        const Matrix mean = means->spectra_db[SPECTRA_FULL];
        memcpy(matrix_row(spectra_db, i * mean.rows), mean.data, matrix_bytes(mean));
    }
    return means != NULL;
}

KERNEL static void add_mean_remainder(const Means *means, Matrix spectra_db)
{
    const Matrix full = means->spectra_db[SPECTRA_FULL],
                 intraconic = means->spectra_db[SPECTRA_INTRACONIC];
    for (size_t row = 0; row < spectra_db.rows; row++) {
        row_add(matrix_row(spectra_db, row), 1, matrix_row(full, row % full.rows), full.stride);
        row_add(matrix_row(spectra_db, row), -1, matrix_row(intraconic, row % full.rows),
                full.stride);
    }
}

bool condition_predict(const Call *call, const Fold *fold, const Anthropometry *listeners,
                       size_t count, SpectraKind kind, Matrix spectra_db, GError **error)
{
    const Condition *condition = &CONDITIONS[call->task.method];
    if (!condition->predict(call, fold, listeners, count, spectra_db, error))
        return false;
    if (kind == condition->spectra)
        return true;
    if (kind == SPECTRA_INTRACONIC) {
        intraconic_part(&fold->cohort->grid, spectra_db, spectra_db);
        return true;
    }
    const Means *means = stage_get(call, &STAGE_MEANS, error);
    if (means)
        add_mean_remainder(means, spectra_db);
    return means != NULL;
}
