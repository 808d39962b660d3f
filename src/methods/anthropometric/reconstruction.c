#include "methods/anthropometric/reconstruction.h"

#include "hrtf/decomposition.h"
#include "manifold/reconstruct.h"
#include "methods/anthropometric/conditions.h"

const Setting SETTING_REBUILD_K = {
    .name = "rebuild-k",
    .kind = &KIND_NUMBER,
    .initial = "auto",
    .label = "Rebuild K",
    .help = "Nearest training spectra whose mean rebuilds a spectrum; auto is K",
    .min = 1,
    .max = 500,
    .zero_word = "auto"};

/* A new matrix, [ear and direction][bin of the sub-band]: the training subjects' mean of what the
 * kind of spectra leaves out. */
static Matrix mean_remainder(Settings settings, const TrainingSet *training, const FoldPoints *fold)
{
    const Matrix remainder = matrix_new(points_per_subject(fold->grid), fold->points.matrix.cols);
    if (!spectra_in_hand(settings)->keep_part || scores_points_alone(settings))
        return remainder;
    g_auto(BandFilter) filter = band_filter_new(settings, sub_band_bins(settings));
    band_filter_apply(&filter, training->mean->spectra_db, remainder);
    for (size_t i = 0; i < training->count; i++)
        row_add(remainder.data, -1 / (float)training->count,
                points_at(&fold->points, i * remainder.rows), remainder.rows * remainder.stride);
    return remainder;
}

KERNEL static void add_remainder(Matrix points_db, Matrix remainder, Matrix band_db)
{
    for (size_t row = 0; row < band_db.rows; row++) {
        const float *point = matrix_row(points_db, row),
                    *rest = matrix_row(remainder, row % remainder.rows);
        float *spectrum_db = matrix_row(band_db, row);
        for (size_t bin = 0; bin < band_db.cols; bin++)
            spectrum_db[bin] = rest[bin] + point[bin];
    }
}

bool heads_from_points(const Call *call, Matrix points_db, const Heads *out, GError **error)
{
    const TrainingSet *training = stage_get(call, &STAGE_TRAINING_SUMMARY, error);
    const FoldPoints *fold = training ? stage_get(call, &STAGE_FOLD_POINTS, error) : NULL;
    if (!fold)
        return false;
    const Bins bins = sub_band_bins(call->settings);
    g_auto(Matrix) remainder = mean_remainder(call->settings, training, fold);
    add_remainder(points_db, remainder, matrix_cols(out->spectra_db, bins.first, bins.count));
    return work_continues(&call->work, error);
}

static size_t rebuilding_count(Settings settings, const FoldPoints *fold)
{
    const size_t given = settings_count(settings, &SETTING_REBUILD_K);
    return MIN(given ? given : neighbour_count(settings, fold->split->training_count),
               fold->points.count);
}

bool reconstruct_heads(const Call *call, Matrix coordinates, const Heads *out, GError **error)
{
    const FoldPoints *fold = stage_get(call, &STAGE_FOLD_POINTS, error);
    const Reduction *reduction = fold ? stage_get(call, &STAGE_REDUCTION, error) : NULL;
    if (!reduction)
        return false;
    work_begin(&call->work, "reconstruct");
    const Embedder *embedder = embedder_in_hand(call->settings);
    g_auto(Matrix) points_db = matrix_new_unset(coordinates.rows, fold->points.matrix.cols);
    if (embedder->invert)
        embedder->invert(&reduction->embedding, coordinates, points_db);
    else if (!reconstruct(&fold->points, reduction->embedding.coordinates, coordinates,
                          rebuilding_count(call->settings, fold), &call->work, points_db, error))
        return false;
    return heads_from_points(call, points_db, out, error);
}

bool heads_by_sub_bands(const Call *call, SubBandFunc *set, const void *context, const Heads *out,
                        GError **error)
{
    const TrainingSet *training = stage_get(call, &STAGE_TRAINING_SUMMARY, error);
    if (!training)
        return false;
    g_auto(GStrv) parts = sub_bands(call->settings);
    for (char **part = parts; *part; part++) {
        Call within = *call;
        within.settings = settings_with(call->settings, &SETTING_SUB_BAND, *part);
        if (!set(&within, context, out, error))
            return false;
    }
    g_auto(Matrix) mean_db = matrix_copy(training->mean->spectra_db);
    if (scores_points_alone(call->settings))
        intraconic_part(&training->split->cohort->grid, mean_db, mean_db);
    fill_outside_band(call->settings, mean_db, out);
    return true;
}
