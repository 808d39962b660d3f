/* The latent variable model (Romigh, equations 5 to 9), fitted by expectation and maximization at
 * each frequency, on linear magnitudes. */
#include "methods/sparse/latent.h"

#include "base/random.h"
#include "hrtf/decibels.h"
#include "methods/sparse/kernels/kernels.h"
#include "methods/sparse/slice.h"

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

LatentModel latent_new(size_t subjects, size_t bases, size_t directions, uint64_t seed)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    const LatentModel model = {.bases = matrix_new_in_lines(directions, bases),
                               .weights = matrix_new_in_lines(bases, subjects)};
    for (size_t basis = 0; basis < bases; basis++) {
        float total = 0;
        for (size_t i = 0; i < directions; i++) {
            matrix_row(model.bases, i)[basis] = (float)gsl_rng_uniform_pos(random);
            total += matrix_row(model.bases, i)[basis];
        }
        for (size_t i = 0; i < directions; i++)
            matrix_row(model.bases, i)[basis] *= 1 / total;
        for (size_t i = 0; i < subjects; i++)
            matrix_row(model.weights, basis)[i] = (float)gsl_rng_uniform_pos(random);
    }
    return model;
}

void latent_clear(LatentModel *model)
{
    matrix_clear(&model->bases);
    matrix_clear(&model->weights);
}

static void take_steps(const Factoring *job, size_t steps)
{
    const SparseKernels *own = sparse_kernels();
    for (size_t step = 0; step < steps; step++)
        own->update_factors(job);
}

/* The posterior of equation 7 is never formed: both updates need only the data over the model. */
void latent_fit(const LatentModel *model, Matrix magnitudes, size_t steps)
{
    g_auto(Matrix) ratios = matrix_new_in_lines(magnitudes.rows, magnitudes.cols),
                   by_subject = matrix_new_in_lines(model->weights.cols, model->weights.rows);
    const Factoring job = {.data = magnitudes,
                           .bases = model->bases,
                           .weights = model->weights,
                           .ratios = ratios,
                           .by_sample = by_subject};
    take_steps(&job, steps);
}

/* A new matrix, [basis][count], of a listener's weights with the bases fixed. Dividing by each
 * basis's mass at the measured directions fits the listener's scale too. */
static Matrix fit_listener(Matrix bases, const float *magnitudes, const Counts *counts,
                           size_t steps)
{
    const size_t most = counts_most(counts);
    const Matrix weights = matrix_new_in_lines(bases.cols, counts->length);
    g_auto(Matrix) data = matrix_new_in_lines(most, counts->length),
                   ratios = matrix_new_in_lines(most, counts->length),
                   scales = matrix_new_in_lines(bases.cols, counts->length),
                   masses = matrix_new(1, bases.cols);
    for (size_t count = 0; count < counts->length; count++) {
        memset(masses.data, 0, matrix_bytes(masses));
        for (size_t i = 0; i < counts->values[count]; i++) {
            matrix_row(data, i)[count] = magnitudes[i];
            row_add(masses.data, 1, matrix_row(bases, i), masses.stride);
        }
        for (size_t basis = 0; basis < bases.cols; basis++) {
            matrix_row(weights, basis)[count] = 1;
            matrix_row(scales, basis)[count] = 1 / masses.data[basis];
        }
    }
    const Factoring job = {.data = data,
                           .bases = matrix_rows(bases, 0, most),
                           .weights = weights,
                           .weight_scales = scales,
                           .ratios = ratios};
    take_steps(&job, steps);
    return weights;
}

KERNEL static void to_magnitudes(Matrix levels_db, float reference_db)
{
    for (size_t i = 0; i < levels_db.rows * levels_db.stride; i += VEC_LANES)
        vec_store(levels_db.data + i, power_of((vec_load(levels_db.data + i) - reference_db) / 2));
}

KERNEL static void to_levels(Matrix magnitudes, float reference_db)
{
    for (size_t i = 0; i < magnitudes.rows * magnitudes.stride; i += VEC_LANES)
        vec_store(magnitudes.data + i,
                  reference_db + 2 * decibels_of(vec_load(magnitudes.data + i)));
}

typedef struct Modelling {
    const Counts *counts;
    size_t bases, steps, seed;
} Modelling;

static void model_slice(const void *context, const Slice *slice)
{
    const Modelling *job = context;
    const Matrix training = slice->training_db;
    /* Relative to one value, so that the floor on entries means the same at any level. */
    const float reference_db = training.data[0];
    to_magnitudes(training, reference_db);
    to_magnitudes(slice->known_db, reference_db);
    g_auto(Matrix) magnitudes = matrix_new_in_lines(training.cols, training.rows);
    for (size_t direction = 0; direction < training.cols; direction++) {
        for (size_t subject = 0; subject < training.rows; subject++)
            matrix_row(magnitudes, direction)[subject] = matrix_row(training, subject)[direction];
    }
    g_auto(LatentModel) model =
        latent_new(training.rows, job->bases, training.cols,
                   random_stream(job->seed, EAR_COUNT * slice->bin + slice->ear));
    latent_fit(&model, magnitudes, job->steps);

    g_auto(Matrix) weights =
                       fit_listener(model.bases, slice->known_db.data, job->counts, job->steps),
                   guesses = matrix_new(training.cols, weights.cols);
    matrix_multiply(PRODUCT_AB, 1, model.bases, weights, 0, guesses);
    to_levels(guesses, reference_db);
    for (size_t i = 0; i < guesses.cols; i++) {
        for (size_t direction = 0; direction < guesses.rows; direction++)
            matrix_row(slice->guesses_db, i)[direction] = matrix_row(guesses, direction)[i];
    }
}

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    const Settings settings = problem->call->settings;
    const Modelling job = {.counts = &problem->counts,
                           .bases = settings_count(settings, &SETTING_BASES),
                           .steps = settings_count(settings, &SETTING_STEPS),
                           .seed = settings_count(settings, &SETTING_SEED)};
    return slices_predict(problem, model_slice, &job, out, error);
}

/* One bin's magnitudes and their ratios to the model; and the model. */
static Footprint footprint(Settings settings, const Workload *workload)
{
    const size_t columns =
        2 * workload->training_count + settings_count(settings, &SETTING_BASES) + MAX_COUNTS;
    return (Footprint){.each_fold = slices_bytes(workload) +
                                    workload->direction_count * columns * sizeof(float)};
}

const Method METHOD_LVM = {
    .choice = {"lvm", "lvm", "A latent variable model of the magnitudes, bin by bin"},
    .uses = USES_MEASURED_DIRECTIONS,
    .settings = SETTING_LIST(&SETTING_BASES, &SETTING_STEPS),
    .predict = predict,
    .keeps_to_paper_band = true,
    .footprint = footprint,
};
