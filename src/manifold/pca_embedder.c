/* Principal component analysis as an embedding (Pearson 1901). It is done in single precision, and
 * again in double where a wanted component is small enough to be lost in the first
 * one's rounding. */
#include "base/memory.h"
#include "manifold/double_axes.h"
#include "manifold/embedder.h"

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

static size_t bytes(G_GNUC_UNUSED const EmbeddingOptions *options, size_t count,
                    G_GNUC_UNUSED size_t threads)
{
    return count * round_up(EMBEDDING_DIMS, VEC_LANES) * sizeof(float);
}

static bool project_finely(const DoublePoints *points, const Work *work, Embedding *embedding,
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
    const Points *points = &input->given.rounded;
    g_autoptr(Pca) pca = pca_fit(points, EMBEDDING_DIMS, work, error);
    if (!pca)
        return false;
    const double *variances = pca->axes.values;
    const size_t wanted = MIN(options->dims, pca->axes.vectors.rows);
    const bool projected = variances[wanted - 1] >= RESOLVED * variances[0]
                               ? pca_project(pca, points, work, &embedding->coordinates, error)
                               : project_finely(&input->given, work, embedding, error);
    if (projected)
        embedding_assess_euclidean(embedding, points);
    return projected;
}

const Embedder EMBEDDER_PCA = {
    .choice = {"pca", "PCA", "Casts the widest flat shadow of the points"},
    .is_nested = true,
    .keeps_units = true,
    .check = check,
    .bytes = bytes,
    .embed = embed,
};
