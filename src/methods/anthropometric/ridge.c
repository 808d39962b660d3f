/* Our predictor from body measures. It predicts only how an ear differs from the mean of all ears,
 * right ones mirrored, by ridge regression that shrinks hard; and likewise a scaling in frequency
 * (Middlebrooks 1999). Each penalty is chosen by leaving out one training person at a time.
 * An ear of another database is scaled towards, and differs from, the mean of its own. */
#include "hrtf/stretch.h"
#include "methods/anthropometric/bands.h"
#include "methods/anthropometric/ear_weights.h"

#include <math.h>

/* Scalings are searched in steps of 1%, and inner products are taken over every seventh direction,
 * in the papers' band. */
enum { SCALE_STEPS = 20, SAMPLE_STEP = 7 };
static const double SCALE_STEP = 0.01, ALIGNED_SHARE = 0.5;

/* Ears are numbered 2 * training subject + side, and right ears are mirrored. */
typedef struct Ridge {
    Grid grid;
    Matrix pooled_db;   /* the mean ear */
    Matrix aligned_db;  /* the same once the ears are scaled towards it, smoothed */
    Matrix differences; /* of each scaled ear from that, smoothed more: [ear][direction and bin] */
    Matrix scales;      /* [ear] */
    TargetProducts of_spectra, of_scales;
} Ridge;

static void ridge_free(Ridge *ridge)
{
    Matrix *const matrices[] = {
        &ridge->pooled_db,        &ridge->aligned_db,     &ridge->differences,  &ridge->scales,
        &ridge->of_spectra.cross, &ridge->of_spectra.own, &ridge->of_scales.own};
    for (size_t i = 0; i < G_N_ELEMENTS(matrices); i++)
        matrix_clear(matrices[i]);
    g_free(ridge);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ridge, ridge_free)

/* The work on the ears of one database. Its matrices are views. */
typedef struct Fitting {
    const Grid *grid;
    const Head *heads;
    Matrix pooled_db, aligned_db, differences; /* as in Ridge */
    float *scales;
    Matrix candidates;              /* the mean ear at each scaling, sampled */
    Matrix sampled, smooth_sampled; /* each ear's difference, before and after smoothing */
} Fitting;

/* A view of one row. */
static Matrix training_spectrum(const Fitting *job, size_t ear, size_t direction)
{
    const Ear side = ear % EAR_COUNT;
    return matrix_rows(head_ear(&job->heads[ear / EAR_COUNT], side),
                       as_left_ear(job->grid, side, direction), 1);
}

/* A row that holds several spectra, as a matrix of them. */
static Matrix spectra_in_row(Matrix matrix, size_t row)
{
    return (Matrix){matrix_row(matrix, row), matrix.cols / FULL_BINS, FULL_BINS, FULL_BINS};
}

static Matrix sample_in_row(Matrix matrix, size_t row)
{
    return (Matrix){matrix_row(matrix, row), matrix.cols / PAPER_STRIDE, PAPER_BINS, PAPER_STRIDE};
}

static void stretch_spectrum(const Stretch *stretch, const float *spectrum_db, float *out)
{
    for (size_t bin = 0; bin < FULL_BINS; bin++)
        out[bin] = stretch_at(stretch, spectrum_db, bin);
}

static void take_sample(Matrix spectra, Matrix sample)
{
    spectra.stride *= SAMPLE_STEP;
    spectra_copy_band(spectra, sample);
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
    const Matrix sample = sample_in_row(job->sampled, ear);
    for (size_t i = 0; i < sample.rows; i++)
        spectra_copy_band(training_spectrum(job, ear, i * SAMPLE_STEP), matrix_rows(sample, i, 1));
    float least = INFINITY;
    for (size_t step = 0; step < job->candidates.rows; step++) {
        const float distance = squared_distance(sample.data, matrix_row(job->candidates, step),
                                                job->candidates.stride);
        if (distance < least)
            job->scales[ear] = (float)(ALIGNED_SHARE * SCALE_STEP * ((double)step - SCALE_STEPS));
        least = MIN(least, distance);
    }
}

static void align_ear(void *context, size_t ear)
{
    const Fitting *job = context;
    const Stretch stretch = stretch_by(-job->scales[ear], FULL_BINS);
    const Matrix aligned = spectra_in_row(job->differences, ear);
    for (size_t direction = 0; direction < aligned.rows; direction++)
        stretch_spectrum(&stretch, training_spectrum(job, ear, direction).data,
                         matrix_row(aligned, direction));
}

static void smooth_ear(void *context, size_t ear)
{
    const Fitting *job = context;
    const Matrix difference = spectra_in_row(job->differences, ear);
    row_add(difference.data, -1, job->aligned_db.data, job->differences.cols);
    take_sample(difference, sample_in_row(job->sampled, ear));
    smooth(job->grid, 1, difference);
    take_sample(difference, sample_in_row(job->smooth_sampled, ear));
}

static bool fit_scales(Fitting *job, const Work *work, GError **error)
{
    const size_t ears = job->differences.rows;
    g_auto(Matrix) stretched = matrix_new(1, FULL_BINS);
    for (size_t step = 0; step < job->candidates.rows; step++) {
        const Stretch stretch = stretch_by(SCALE_STEP * ((double)step - SCALE_STEPS), FULL_BINS);
        const Matrix candidate = sample_in_row(job->candidates, step);
        for (size_t i = 0; i < candidate.rows; i++) {
            stretch_spectrum(&stretch, matrix_row(job->pooled_db, i * SAMPLE_STEP), stretched.data);
            spectra_copy_band(stretched, matrix_rows(candidate, i, 1));
        }
    }
    if (!work_for(work, ears, find_scale, job, error))
        return false;
    float mean = 0;
    for (size_t ear = 0; ear < ears; ear++)
        mean += job->scales[ear] / (float)ears;
    for (size_t ear = 0; ear < ears; ear++)
        job->scales[ear] -= mean;
    return true;
}

static bool fit_spectra(Fitting *job, const Work *work, GError **error)
{
    const size_t ears = job->differences.rows;
    if (!work_for(work, ears, align_ear, job, error))
        return false;
    for (size_t ear = 0; ear < ears; ear++)
        row_add(job->aligned_db.data, 1 / (float)ears, matrix_row(job->differences, ear),
                job->differences.cols);
    return work_for(work, ears, smooth_ear, job, error);
}

static Matrix pooled_mean(const Grid *grid, const Head *heads, size_t count)
{
    const size_t size = grid_size(grid);
    g_autoptr(Head) mean = heads_mean(heads, count);
    const Matrix pooled_db = matrix_new(size, FULL_BINS);
    for (size_t row = 0; row < EAR_COUNT * size; row++)
        row_add(matrix_row(pooled_db, as_left_ear(grid, row / size, row % size)), 0.5F,
                matrix_row(mean->spectra_db, row), FULL_BINS);
    return pooled_db;
}

/* For `count` training subjects from `first`, who are all of one database. `all` has the matrices
 * for every ear. The home database comes first, and its means are those of the ridge. */
static bool fit_database(Ridge *ridge, const Fitting *all, size_t first, size_t count,
                         const Work *work, GError **error)
{
    const size_t ear = EAR_COUNT * first, ears = EAR_COUNT * count;
    g_auto(Matrix) pooled_db = pooled_mean(&ridge->grid, all->heads + first, count),
                   aligned_db = matrix_new(pooled_db.rows, FULL_BINS);
    Fitting job = {.grid = &ridge->grid,
                   .heads = all->heads + first,
                   .pooled_db = pooled_db,
                   .aligned_db = aligned_db,
                   .differences = matrix_rows(ridge->differences, ear, ears),
                   .scales = ridge->scales.data + ear,
                   .candidates = all->candidates,
                   .sampled = matrix_rows(all->sampled, ear, ears),
                   .smooth_sampled = matrix_rows(all->smooth_sampled, ear, ears)};
    if (!fit_scales(&job, work, error) || !fit_spectra(&job, work, error))
        return false;
    if (first == 0) {
        smooth(&ridge->grid, 0.5F, aligned_db);
        ridge->pooled_db = matrix_steal(&pooled_db);
        ridge->aligned_db = matrix_steal(&aligned_db);
    }
    return true;
}

static Ridge *ridge_new(const Split *split)
{
    const Grid *grid = &split->cohort->grid;
    const size_t ears = EAR_COUNT * split->training_count;
    const Matrix scale_products = matrix_new(ears, ears);
    Ridge *ridge = g_new(Ridge, 1);
    *ridge = (Ridge){.grid = *grid,
                     .differences = matrix_new_unset(ears, grid_size(grid) * FULL_BINS),
                     .scales = matrix_new(1, ears),
                     .of_spectra = {matrix_new(ears, ears), matrix_new(ears, ears)},
                     .of_scales = {scale_products, scale_products}};
    return ridge;
}

/* Replaces views of heads by views of smoothed copies, which it returns; NULL without smoothing. */
static Heads *smooth_in_frequency(Settings settings, Head *heads, size_t count)
{
    g_auto(BandFilter) filter = band_filter_new(settings, (Bins){.count = FULL_BINS});
    if (!filter.weights.data)
        return NULL;
    Heads *copies = heads_new(heads->directions, heads->count, FULL_BINS, count);
    for (size_t i = 0; i < count; i++) {
        band_filter_apply(&filter, heads[i].spectra_db, copies->at[i].spectra_db);
        heads[i] = copies->at[i];
    }
    return copies;
}

/* All that does not depend on the measures. */
static void *fit(const Call *call, size_t *bytes, GError **error)
{
    const Split *split = stage_get(call, &STAGE_SPLIT, error);
    const Heads *everyone = split ? stage_get(call, &STAGE_ON_GRID, error) : NULL;
    if (!everyone)
        return NULL;
    g_autofree Head *heads = g_new(Head, split->training_count);
    for (size_t i = 0; i < split->training_count; i++)
        heads[i] = everyone->at[split->training[i]];
    G_GNUC_UNUSED g_autoptr(Heads) smoothed =
        smooth_in_frequency(call->settings, heads, split->training_count);
    g_autoptr(Ridge) ridge = ridge_new(split);
    const size_t ears = ridge->differences.rows,
                 samples = round_up(grid_size(&ridge->grid), SAMPLE_STEP) / SAMPLE_STEP;
    g_auto(Matrix) candidates = matrix_new_unset(2 * SCALE_STEPS + 1, samples * PAPER_STRIDE),
                   sampled = matrix_new_unset(ears, samples * PAPER_STRIDE),
                   smooth_sampled = matrix_new_unset(ears, samples * PAPER_STRIDE);
    const Fitting all = {.heads = heads,
                         .candidates = candidates,
                         .sampled = sampled,
                         .smooth_sampled = smooth_sampled};
    for (size_t first = 0, end = 0; first < split->training_count; first = end) {
        end = split_database_end(split, first);
        if (!fit_database(ridge, &all, first, end - first, &call->work, error))
            return NULL;
    }
    matrix_multiply(PRODUCT_AT_B, 1, ridge->scales, ridge->scales, 0, ridge->of_scales.own);
    matrix_multiply(PRODUCT_A_BT, 1, sampled, smooth_sampled, 0, ridge->of_spectra.cross);
    matrix_gram(PRODUCT_A_BT, 1, smooth_sampled, 0, ridge->of_spectra.own);
    matrix_mirror(ridge->of_spectra.own);
    *bytes = matrix_bytes(ridge->differences);
    return g_steal_pointer(&ridge);
}

static const Stage STAGE_RIDGE = {.phase = "ridge",
                                  .reads = SETTING_LIST(SPLIT_READS, &SETTING_SMOOTHING),
                                  .compute = fit,
                                  .free = (GDestroyNotify)ridge_free};

typedef struct Predicting {
    const Ridge *ridge;
    const Heads *out;
    Matrix unscaled; /* each listener's ear less the aligned mean, as a left ear: [ear][direction
                        and bin] */
    Matrix scales;   /* [ear][0] */
    const bool *has_inputs;
    bool is_ablated;
} Predicting;

KERNEL static void finish_ear(void *context, size_t ear)
{
    const Predicting *job = context;
    const Ridge *ridge = job->ridge;
    const Matrix unscaled = spectra_in_row(job->unscaled, ear);
    const bool is_aligned = job->has_inputs[ear] || job->is_ablated;
    row_add(unscaled.data, 1, (is_aligned ? ridge->aligned_db : ridge->pooled_db).data,
            job->unscaled.cols);
    const Stretch stretch = stretch_by(matrix_row(job->scales, ear)[0], FULL_BINS);
    const Ear side = ear % EAR_COUNT;
    for (size_t direction = 0; direction < unscaled.rows; direction++)
        stretch_spectrum(&stretch, matrix_row(unscaled, as_left_ear(&ridge->grid, side, direction)),
                         head_spectrum(&job->out->at[ear / EAR_COUNT], side, direction));
}

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    const Ridge *ridge = stage_get(problem->call, &STAGE_RIDGE, error);
    if (!ridge)
        return false;
    const Work *work = &problem->call->work;
    const size_t ears = EAR_COUNT * out->count;
    g_autofree bool *has_inputs = g_new0(bool, ears);
    g_auto(Matrix) of_spectra =
                       ear_weights(problem, OWN_INPUTS_ALL, ears, &ridge->of_spectra, has_inputs),
                   of_scales =
                       ear_weights(problem, OWN_INPUTS_ALL, ears, &ridge->of_scales, has_inputs),
                   unscaled = matrix_new_unset(ears, ridge->differences.cols),
                   scales = matrix_new(ears, 1);
    if (!work_continues(work, error))
        return false;
    matrix_multiply(PRODUCT_AB, 1, of_spectra, ridge->differences, 0, unscaled);
    matrix_multiply(PRODUCT_A_BT, 1, of_scales, ridge->scales, 0, scales);
    Predicting job = {.ridge = ridge,
                      .out = out,
                      .unscaled = unscaled,
                      .scales = scales,
                      .has_inputs = has_inputs,
                      .is_ablated = settings_switch(problem->call->settings, &SETTING_ABLATED)};
    if (!work_for(work, ears, finish_ear, &job, error))
        return false;
    if (!settings_is_default(problem->call->settings, &SETTING_BAND))
        fill_outside_band(problem->call->settings, problem->training->mean->spectra_db, out);
    return true;
}

static Footprint footprint(G_GNUC_UNUSED Settings settings, const Workload *workload)
{
    return (Footprint){.each_fold = workload->training_count * EAR_COUNT *
                                    workload->direction_count * FULL_BINS * sizeof(float) * 5 / 4};
}

const Method METHOD_RIDGE = {
    .choice = {"ridge", "Ridge",
               "Our predictor: the difference from the mean, from all measures, shrunk hard"},
    .uses = USES_MEASURES,
    .settings = SETTING_LIST(&SETTING_INPUTS, &SETTING_ABLATED, &SETTING_BAND, &SETTING_SMOOTHING),
    .predict = predict,
    .footprint = footprint,
};
