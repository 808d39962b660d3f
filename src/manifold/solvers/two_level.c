/* A preconditioner by aggregation (Vanek, Mandel and Brezina 1996): what is even over each cluster
 * is solved for exactly. The rest has eigenvalues near 1, and is left as it is. */
#include "manifold/solvers/two_level.h"

#include "base/memory.h"
#include "manifold/solvers/lobpcg.h"

#include <cblas.h>
#include <lapacke.h>

enum { MAX_CLUSTERS = 2500 };

typedef struct Coarse {
    const Cost *cost;
    size_t size;
    uint32_t *owners; /* each point's cluster, numbered without gaps */
    double *factor;   /* [size][size] */
} Coarse;

static size_t number_clusters(const Cost *cost, uint32_t *owners)
{
    g_autofree uint32_t *numbers = array_new0(uint32_t, cost->size);
    uint32_t count = 0;
    for (size_t i = 0; i < cost->size; i++) {
        if (numbers[cost->clusters[i]] == 0)
            numbers[cost->clusters[i]] = ++count;
        owners[i] = numbers[cost->clusters[i]] - 1;
    }
    return count;
}

static bool factor_coarse(const Coarse *coarse)
{
    const Cost *cost = coarse->cost;
    for (size_t term = 0; term < cost->term_count; term++) {
        const int at = cost->starts[term], from = cost->members[at];
        const size_t a = coarse->owners[from], b = coarse->owners[cost->members[at + 1]];
        if (a == b)
            continue;
        const double root = cost->values[at] * cost->trivial[from], weight = root * root;
        coarse->factor[a * coarse->size + a] += weight;
        coarse->factor[b * coarse->size + b] += weight;
        coarse->factor[MAX(a, b) * coarse->size + MIN(a, b)] -= weight;
    }
    /* Tying one cluster down makes the matrix definite, and changes only the trivial share. */
    coarse->factor[0] *= 2;
    const int size = (int)coarse->size;
    return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', size, coarse->factor, size) == 0;
}

static bool precondition(void *context, double *block, size_t width, G_GNUC_UNUSED GError **error)
{
    const Coarse *coarse = context;
    const double *trivial = coarse->cost->trivial;
    g_autofree double *sums = g_new0(double, (coarse->size * width));
    for (size_t i = 0; i < coarse->cost->size; i++) {
        for (size_t k = 0; k < width; k++)
            sums[coarse->owners[i] * width + k] += trivial[i] * block[i * width + k];
    }
    const int size = (int)coarse->size;
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, size, (int)width,
                1, coarse->factor, size, sums, (int)width);
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasTrans, CblasNonUnit, size, (int)width, 1,
                coarse->factor, size, sums, (int)width);
    for (size_t i = 0; i < coarse->cost->size; i++) {
        for (size_t k = 0; k < width; k++)
            block[i * width + k] += trivial[i] * sums[coarse->owners[i] * width + k];
    }
    return true;
}

bool two_level_solve(const Cost *cost, size_t count, const Work *work, double *vectors,
                     GError **error)
{
    g_autofree uint32_t *owners = array_new(uint32_t, cost->size);
    const size_t size = number_clusters(cost, owners);
    if (size > MAX_CLUSTERS)
        return fail(error, ERROR_NUMERIC, "the graph has too many clusters");
    g_autofree double *factor = array_new0(double, (size * size));
    Coarse coarse = {.cost = cost, .size = size, .owners = owners, .factor = factor};
    if (!factor_coarse(&coarse))
        return fail(error, ERROR_NUMERIC, "the clusters' matrix could not be factored");
    return lobpcg(cost, &(Preconditioner){precondition, &coarse}, count, work, vectors, error);
}
