/* The weights, their form in distances alone, and the placing of new points are all from Saul and
 * Roweis (2003). */
#include "manifold/patch.h"

#include "manifold/placing.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

enum { MOST_TRIES = 8 };

/* This share of the trace settles the weights where there are more neighbours than dimensions. It
 * is scikit-learn's `reg`. */
static const double REGULARIZATION = 1e-3;

static double squared_euclidean(const EmbeddingInput *input, size_t index, size_t other)
{
    const float distance = distance_of_pair(input->metric, &input->points, index, other);
    return pow(distance_as_euclidean(input->metric, distance), 2);
}

/* By the law of cosines, from each member's squared distance to the origin. */
static double *gram_of_distances(const EmbeddingInput *input, const int *members, size_t count,
                                 const double *squared)
{
    double *gram = g_new0(double, (count * count));
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j <= i; j++) {
            const double across = squared_euclidean(input, (size_t)members[i], (size_t)members[j]);
            gram[i * count + j] = (squared[i] + squared[j] - across) / 2;
        }
    }
    return gram;
}

double *patch_gram(const EmbeddingInput *input, const int *members, size_t count, size_t origin)
{
    if (input->metric == DISTANCE_PRECOMPUTED) {
        g_autofree double *squared = g_new(double, count);
        for (size_t i = 0; i < count; i++)
            squared[i] = squared_euclidean(input, origin, (size_t)members[i]);
        return gram_of_distances(input, members, count, squared);
    }
    const size_t columns = input->points.matrix.cols;
    g_autofree double *offsets = g_new(double, (count * columns));
    const float *centre = points_at(&input->points, origin);
    for (size_t i = 0; i < count; i++) {
        const float *point = points_at(&input->points, (size_t)members[i]);
        for (size_t column = 0; column < columns; column++)
            offsets[i * columns + column] = (double)point[column] - centre[column];
    }
    double *gram = g_new0(double, (count * count));
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)count, (int)columns, 1, offsets,
                (int)columns, 0, gram, (int)count);
    return gram;
}

static bool solve_weights(const double *gram, size_t count, double ridge, double *weights)
{
    g_autofree double *factor = g_memdup2(gram, count * count * sizeof *gram);
    for (size_t i = 0; i < count; i++) {
        factor[i * count + i] += ridge;
        weights[i] = 1;
    }
    const int n = (int)count;
    return LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', n, 1, factor, n, weights, n) == 0;
}

/* Distances that no points could have give products with negative eigenvalues. The ridge is then
 * raised until it outweighs those with room to spare. */
bool patch_weights(const double *gram, size_t count, double *weights)
{
    const double trace = cblas_dasum((int)count, gram, (int)count + 1);
    double ridge = trace > 0 ? REGULARIZATION * trace : 1;
    if (solve_weights(gram, count, ridge, weights))
        return true;
    for (size_t i = 0; i < MOST_TRIES; i++) {
        ridge *= 10;
        if (solve_weights(gram, count, ridge, weights))
            return solve_weights(gram, count, 2 * ridge, weights);
    }
    return false;
}

static void place_point(const void *context, const Arc *near, size_t count, double *position)
{
    const PlacingJob *job = context;
    g_autofree int *members = g_new(int, count);
    g_autofree double *squared = g_new(double, count), *weights = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        members[i] = (int)near[i].to;
        squared[i] = pow(distance_as_euclidean(job->input->metric, near[i].length), 2);
    }
    g_autofree double *gram = gram_of_distances(job->input, members, count, squared);
    const bool has_weights = patch_weights(gram, count, weights);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        weights[i] = has_weights ? weights[i] : 1;
        sum += weights[i];
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t dim = 0; dim < job->fitted->coordinates.cols; dim++)
            position[dim] +=
                weights[i] / sum * embedding_coordinate(job->fitted, (size_t)members[i], dim);
    }
}

bool patch_place(const PlacingJob *job, const Work *work, Embedding *placed, GError **error)
{
    return placing_each(job, place_point, job, work, placed, error);
}
