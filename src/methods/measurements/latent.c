/* The latent variable model (Romigh, equations 5 to 9), fitted by expectation and maximization at
 * each frequency, on linear magnitudes. */
#include "methods/measurements/latent.h"

#include "base/random.h"
#include "methods/method.h"

#include <math.h>

static const Setting SETTING_BASES = {.name = "lvm-bases",
                                      .kind = &KIND_NUMBER,
                                      .initial = "30",
                                      .label = "lvm bases",
                                      .help =
                                          "Bases of the latent variable model at each frequency",
                                      .min = 1,
                                      .max = 200};
static const Setting SETTING_STEPS = {.name = "lvm-steps",
                                      .kind = &KIND_NUMBER,
                                      .initial = "50",
                                      .label = "lvm steps",
                                      .help = "Steps of expectation and maximization",
                                      .min = 1,
                                      .max = 1000};

/* Multiplying would take unused entries down to denormal numbers, which are slow. */
static const float LEAST_ENTRY = 1e-12F;

INLINE float row_sum(const float *row, size_t count)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += row[i];
    return sum;
}

INLINE void scale_entries(Matrix matrix, Matrix factors)
{
    for (size_t i = 0; i < matrix.rows * matrix.stride; i++)
        matrix.data[i] = MAX(matrix.data[i] * factors.data[i], LEAST_ENTRY);
}

INLINE void normalize_rows(Matrix matrix)
{
    for (size_t row = 0; row < matrix.rows; row++) {
        float *entries = matrix_row(matrix, row);
        const float scale = 1 / row_sum(entries, matrix.cols);
        for (size_t i = 0; i < matrix.cols; i++)
            entries[i] *= scale;
    }
}

LatentModel latent_new(size_t subjects, size_t bases, size_t directions, uint64_t seed)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    const LatentModel model = {matrix_new(bases, directions), matrix_new(subjects, bases)};
    for (size_t basis = 0; basis < bases; basis++) {
        for (size_t i = 0; i < directions; i++)
            matrix_row(model.bases, basis)[i] = (float)gsl_rng_uniform_pos(random);
        for (size_t i = 0; i < subjects; i++)
            matrix_row(model.weights, i)[basis] = (float)gsl_rng_uniform_pos(random);
    }
    normalize_rows(model.bases);
    return model;
}

void latent_clear(LatentModel *model)
{
    matrix_clear(&model->bases);
    matrix_clear(&model->weights);
}

/* The posterior of equation 7 is never formed: both updates need only the data over the model. */
KERNEL void latent_fit(const LatentModel *model, Matrix magnitudes, size_t steps)
{
    g_auto(Matrix) ratios = matrix_copy(magnitudes), for_bases = matrix_copy(model->bases),
                   for_weights = matrix_copy(model->weights);
    for (size_t step = 0; step < steps; step++) {
        matrix_multiply(PRODUCT_AB, 1, model->weights, model->bases, 0, ratios);
        for (size_t i = 0; i < ratios.rows * ratios.stride; i++)
            ratios.data[i] = magnitudes.data[i] / MAX(ratios.data[i], 1e-30F);
        matrix_multiply(PRODUCT_A_BT, 1, ratios, model->bases, 0, for_weights);
        matrix_multiply(PRODUCT_AT_B, 1, model->weights, ratios, 0, for_bases);
        scale_entries(model->weights, for_weights);
        scale_entries(model->bases, for_bases);
        normalize_rows(model->bases);
    }
}

/* Fits a listener's weights with the bases fixed. Dividing by each basis's mass at the measured
 * directions fits the listener's scale too. */
KERNEL static void fit_listener(Matrix measured_bases, const float *magnitudes, size_t steps,
                                Matrix weights)
{
    const size_t count = measured_bases.cols;
    g_auto(Matrix) ratios = matrix_new(1, count);
    for (size_t basis = 0; basis < weights.cols; basis++)
        weights.data[basis] = 1;
    for (size_t step = 0; step < steps; step++) {
        memset(ratios.data, 0, matrix_bytes(ratios));
        for (size_t basis = 0; basis < weights.cols; basis++)
            row_add(ratios.data, weights.data[basis], matrix_row(measured_bases, basis),
                    ratios.stride);
        for (size_t i = 0; i < count; i++)
            ratios.data[i] = magnitudes[i] / ratios.data[i];
        for (size_t basis = 0; basis < weights.cols; basis++) {
            const float *entries = matrix_row(measured_bases, basis);
            float support = 0, mass = 0;
#pragma omp simd reduction(+ : support, mass)
            for (size_t i = 0; i < count; i++) {
                support += entries[i] * ratios.data[i];
                mass += entries[i];
            }
            weights.data[basis] = MAX(weights.data[basis] * support / mass, LEAST_ENTRY);
        }
    }
}

typedef struct Modelling {
    const Problem *problem;
    const Heads *out;
} Modelling;

static void model_bin(void *context, size_t index)
{
    const Modelling *job = context;
    const Problem *problem = job->problem;
    const size_t ear = index % EAR_COUNT, bin = index / EAR_COUNT,
                 steps = settings_count(problem->call->settings, &SETTING_STEPS);
    g_auto(Matrix) magnitudes = training_set_slice(problem->training, ear, bin),
                   known = matrix_new(1, counts_most(&problem->counts));
    /* Relative to one value, so that the floor on entries means the same at any level. */
    const float reference_db = magnitudes.data[0], per_db = (float)(G_LN10 / 20);
    for (size_t subject = 0; subject < magnitudes.rows; subject++) {
        for (size_t i = 0; i < magnitudes.cols; i++)
            matrix_row(magnitudes, subject)[i] =
                expf(per_db * (matrix_row(magnitudes, subject)[i] - reference_db));
    }
    for (size_t i = 0; i < known.cols; i++)
        known.data[i] =
            expf(per_db * (matrix_row(head_ear(problem->known, ear), i)[bin] - reference_db));
    g_auto(LatentModel) model = latent_new(
        magnitudes.rows, settings_count(problem->call->settings, &SETTING_BASES), magnitudes.cols,
        random_stream(settings_count(problem->call->settings, &SETTING_SEED), index));
    latent_fit(&model, magnitudes, steps);

    g_auto(Matrix) weights = matrix_new(problem->counts.length, model.bases.rows),
                   guesses = matrix_new(weights.rows, magnitudes.cols);
    for (size_t i = 0; i < weights.rows; i++)
        fit_listener(matrix_cols(model.bases, 0, problem->counts.values[i]), known.data, steps,
                     matrix_rows(weights, i, 1));
    matrix_multiply(PRODUCT_AB, 1, weights, model.bases, 0, guesses);
    for (size_t i = 0; i < guesses.rows; i++) {
        for (size_t direction = 0; direction < guesses.cols; direction++)
            matrix_row(head_ear(&job->out->at[i], ear), direction)[bin] =
                reference_db + logf(matrix_row(guesses, i)[direction]) / per_db;
    }
}

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    return work_for(&problem->call->work, EAR_COUNT * PAPER_BINS, model_bin,
                    &(Modelling){problem, out}, error);
}

const Method METHOD_LVM = {
    .choice = {"lvm", "lvm", "A latent variable model of the magnitudes, bin by bin"},
    .uses = USES_MEASUREMENTS,
    .settings = SETTING_LIST(&SETTING_BASES, &SETTING_STEPS),
    .predict = predict,
    .keeps_to_paper_band = true,
};
