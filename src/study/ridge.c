#include "study/ridge.h"

#include "hrtf/standard.h"
#include "hrtf/stretch.h"
#include "learn/kernel_ridge.h"

#include <math.h>

/* Scalings are searched in steps of 1%, and inner products are taken over every seventh direction.
 */
enum { SCALE_STEPS = 20, SAMPLE_STEP = 7 };
static const double SCALE_STEP = 0.01, ALIGNED_SHARE = 0.5;

/* Ears are numbered 2 * training subject + side, and right ears are mirrored. */
struct Ridge {
    Grid grid;
    Standard standard;
    Matrix features;    /* [ear][measure] */
    Matrix pooled_db;   /* the mean ear */
    Matrix aligned_db;  /* the same once the ears are scaled towards it, smoothed */
    Matrix differences; /* of each scaled ear from that, smoothed more: [ear][direction and bin] */
    Matrix scales;      /* [ear] */
    TargetProducts of_spectra, of_scales;
};

static void ridge_free(Ridge *ridge)
{
    Matrix *const matrices[] = {
        &ridge->features, &ridge->pooled_db,        &ridge->aligned_db,     &ridge->differences,
        &ridge->scales,   &ridge->of_spectra.cross, &ridge->of_spectra.own, &ridge->of_scales.own};
    for (size_t i = 0; i < G_N_ELEMENTS(matrices); i++)
        matrix_clear(matrices[i]);
    g_free(ridge);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ridge, ridge_free)

typedef struct Fitting {
    const Fold *fold;
    Ridge *ridge;
    Matrix candidates;              /* the mean ear at each scaling, sampled */
    Matrix sampled, smooth_sampled; /* each ear's difference, before and after smoothing */
} Fitting;

static size_t as_left_ear(const Grid *grid, Ear ear, size_t direction)
{
    return ear == EAR_LEFT ? direction : grid_mirror(grid, direction);
}

static const float *training_spectrum(const Fold *fold, size_t ear, size_t direction)
{
    const Grid *grid = &fold->cohort->grid;
    const Matrix spectra =
        cohort_spectra(fold->cohort, SPECTRA_FULL, fold->training[ear / EAR_COUNT]);
    return matrix_row(spectra, ear % EAR_COUNT * grid_size(grid) +
                                   as_left_ear(grid, ear % EAR_COUNT, direction));
}

/* A row that holds several spectra, as a matrix of them. */
static Matrix spectra_in_row(Matrix matrix, size_t row)
{
    return (Matrix){matrix_row(matrix, row), matrix.cols / PAPER_STRIDE, PAPER_BINS, PAPER_STRIDE};
}

static void stretch_spectrum(const Stretch *stretch, const float *spectrum_db, float *out)
{
    for (size_t bin = 0; bin < PAPER_STRIDE; bin++)
        out[bin] = bin < PAPER_BINS ? stretch_at(stretch, spectrum_db, bin) : 0;
}

static void take_sample(Matrix spectra, Matrix sample)
{
    for (size_t i = 0; i < sample.rows; i++)
        memcpy(matrix_row(sample, i), matrix_row(spectra, i * SAMPLE_STEP),
               PAPER_STRIDE * sizeof(float));
}

static Matrix gaussian_weights(size_t count, float deviation)
{
    const Matrix weights = matrix_new(count, count);
    for (size_t i = 0; i < count; i++) {
        float *row = matrix_row(weights, i), total = 0;
        for (size_t j = 0; j < count; j++) {
            const float distance = ((float)i - (float)j) / deviation,
                        weight = expf(-distance * distance / 2);
            total += row[j] = weight < 1e-4F ? 0 : weight;
        }
        for (size_t j = 0; j < count; j++)
            row[j] /= total;
    }
    return weights;
}

/* Over `steps` of the grid in azimuth, and twice as many in elevation. */
static void smooth(const Grid *grid, float steps, Matrix spectra)
{
    const size_t elevations = grid->elevation_count, width = elevations * spectra.stride;
    g_auto(Matrix) along = gaussian_weights(elevations, 2 * steps),
                   across = gaussian_weights(grid->azimuth_count, steps);
    g_auto(Matrix) halfway = matrix_new(spectra.rows, spectra.cols);
    for (size_t first = 0; first < spectra.rows; first += elevations)
        matrix_multiply(PRODUCT_AB, 1, along, matrix_rows(spectra, first, elevations), 0,
                        matrix_rows(halfway, first, elevations));
    matrix_multiply(PRODUCT_AB, 1, across, (Matrix){halfway.data, across.rows, width, width}, 0,
                    (Matrix){spectra.data, across.rows, width, width});
}

KERNEL static void find_scale(void *context, size_t ear)
{
    const Fitting *job = context;
    const Matrix sample = spectra_in_row(job->sampled, ear);
    for (size_t i = 0; i < sample.rows; i++)
        memcpy(matrix_row(sample, i), training_spectrum(job->fold, ear, i * SAMPLE_STEP),
               PAPER_STRIDE * sizeof(float));
    float least = INFINITY;
    for (size_t step = 0; step < job->candidates.rows; step++) {
        const float distance = squared_distance(sample.data, matrix_row(job->candidates, step),
                                                job->candidates.stride);
        if (distance < least)
            job->ridge->scales.data[ear] =
                (float)(ALIGNED_SHARE * SCALE_STEP * ((double)step - SCALE_STEPS));
        least = MIN(least, distance);
    }
}

static void align_ear(void *context, size_t ear)
{
    const Fitting *job = context;
    const Stretch stretch = stretch_by(-job->ridge->scales.data[ear]);
    const Matrix aligned = spectra_in_row(job->ridge->differences, ear);
    for (size_t direction = 0; direction < aligned.rows; direction++)
        stretch_spectrum(&stretch, training_spectrum(job->fold, ear, direction),
                         matrix_row(aligned, direction));
}

static void smooth_ear(void *context, size_t ear)
{
    const Fitting *job = context;
    const Matrix difference = spectra_in_row(job->ridge->differences, ear);
    row_add(difference.data, -1, job->ridge->aligned_db.data, job->ridge->differences.cols);
    take_sample(difference, spectra_in_row(job->sampled, ear));
    smooth(&job->ridge->grid, 1, difference);
    take_sample(difference, spectra_in_row(job->smooth_sampled, ear));
}

static bool fit_scales(Fitting *job, const Work *work, GError **error)
{
    const Matrix scales = job->ridge->scales;
    for (size_t step = 0; step < job->candidates.rows; step++) {
        const Stretch stretch = stretch_by(SCALE_STEP * ((double)step - SCALE_STEPS));
        const Matrix candidate = spectra_in_row(job->candidates, step);
        for (size_t i = 0; i < candidate.rows; i++)
            stretch_spectrum(&stretch, matrix_row(job->ridge->pooled_db, i * SAMPLE_STEP),
                             matrix_row(candidate, i));
    }
    if (!work_for(work, scales.cols, find_scale, job, error))
        return false;
    float mean = 0;
    for (size_t ear = 0; ear < scales.cols; ear++)
        mean += scales.data[ear] / (float)scales.cols;
    for (size_t ear = 0; ear < scales.cols; ear++)
        scales.data[ear] -= mean;
    matrix_multiply(PRODUCT_AT_B, 1, scales, scales, 0, job->ridge->of_scales.own);
    return true;
}

static bool fit_spectra(Fitting *job, const Work *work, GError **error)
{
    const Ridge *ridge = job->ridge;
    const size_t ears = ridge->differences.rows;
    if (!work_for(work, ears, align_ear, job, error))
        return false;
    for (size_t ear = 0; ear < ears; ear++)
        row_add(ridge->aligned_db.data, 1 / (float)ears, matrix_row(ridge->differences, ear),
                ridge->differences.cols);
    if (!work_for(work, ears, smooth_ear, job, error))
        return false;
    smooth(&ridge->grid, 0.5F, ridge->aligned_db);
    matrix_multiply(PRODUCT_A_BT, 1, job->sampled, job->smooth_sampled, 0, ridge->of_spectra.cross);
    matrix_multiply(PRODUCT_A_BT, 1, job->smooth_sampled, job->smooth_sampled, 0,
                    ridge->of_spectra.own);
    return true;
}

static Ridge *ridge_new(const Fold *fold, const Means *means)
{
    const Grid *grid = &fold->cohort->grid;
    const size_t ears = EAR_COUNT * fold->training_count, size = grid_size(grid);
    const Matrix scale_products = matrix_new(ears, ears);
    Ridge *ridge = g_new(Ridge, 1);
    *ridge = (Ridge){*grid,
                     fold->standard,
                     matrix_new(ears, EAR_MEASURES),
                     matrix_new(size, PAPER_BINS),
                     matrix_new(size, PAPER_BINS),
                     matrix_new_unset(ears, size * PAPER_STRIDE),
                     matrix_new(1, ears),
                     {matrix_new(ears, ears), matrix_new(ears, ears)},
                     {scale_products, scale_products}};
    for (size_t ear = 0; ear < ears; ear++) {
        const Anthropometry *measures =
            &cohort_subject(fold->cohort, fold->training[ear / EAR_COUNT])->measures;
        for (size_t measure = 0; measure < EAR_MEASURES; measure++) {
            const double score =
                standard_score(&ridge->standard, measures, measure, ear % EAR_COUNT);
            matrix_row(ridge->features, ear)[measure] = isnan(score) ? 0 : (float)score;
        }
    }
    for (size_t row = 0; row < EAR_COUNT * size; row++)
        row_add(matrix_row(ridge->pooled_db, as_left_ear(grid, row / size, row % size)), 0.5F,
                matrix_row(means->spectra_db[SPECTRA_FULL], row), PAPER_STRIDE);
    return ridge;
}

static void *fit(const Call *call, size_t *bytes, GError **error)
{
    const Fold *fold = stage_get(call, &STAGE_FOLD, error);
    const Means *means = fold ? stage_get(call, &STAGE_MEANS, error) : NULL;
    if (!means)
        return NULL;
    g_autoptr(Ridge) ridge = ridge_new(fold, means);
    const size_t ears = ridge->differences.rows,
                 width =
                     round_up(grid_size(&ridge->grid), SAMPLE_STEP) / SAMPLE_STEP * PAPER_STRIDE;
    g_auto(Matrix) candidates = matrix_new_unset(2 * SCALE_STEPS + 1, width),
                   sampled = matrix_new_unset(ears, width),
                   smooth_sampled = matrix_new_unset(ears, width);
    Fitting job = {fold, ridge, candidates, sampled, smooth_sampled};
    *bytes = matrix_bytes(ridge->differences);
    return fit_scales(&job, &call->work, error) && fit_spectra(&job, &call->work, error)
               ? g_steal_pointer(&ridge)
               : NULL;
}

const Stage STAGE_RIDGE = {"ridge", FOLD_DEPENDS, fit, .free = (GDestroyNotify)ridge_free};

/* Sets `query` to the scores that the listener has, and returns those columns of the features. */
static Matrix features_given(const Ridge *ridge, const Anthropometry *listener, Ear ear,
                             float *query)
{
    Matrix given = matrix_new(ridge->features.rows, EAR_MEASURES);
    given.cols = 0;
    for (size_t measure = 0; measure < EAR_MEASURES; measure++) {
        query[given.cols] = (float)standard_score_limited(&ridge->standard, listener, measure, ear);
        for (size_t row = 0; row < given.rows; row++)
            matrix_row(given, row)[given.cols] = matrix_row(ridge->features, row)[measure];
        given.cols += !isnan(query[given.cols]);
    }
    return given;
}

KERNEL void ridge_predict(const Ridge *ridge, const Anthropometry *listener, Ear ear,
                          Matrix spectra_db)
{
    float query[EAR_MEASURES], scale = 0;
    g_auto(Matrix) given = features_given(ridge, listener, ear, query),
                   weights = matrix_new(2, given.rows);
    g_auto(Matrix) unscaled = matrix_copy(given.cols ? ridge->aligned_db : ridge->pooled_db);
    if (given.cols > 0) {
        kernel_ridge_weights(given, query, &ridge->of_spectra, matrix_row(weights, 0));
        kernel_ridge_weights(given, query, &ridge->of_scales, matrix_row(weights, 1));
    }
    for (size_t i = 0; i < given.rows && given.cols > 0; i++) {
        row_add(unscaled.data, matrix_row(weights, 0)[i], matrix_row(ridge->differences, i),
                ridge->differences.cols);
        scale += matrix_row(weights, 1)[i] * ridge->scales.data[i];
    }
    const Stretch stretch = stretch_by(scale);
    for (size_t direction = 0; direction < spectra_db.rows; direction++)
        stretch_spectrum(&stretch, matrix_row(unscaled, as_left_ear(&ridge->grid, ear, direction)),
                         matrix_row(spectra_db, direction));
}

bool predict_by_ridge(const Call *call, const Fold *fold, const Anthropometry *listeners,
                      size_t count, Matrix spectra_db, GError **error)
{
    const Ridge *ridge = stage_get(call, &STAGE_RIDGE, error);
    const size_t size = grid_size(&fold->cohort->grid);
    for (size_t ear = 0; ridge && ear < EAR_COUNT * count && !work_is_cancelled(&call->work); ear++)
        ridge_predict(ridge, &listeners[ear / EAR_COUNT], ear % EAR_COUNT,
                      matrix_rows(spectra_db, ear * size, size));
    return ridge && work_continues(&call->work, error);
}
