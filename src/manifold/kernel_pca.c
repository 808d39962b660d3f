/* Kernel PCA (Scholkopf, Smola and Muller 1998) with the Gaussian kernel exp(-gamma d^2). */
#include "manifold/direct_scaling.h"

#include <math.h>

static const Setting SETTING_GAMMA = {
    .name = "gamma",
    .kind = &KIND_REAL,
    .initial = "auto",
    .zero_word = "auto",
    .section = "Kernel PCA",
    .label = "Gamma",
    .help = "Kernel PCA: the kernel is exp(-gamma d^2); auto is 1 over the total variance",
    .max = 1000000000};

/* The user's units to one of the distances'. */
static double unit_of(const EmbeddingInput *input, const EmbeddingOptions *options)
{
    return options->unit > 0 && !distance_is_angular(input->metric) ? options->unit : 1;
}

/* Half the mean squared distance between two points, by any metric. */
static double total_variance(const EmbeddingInput *input)
{
    const Points *points = &input->points;
    double sum = 0;
    if (input->metric != DISTANCE_EUCLIDEAN) {
        g_autofree PairDistance *pairs = embedding_sample_pairs(input->metric, points);
        for (size_t i = 0; i < EMBEDDING_SAMPLE_PAIRS; i++)
            sum += pow(pairs[i].distance, 2);
        return sum / (2 * EMBEDDING_SAMPLE_PAIRS);
    }
    const size_t columns = points->matrix.cols;
    g_autofree double *means = g_new0(double, columns);
    for (size_t i = 0; i < points->count; i++) {
        for (size_t column = 0; column < columns; column++)
            means[column] += points_at(points, i)[column] / (double)points->count;
    }
    for (size_t i = 0; i < points->count; i++) {
        for (size_t column = 0; column < columns; column++)
            sum += pow(points_at(points, i)[column] - means[column], 2);
    }
    return sum / (double)points->count;
}

/* In the distances' units. On standardized columns auto is scikit-learn's default, 1 over their
 * number; on others that default can make every point a stranger to all the rest. */
static double gamma_of(const EmbeddingInput *input, const EmbeddingOptions *options)
{
    const double given = settings_real(options->settings, &SETTING_GAMMA);
    if (given > 0)
        return given * pow(unit_of(input, options), 2);
    const double variance = total_variance(input);
    return variance > 0 ? 1 / variance : 1;
}

static void settle(const EmbeddingInput *input, EmbeddingOptions *options)
{
    if (settings_is_default(options->settings, &SETTING_GAMMA))
        embedding_options_note(options, &SETTING_GAMMA,
                               gamma_of(input, options) / pow(unit_of(input, options), 2));
}

/* Whether the kernel is so narrow that its matrix is the identity, with every eigenvalue 1. */
static bool sees_only_strangers(const EmbeddingInput *input, double gamma, Matrix coordinates)
{
    double eigenvalue = 0;
    for (size_t row = 0; row < coordinates.rows; row++)
        eigenvalue += pow(*matrix_row(coordinates, row), 2);
    return fabs(eigenvalue - 1) < 1e-3 && gamma * total_variance(input) > 10;
}

static bool embed(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                  Embedding *embedding, GError **error)
{
    const double gamma = gamma_of(input, options);
    if (!direct_scaling_fit(input, gamma, options->dims, options->seed, work, embedding, error))
        return false;
    return !sees_only_strangers(input, gamma, embedding->coordinates) ||
           fail(error, ERROR_USAGE,
                NAMING("gamma") " cannot be %s: no two points are similar then, so any picture "
                                "would do; give less, or auto",
                settings_text(options->settings, &SETTING_GAMMA));
}

static bool place(const PlacingJob *job, const Work *work, Embedding *placed, GError **error)
{
    return direct_scaling_place(job, gamma_of(job->input, job->options), work, placed, error);
}

const Embedder EMBEDDER_KERNEL_PCA = {
    .choice = {"kpca", "Kernel PCA", "PCA of how similar each point is to all the others"},
    .settings = SETTING_LIST(&SETTING_GAMMA),
    .is_nested = true,
    .bytes = direct_scaling_bytes,
    .settle = settle,
    .embed = embed,
    .place = place,
};
