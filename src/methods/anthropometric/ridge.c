/* Our predictor from body measurements. It predicts only how an ear differs from the mean of all
 * ears, right ones mirrored, by ridge regression that shrinks hard; and likewise a scaling in
 * frequency (Middlebrooks 1999). Each penalty is chosen by leaving out one training person at a
 * time. An ear of another database is scaled towards, and differs from, the mean of its own. */
#include "hrtf/stretch.h"
#include "methods/anthropometric/bands.h"
#include "methods/anthropometric/ear_weights.h"

#include <math.h>

/* Scalings are searched in steps of 1%, and inner products are taken over every seventh direction,
 * in the papers' band. */
enum { SCALE_STEPS = 20, SAMPLE_STEP = 7, DIRECTIONS_AT_ONCE = 25 };
static const double SCALE_STEP = 0.01, ALIGNED_SHARE = 0.5;

/* Ears are numbered 2 * training subject + side, and right ears are mirrored. */
typedef struct Ridge {
    Grid grid;
    Head *heads;      /* views, one for each training subject */
    Heads *smoothed;  /* optional: what they are views of */
    Matrix pooled_db; /* the home's mean ear */
    Matrix scales;    /* [ear] */

    /* Each database's mean ear once its ears are scaled towards that, [database][direction and
     * bin]; which of those is each ear's; and the home's again, smoothed. */
    Matrix means_db;
    size_t *databases;
    Matrix aligned_db;

    /* Of each scaled home ear from its mean, smoothed more: [ear][direction and bin]. Those of
     * other databases would take many times the memory, and are made again for each prediction. */
    Matrix differences;

    TargetProducts of_spectra, of_scales;
} Ridge;

static void ridge_free(Ridge *ridge)
{
    Matrix *const matrices[] = {
        &ridge->pooled_db, &ridge->means_db,         &ridge->aligned_db,     &ridge->differences,
        &ridge->scales,    &ridge->of_spectra.cross, &ridge->of_spectra.own, &ridge->of_scales.own};
    for (size_t i = 0; i < G_N_ELEMENTS(matrices); i++)
        matrix_clear(matrices[i]);
    g_clear_pointer(&ridge->smoothed, heads_free);
    g_free(ridge->heads);
    g_free(ridge->databases);
    g_free(ridge);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ridge, ridge_free)

/* The work on the ears of one database. */
typedef struct Fitting {
    const Ridge *ridge;
    size_t first_ear, ears;
    Matrix candidates;              /* the mean ear at each scaling, sampled */
    Matrix sampled, smooth_sampled; /* every ear's difference, before and after smoothing */
} Fitting;

/* A view of one row. */
static Matrix training_spectrum(const Ridge *ridge, size_t ear, size_t direction)
{
    const Ear side = ear % EAR_COUNT;
    return matrix_rows(head_ear(&ridge->heads[ear / EAR_COUNT], side),
                       as_left_ear(&ridge->grid, side, direction), 1);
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

KERNEL static void find_scale(void *context, size_t index)
{
    const Fitting *job = context;
    const size_t ear = job->first_ear + index;
    const Matrix sample = sample_in_row(job->sampled, ear);
    for (size_t i = 0; i < sample.rows; i++)
        spectra_copy_band(training_spectrum(job->ridge, ear, i * SAMPLE_STEP),
                          matrix_rows(sample, i, 1));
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

static bool fit_scales(Fitting *job, Matrix pooled_db, const Work *work, GError **error)
{
    g_auto(Matrix) stretched = matrix_new(1, FULL_BINS);
    for (size_t step = 0; step < job->candidates.rows; step++) {
        const Stretch stretch = stretch_by(SCALE_STEP * ((double)step - SCALE_STEPS), FULL_BINS);
        const Matrix candidate = sample_in_row(job->candidates, step);
        for (size_t i = 0; i < candidate.rows; i++) {
            stretch_spectrum(&stretch, matrix_row(pooled_db, i * SAMPLE_STEP), stretched.data);
            spectra_copy_band(stretched, matrix_rows(candidate, i, 1));
        }
    }
    if (!work_for(work, job->ears, find_scale, job, error))
        return false;
    float *scales = job->ridge->scales.data + job->first_ear, mean = 0;
    for (size_t ear = 0; ear < job->ears; ear++)
        mean += scales[ear] / (float)job->ears;
    for (size_t ear = 0; ear < job->ears; ear++)
        scales[ear] -= mean;
    return true;
}

/* Sets the spectra of a scaled ear, from the direction `first` up to `end`. */
static void align_ear(const Ridge *ridge, size_t ear, size_t first, size_t end, float *aligned_db)
{
    const Stretch stretch = stretch_by(-ridge->scales.data[ear], FULL_BINS);
    for (size_t direction = first; direction < end; direction++)
        stretch_spectrum(&stretch, training_spectrum(ridge, ear, direction).data,
                         aligned_db + (direction - first) * FULL_BINS);
}

static float *own_mean_db(const Ridge *ridge, size_t ear, size_t direction)
{
    return matrix_row(ridge->means_db, ridge->databases[ear]) + direction * FULL_BINS;
}

/* The home's scaled ears are kept, to become their differences. */
static void average_ears(void *context, size_t first, size_t end)
{
    const Fitting *job = context;
    const Ridge *ridge = job->ridge;
    g_auto(Matrix) room = matrix_new_unset(end - first, FULL_BINS);
    for (size_t ear = job->first_ear; ear < job->first_ear + job->ears; ear++) {
        float *aligned_db = ear < ridge->differences.rows
                                ? matrix_row(ridge->differences, ear) + first * FULL_BINS
                                : room.data;
        align_ear(ridge, ear, first, end, aligned_db);
        row_add(own_mean_db(ridge, ear, first), 1 / (float)job->ears, aligned_db,
                room.rows * FULL_BINS);
    }
}

static void smooth_ear(void *context, size_t index)
{
    const Fitting *job = context;
    const Ridge *ridge = job->ridge;
    const size_t ear = job->first_ear + index, size = grid_size(&ridge->grid);
    g_auto(Matrix) room = {0};
    if (ear >= ridge->differences.rows) {
        room = matrix_new_unset(size, FULL_BINS);
        align_ear(ridge, ear, 0, size, room.data);
    }
    const Matrix difference = room.data ? room : spectra_in_row(ridge->differences, ear);
    row_add(difference.data, -1, own_mean_db(ridge, ear, 0), size * FULL_BINS);
    take_sample(difference, sample_in_row(job->sampled, ear));
    smooth(&ridge->grid, 1, difference);
    take_sample(difference, sample_in_row(job->smooth_sampled, ear));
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

/* The home database comes first, and its means are those of the ridge. */
static bool fit_database(Ridge *ridge, Fitting *job, const Work *work, GError **error)
{
    g_auto(Matrix) pooled_db =
        pooled_mean(&ridge->grid, ridge->heads + job->first_ear / EAR_COUNT, job->ears / EAR_COUNT);
    if (!fit_scales(job, pooled_db, work, error) ||
        !work_for_ranges(work, pooled_db.rows, DIRECTIONS_AT_ONCE, average_ears, job, error) ||
        !work_for(work, job->ears, smooth_ear, job, error))
        return false;
    if (job->first_ear == 0) {
        ridge->pooled_db = matrix_steal(&pooled_db);
        ridge->aligned_db = matrix_copy(spectra_in_row(ridge->means_db, 0));
        smooth(&ridge->grid, 0.5F, ridge->aligned_db);
    }
    return true;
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

static Ridge *ridge_new(Settings settings, const Split *split, const Heads *everyone)
{
    const Grid *grid = &split->cohort->grid;
    const size_t ears = EAR_COUNT * split->training_count, width = grid_size(grid) * FULL_BINS;
    const Matrix scale_products = matrix_new(ears, ears);
    Ridge *ridge = g_new(Ridge, 1);
    *ridge = (Ridge){.grid = *grid,
                     .heads = g_new(Head, split->training_count),
                     .databases = g_new(size_t, ears),
                     .differences = matrix_new_unset(EAR_COUNT * split->home_count, width),
                     .scales = matrix_new(1, ears),
                     .of_spectra = {matrix_new(ears, ears), matrix_new(ears, ears)},
                     .of_scales = {scale_products, scale_products}};
    size_t databases = 0;
    for (size_t first = 0, end = 0; first < split->training_count; first = end, databases++) {
        end = split_database_end(split, first);
        for (size_t ear = EAR_COUNT * first; ear < EAR_COUNT * end; ear++)
            ridge->databases[ear] = databases;
    }
    ridge->means_db = matrix_new(databases, width);
    for (size_t i = 0; i < split->training_count; i++)
        ridge->heads[i] = everyone->at[split->training[i]];
    ridge->smoothed = smooth_in_frequency(settings, ridge->heads, split->training_count);
    return ridge;
}

/* All that does not depend on the body measurements. */
static void *fit(const Call *call, size_t *bytes, GError **error)
{
    const Split *split = stage_get(call, &STAGE_SPLIT, error);
    const Heads *everyone = split ? stage_get(call, &STAGE_ON_GRID, error) : NULL;
    if (!everyone)
        return NULL;
    g_autoptr(Ridge) ridge = ridge_new(call->settings, split, everyone);
    const size_t ears = ridge->scales.cols,
                 samples = round_up(grid_size(&ridge->grid), SAMPLE_STEP) / SAMPLE_STEP;
    g_auto(Matrix) candidates = matrix_new_unset(2 * SCALE_STEPS + 1, samples * PAPER_STRIDE),
                   sampled = matrix_new_unset(ears, samples * PAPER_STRIDE),
                   smooth_sampled = matrix_new_unset(ears, samples * PAPER_STRIDE);
    for (size_t first = 0, end = 0; first < split->training_count; first = end) {
        end = split_database_end(split, first);
        Fitting job = {.ridge = ridge,
                       .first_ear = EAR_COUNT * first,
                       .ears = EAR_COUNT * (end - first),
                       .candidates = candidates,
                       .sampled = sampled,
                       .smooth_sampled = smooth_sampled};
        if (!fit_database(ridge, &job, &call->work, error))
            return NULL;
    }
    matrix_multiply(PRODUCT_AT_B, 1, ridge->scales, ridge->scales, 0, ridge->of_scales.own);
    matrix_multiply(PRODUCT_A_BT, 1, sampled, smooth_sampled, 0, ridge->of_spectra.cross);
    matrix_gram(PRODUCT_A_BT, 1, smooth_sampled, 0, ridge->of_spectra.own);
    matrix_mirror(ridge->of_spectra.own);
    /* It keeps the cohort's heads alive, so it must be as quick to go. */
    *bytes = matrix_bytes(ridge->differences) +
             split->training_count * matrix_bytes(everyone->at->spectra_db);
    return g_steal_pointer(&ridge);
}

static const Stage STAGE_RIDGE = {.phase = "ridge",
                                  .reads = SETTING_LIST(SPLIT_READS, &SETTING_SMOOTHING),
                                  .compute = fit,
                                  .free = (GDestroyNotify)ridge_free,
                                  .points_into_inputs = true};

typedef struct Borrowing {
    const Ridge *ridge;
    Matrix weights; /* [listener's ear][ear of another database] */
    Matrix sums;    /* [listener's ear][direction and bin] */
} Borrowing;

static void sum_other_ears(void *context, size_t first, size_t end)
{
    const Borrowing *job = context;
    const Ridge *ridge = job->ridge;
    g_auto(Matrix) differences = matrix_new_unset(job->weights.cols, (end - first) * FULL_BINS);
    for (size_t i = 0; i < differences.rows; i++) {
        const size_t ear = ridge->differences.rows + i;
        align_ear(ridge, ear, first, end, matrix_row(differences, i));
        row_add(matrix_row(differences, i), -1, own_mean_db(ridge, ear, first), differences.cols);
    }
    matrix_multiply(PRODUCT_AB, 1, job->weights, differences, 0,
                    matrix_cols(job->sums, first * FULL_BINS, differences.cols));
}

static void smooth_sum(void *context, size_t ear)
{
    const Borrowing *job = context;
    smooth(&job->ridge->grid, 1, spectra_in_row(job->sums, ear));
}

/* Sets `sums` to weighted sums of all the training ears' smoothed differences. Smoothing is linear,
 * so those of other databases are smoothed after they are summed. */
static bool sum_differences(const Ridge *ridge, Matrix weights, Matrix sums, const Work *work,
                            GError **error)
{
    const size_t home_ears = ridge->differences.rows, other_ears = weights.cols - home_ears;
    Borrowing job = {
        .ridge = ridge, .weights = matrix_cols(weights, home_ears, other_ears), .sums = sums};
    if (other_ears > 0 && (!work_for_ranges(work, grid_size(&ridge->grid), DIRECTIONS_AT_ONCE,
                                            sum_other_ears, &job, error) ||
                           !work_for(work, sums.rows, smooth_sum, &job, error)))
        return false;
    matrix_multiply(PRODUCT_AB, 1, matrix_cols(weights, 0, home_ears), ridge->differences,
                    other_ears > 0 ? 1 : 0, sums);
    return true;
}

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
    if (!work_continues(work, error) || !sum_differences(ridge, of_spectra, unscaled, work, error))
        return false;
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

static Footprint footprint(Settings settings, const Workload *workload)
{
    const size_t head_bytes = EAR_COUNT * workload->direction_count * FULL_BINS * sizeof(float),
                 at_home = MIN(workload->training_count, workload->cohort->home_count),
                 copied = settings_is_default(settings, &SETTING_SMOOTHING)
                              ? 0
                              : workload->training_count;
    /* The two samples are a quarter of a head. */
    return (Footprint){.each_fold = head_bytes * (at_home + copied + workload->training_count / 4)};
}

const Method METHOD_RIDGE = {
    .choice = {"ridge", "Ridge",
               "earmap's own: ridge regression of an ear's difference from the mean"},
    .uses = USES_ANTHROPOMETRY,
    .settings = SETTING_LIST(&SETTING_INPUTS, &SETTING_ABLATED, &SETTING_BAND, &SETTING_SMOOTHING),
    .predict = predict,
    .footprint = footprint,
};
