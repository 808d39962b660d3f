#include "methods/anthropometric/reconstruction.h"

#include "manifold/reconstruct.h"
#include "methods/anthropometric/conditions.h"

/* A new matrix of what the conditions leave to the training subjects' mean: all outside the papers'
 * band, and within it what the kind of spectra leaves out. */
static Matrix mean_remainder(Settings settings, const TrainingSet *training, const FoldPoints *fold)
{
    const Matrix remainder = matrix_copy(training->mean->spectra_db),
                 band = spectra_in_band(remainder, PAPER_BINS);
    for (size_t row = 0; row < band.rows; row++)
        memset(matrix_row(band, row), 0, PAPER_BINS * sizeof(float));
    if (!spectra_in_hand(settings)->keep_part || scores_points_alone(settings))
        return remainder;
    g_auto(Matrix) rest = matrix_new_unset(band.rows, PAPER_BINS);
    spectra_copy_band(training->mean->spectra_db, rest);
    for (size_t i = 0; i < training->count; i++)
        row_add(rest.data, -1 / (float)training->count, points_at(&fold->points, i * rest.rows),
                rest.rows * rest.stride);
    spectra_copy_band(rest, remainder);
    return remainder;
}

KERNEL static void add_remainder(Matrix predicted_db, Matrix remainder, const Heads *out)
{
    const Matrix band = spectra_in_band(out->spectra_db, PAPER_BINS);
    for (size_t row = 0; row < band.rows; row++) {
        memcpy(matrix_row(out->spectra_db, row), matrix_row(remainder, row % remainder.rows),
               FULL_BINS * sizeof(float));
        for (size_t bin = 0; bin < PAPER_BINS; bin++)
            matrix_row(band, row)[bin] += matrix_row(predicted_db, row)[bin];
    }
}

bool heads_from_points(const Call *call, Matrix points_db, const Heads *out, GError **error)
{
    const TrainingSet *training = stage_get(call, &STAGE_TRAINING_ON_GRID, error);
    const FoldPoints *fold = training ? stage_get(call, &STAGE_FOLD_POINTS, error) : NULL;
    if (!fold)
        return false;
    g_auto(Matrix) remainder = mean_remainder(call->settings, training, fold);
    add_remainder(points_db, remainder, out);
    return work_continues(&call->work, error);
}

bool reconstruct_heads(const Call *call, Matrix coordinates, const Heads *out, GError **error)
{
    const FoldPoints *fold = stage_get(call, &STAGE_FOLD_POINTS, error);
    const Reduction *reduction = fold ? stage_get(call, &STAGE_REDUCTION, error) : NULL;
    if (!reduction)
        return false;
    const Embedder *embedder = embedder_in_hand(call->settings);
    g_auto(Matrix) points_db = matrix_new_unset(coordinates.rows, fold->points.matrix.cols);
    if (embedder->invert)
        embedder->invert(&reduction->embedding, coordinates, points_db);
    else if (!reconstruct(&fold->points, reduction->embedding.coordinates, coordinates,
                          neighbour_count(call->settings, fold->split->training_count), &call->work,
                          points_db, error))
        return false;
    return heads_from_points(call, points_db, out, error);
}
