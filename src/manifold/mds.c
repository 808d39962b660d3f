/* Classical multidimensional scaling (Torgerson 1952). Of Euclidean distances it gives exactly the
 * principal components (Gower 1966), which take far less work. */
#include "manifold/direct_scaling.h"

static size_t bytes(const EmbeddingOptions *options, size_t count, size_t threads)
{
    return options->metric == DISTANCE_EUCLIDEAN ? EMBEDDER_PCA.bytes(options, count, threads)
                                                 : direct_scaling_bytes(options, count, threads);
}

/* Components past the points' own dimensions are zero. */
static void widen(Matrix *values, size_t dims)
{
    if (!values->data || values->cols >= dims)
        return;
    g_auto(Matrix) narrow = matrix_steal(values);
    *values = matrix_new(narrow.rows, dims);
    for (size_t row = 0; row < narrow.rows; row++)
        memcpy(matrix_row(*values, row), matrix_row(narrow, row), narrow.cols * sizeof(float));
}

static bool embed(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                  Embedding *embedding, GError **error)
{
    if (input->metric != DISTANCE_EUCLIDEAN)
        return direct_scaling_fit(input, 0, options->dims, options->seed, work, embedding, error);
    if (!EMBEDDER_PCA.embed(input, options, work, embedding, error))
        return false;
    widen(&embedding->coordinates, options->dims);
    widen(&embedding->remainders, options->dims);
    return true;
}

static bool place(const PlacingJob *job, const Work *work, Embedding *placed, GError **error)
{
    if (job->input->metric != DISTANCE_EUCLIDEAN)
        return direct_scaling_place(job, 0, work, placed, error);
    if (!EMBEDDER_PCA.place(job, work, placed, error))
        return false;
    widen(&placed->coordinates, job->options->dims);
    widen(&placed->remainders, job->options->dims);
    return true;
}

const Embedder EMBEDDER_MDS = {
    .choice = {"mds", "Classical MDS", "Keeps the distances between all pairs of points"},
    .is_nested = true,
    .keeps_units = true,
    .takes_moments = true,
    .bytes = bytes,
    .embed = embed,
    .place = place,
};
