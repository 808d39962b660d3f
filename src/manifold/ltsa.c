/* Local tangent space alignment (Zhang and Zha 2004): the coordinates are those that come nearest
 * to an affine map of every neighbourhood's own principal components. */
#include "base/memory.h"
#include "manifold/patch.h"
#include "manifold/spectral.h"

#include <cblas.h>
#include <math.h>

enum { CHUNK = 128 };

/* A patch has dims + 1 terms with the same members: the constant, then its components. */
typedef struct Alignment {
    const EmbeddingInput *input;
    const Cost *cost;
    size_t dims;
} Alignment;

/* As in scikit-learn, a point's patch is its neighbours without itself. But a point that is in no
 * other patch joins its own, or nothing would hold it. */
static Cost lay_out_patches(const Adjacency *neighbourhoods, size_t count, size_t dims)
{
    const size_t *starts = neighbourhoods->starts;
    Cost cost = cost_new(count, count * (dims + 1), (starts[count] + count) * (dims + 1));
    cost.diagonal = array_new0(double, count);
    for (size_t arc = 0; arc < starts[count]; arc++)
        cost.diagonal[neighbourhoods->arcs[arc].to]++;
    int end = 0;
    for (size_t point = 0; point < count; point++) {
        for (size_t term = 0; term <= dims; term++) {
            for (size_t arc = starts[point]; arc < starts[point + 1]; arc++)
                cost.members[end++] = (int)neighbourhoods->arcs[arc].to;
            if (cost.diagonal[point] == 0)
                cost.members[end++] = (int)point;
            cost.starts[point * (dims + 1) + term + 1] = end;
        }
        cost.diagonal[point] = MAX(cost.diagonal[point], 1);
    }
    return cost;
}

/* Centres inner products on the points' mean. It also gives the constant vector the lowest
 * eigenvalue, so that no component can mix with it where the patch is flat. */
static void centre(double *gram, size_t size)
{
    const int n = (int)size;
    g_autofree double *shares = g_new(double, size), *means = g_new0(double, size);
    for (size_t i = 0; i < size; i++)
        shares[i] = 1 / (double)size;
    cblas_dsymv(CblasRowMajor, CblasLower, n, 1, gram, n, shares, 1, 0, means, 1);
    const double offset =
        cblas_ddot(n, means, 1, shares, 1) - (cblas_dasum(n, gram, n + 1) + DBL_MIN) / (double)size;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++)
            gram[i * size + j] += offset - means[i] - means[j];
    }
}

static bool fit_patch(const Alignment *job, size_t point, GError **error)
{
    const int *starts = job->cost->starts + point * (job->dims + 1);
    const size_t size = (size_t)(starts[1] - starts[0]);
    g_autofree double *vectors =
        patch_gram(job->input, job->cost->members + starts[0], size, point);
    g_autofree double *variances = g_new(double, size);
    centre(vectors, size);
    if (!eigen_all(vectors, size, variances, error))
        return false;
    double *terms = job->cost->values + starts[0];
    for (size_t i = 0; i < size; i++) {
        terms[i] = 1 / sqrt((double)size);
        for (size_t dim = 1; dim <= job->dims; dim++)
            terms[dim * size + i] = dim < size ? vectors[(size - dim) * size + i] : 0;
    }
    return true;
}

static bool fit_chunk(void *context, size_t chunk, GError **error)
{
    const Alignment *job = context;
    for (size_t point = chunk * CHUNK; point < MIN((chunk + 1) * CHUNK, job->cost->size); point++) {
        if (!fit_patch(job, point, error))
            return false;
    }
    return true;
}

static bool embed(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                  Embedding *embedding, GError **error)
{
    if (input->graph->has_equal_lengths)
        return fail(
            error, ERROR_USAGE,
            "LTSA flattens the points themselves, so " NAMING("lengths") " cannot be equal");
    const size_t count = input->points.count;
    g_auto(Adjacency) neighbourhoods = neighbourhoods_of(input, input->join_count);
    g_auto(Cost) cost = lay_out_patches(&neighbourhoods, count, options->dims);
    cost.clusters = input->graph->clusters;
    Alignment job = {input, &cost, options->dims};
    work_begin(work, "tangents");
    return work_try_each(work, round_up(count, CHUNK) / CHUNK, fit_chunk, &job, error) &&
           spectral_embed(&cost, input, options->dims, work, embedding, error);
}

static bool check(const EmbeddingOptions *options, G_GNUC_UNUSED size_t count, size_t columns,
                  GError **error)
{
    if (options->dims > columns)
        return fail(error, ERROR_USAGE,
                    NAMING("dims") " cannot be %zu: LTSA has one component a column; give %zu",
                    options->dims, columns);
    return options->neighbours >= options->dims + 2 ||
           fail(error, ERROR_USAGE,
                NAMING("k") " cannot be %zu: LTSA in %zu dimensions needs at least %zu",
                options->neighbours, options->dims, options->dims + 2);
}

static size_t bytes(const EmbeddingOptions *options, size_t count, G_GNUC_UNUSED size_t threads)
{
    return spectral_bytes(count, options->dims + 1, options->neighbours + 1, options->dims);
}

const Embedder EMBEDDER_LTSA = {
    .choice = {"ltsa", "LTSA", "Flattens each neighbourhood, and lines the patches up"},
    .settings = SETTING_LIST(&SETTING_K),
    .omits_outliers = true,
    .check = check,
    .neighbour_count = embedder_k_neighbours,
    .bytes = bytes,
    .embed = embed,
    .place = patch_place,
};
