/* Principal component analysis as an embedding (Pearson 1901). It is done in single precision, and
 * again in double where a wanted component is small enough to be lost in the first
 * one's rounding. Of a table of distances, it is classical scaling (Gower 1966). */
#include "base/memory.h"
#include "manifold/direct_scaling.h"
#include "manifold/double_axes.h"

/* Single precision leaves a variance of this share of the largest about three correct digits. */
static const double RESOLVED = 1e-4;

static bool check(const EmbeddingOptions *options, G_GNUC_UNUSED size_t count, size_t columns,
                  GError **error)
{
    return options->dims <= columns ||
           fail(error, ERROR_USAGE,
                NAMING("dims") " cannot be %zu: PCA has one component a column; give %zu",
                options->dims, columns);
}

static size_t bytes(const EmbeddingOptions *options, size_t count, size_t threads)
{
    if (options->metric == DISTANCE_PRECOMPUTED)
        return direct_scaling_bytes(options, count, threads);
    return count * round_up(EMBEDDING_DIMS, VEC_LANES) * sizeof(float);
}

static bool project_in_double(const DoublePoints *points, const Work *work, Embedding *embedding,
                              GError **error)
{
    const size_t count = points->rounded.count, columns = points->rounded.matrix.cols;
    if (!memory_require((count + 3 * columns) * columns * sizeof(double),
                        "PCA of such unequal scales", "try fewer points or columns", error))
        return false;
    g_autofree double *values = array_new(double, (count * columns));
    for (size_t i = 0; i < count; i++) {
        for (size_t column = 0; column < columns; column++)
            values[i * columns + column] = double_value(points, i, column);
    }
    return double_components(values, count, columns, MIN(columns, EMBEDDING_DIMS), work, embedding,
                             error);
}

static bool embed(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                  Embedding *embedding, GError **error)
{
    if (input->metric == DISTANCE_PRECOMPUTED)
        return direct_scaling_fit(input, 0, EMBEDDING_DIMS, options->seed, work, embedding, error);
    const Points *points = &input->given.rounded;
    const Pca *pca = embedding->pca =
        input->moments ? pca_from_moments(input->moments, EMBEDDING_DIMS, work, error)
                       : pca_fit(points, EMBEDDING_DIMS, work, error);
    if (!pca)
        return false;
    const double *variances = pca->axes.values;
    const size_t wanted = MIN(options->dims, pca->axes.vectors.rows);
    const bool projected = input->moments || variances[wanted - 1] >= RESOLVED * variances[0]
                               ? pca_project(pca, points, work, &embedding->coordinates, error)
                               : project_in_double(&input->given, work, embedding, error);
    if (projected)
        embedding_assess_directly(embedding, input->metric, points);
    return projected;
}

static bool place(const PlacingJob *job, const Work *work, Embedding *placed, GError **error)
{
    const Pca *pca = job->fitted->pca;
    if (!pca)
        return direct_scaling_place(job, 0, work, placed, error);
    if (!pca->remainders.data)
        return pca_project(pca, &job->fresh.given.rounded, work, &placed->coordinates, error);
    double_project(job->fitted, &job->input->given, &job->fresh.given, placed);
    return work_continues(work, error);
}

static void invert(const Embedding *fitted, Matrix coordinates, Matrix points)
{
    pca_invert(fitted->pca, coordinates, points);
}

const Embedder EMBEDDER_PCA = {
    .choice = {"pca", "PCA", "Casts the widest flat shadow of the points"},
    .is_nested = true,
    .gives_all_dims = true,
    .keeps_units = true,
    .takes_moments = true,
    .check = check,
    .bytes = bytes,
    .embed = embed,
    .place = place,
    .invert = invert,
};
