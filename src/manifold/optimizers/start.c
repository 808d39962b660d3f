/* The spectral start is subspace iteration with a Chebyshev filter (Zhou, Saad, Tiago and
 * Chelikowsky 2006) on the graph's random walk. A start needs only two or three digits, and this
 * gets them in about linear time, where a factorization fills in on data of many dimensions. */
#include "manifold/optimizers/start.h"

#include "base/memory.h"
#include "base/random.h"
#include "manifold/pca.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_float.h>
#include <lapacke.h>
#include <math.h>

enum { SPARE_COLUMNS = 5, ROUNDS = 6, GREATEST_DEGREE = 120, ROWS_A_TURN = 2048 };

/* How far one round may favour the smoothest column. More would lose the others to rounding. */
static const double GAIN = 200;

void start_shake(Matrix start, float scale, double deviation, uint64_t seed)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    for (size_t i = 0; i < start.rows; i++) {
        float *row = matrix_row(start, i);
        for (size_t dim = 0; dim < start.cols; dim++)
            row[dim] = scale * row[dim] + (float)gsl_ran_gaussian_ziggurat(random, deviation);
    }
}

bool start_principal(const Points *points, size_t dims, const Work *work, Matrix *start,
                     GError **error)
{
    g_auto(Matrix) components = {0};
    g_autoptr(Pca) pca = pca_fit_to_sample(points, dims, work, error);
    if (!pca || !pca_project(pca, points, work, &components, error))
        return false;
    /* The sample may have missed the few points that hold most of the variance. */
    const double deviation =
        gsl_stats_float_sd(components.data, components.stride, components.rows);
    *start = matrix_new(points->count, dims);
    for (size_t i = 0; i < points->count; i++) {
        for (size_t dim = 0; dim < MIN(dims, components.cols); dim++) {
            const float value = (float)(matrix_row(components, i)[dim] / deviation);
            matrix_row(*start, i)[dim] = isfinite(value) ? value : 0;
        }
    }
    return true;
}

static size_t block_columns(size_t dims)
{
    return round_up(dims + SPARE_COLUMNS, VEC_LANES);
}

size_t start_bytes(size_t count, size_t dims)
{
    return count * (3 * block_columns(dims) + 1) * sizeof(float);
}

typedef struct RandomWalk {
    const Affinities *ties;
    const Edge *joins;
    size_t join_count;
    float *degrees;
    const Work *work;
} RandomWalk;

/* out = walked * (the neighbours' weighted mean of in) + stayed * in + kept * out */
typedef struct Stride {
    const RandomWalk *walk;
    Matrix in, out;
    float walked, stayed, kept;
} Stride;

KERNEL static void stride_rows(void *context, size_t first, size_t end)
{
    const Stride stride = *(const Stride *)context;
    const Affinities ties = *stride.walk->ties;
    for (size_t i = first; i < end; i++) {
        for (size_t col = 0; col < stride.in.cols; col += VEC_LANES) {
            Vec sums[VEC_LANES / 2] = {0};
            for (size_t at = ties.starts[i]; at < ties.starts[i + 1]; at += VEC_LANES) {
                UNROLL
                for (size_t j = 0; j < VEC_LANES; j++)
                    sums[j / 2] += ties.weights[at + j] *
                                   vec_load(matrix_row(stride.in, ties.others[at + j]) + col);
            }
            const Vec sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
            float *out = matrix_row(stride.out, i) + col;
            vec_store(out, stride.walked / stride.walk->degrees[i] * sum +
                               stride.stayed * vec_load(matrix_row(stride.in, i) + col) +
                               stride.kept * vec_load(out));
        }
    }
}

static bool take_stride(Stride stride, GError **error)
{
    const RandomWalk *walk = stride.walk;
    if (!work_for_ranges(walk->work, stride.in.rows, ROWS_A_TURN, stride_rows, &stride, error))
        return false;
    for (const Edge *join = walk->joins; join < walk->joins + walk->join_count; join++) {
        const uint32_t ends[] = {join->from, join->to};
        for (size_t i = 0; i < 2; i++)
            row_add(matrix_row(stride.out, ends[i]), stride.walked / walk->degrees[ends[i]],
                    matrix_row(stride.in, ends[1 - i]), stride.in.stride);
    }
    return true;
}

static float *degrees_of(const RandomWalk *walk)
{
    const Affinities *ties = walk->ties;
    float *degrees = array_new(float, ties->count);
    for (size_t i = 0; i < ties->count; i++)
        degrees[i] = affinities_degree(ties, i);
    for (size_t i = 0; i < walk->join_count; i++) {
        degrees[walk->joins[i].from]++;
        degrees[walk->joins[i].to]++;
    }
    return degrees;
}

static void swap(Matrix *a, Matrix *b)
{
    const Matrix held = *a;
    *a = *b;
    *b = held;
}

/* Damps what the block has of eigenvalues from -1 to `cutoff`. */
static bool filter(const RandomWalk *walk, double cutoff, Matrix *block, Matrix *spare,
                   GError **error)
{
    const double radius = (cutoff + 1) / 2, centre = (cutoff - 1) / 2;
    const double degree = fmin(acosh(GAIN) / acosh((1 - centre) / radius), GREATEST_DEGREE);
    for (size_t i = 0; i < (size_t)degree; i++) {
        const double factor = (i == 0 ? 1 : 2) / radius;
        const Stride stride = {.walk = walk,
                               .in = *block,
                               .out = *spare,
                               .walked = (float)factor,
                               .stayed = (float)(-factor * centre),
                               .kept = i == 0 ? 0 : -1};
        if (!take_stride(stride, error))
            return false;
        swap(block, spare);
    }
    return true;
}

/* out = a' D b, where D has the degrees on its diagonal. */
KERNEL static void weighted_products(const float *degrees, Matrix a, Matrix b, double *out)
{
    for (size_t i = 0; i < a.rows; i++) {
        for (size_t row = 0; row < a.cols; row++) {
            const double left = (double)degrees[i] * matrix_row(a, i)[row];
            for (size_t col = 0; col < b.cols; col++)
                out[row * b.cols + col] += left * matrix_row(b, i)[col];
        }
    }
}

/* Turns the block into its Ritz vectors, smoothest first, given one step of the walk in `walked`,
 * and sets the least Ritz value. False, with the block as it was, if it has lost rank. */
static bool rotate(const RandomWalk *walk, Matrix *block, Matrix *walked, double *least)
{
    const size_t size = block->cols;
    g_autofree double *vectors = g_new0(double, (2 * size + 1) * size);
    double *gram = vectors + size * size, *values = gram + size * size;
    weighted_products(walk->degrees, *block, *walked, vectors);
    weighted_products(walk->degrees, *block, *block, gram);
    const lapack_int order = (lapack_int)size;
    if (LAPACKE_dsygv(LAPACK_COL_MAJOR, 1, 'V', 'L', order, vectors, order, gram, order, values))
        return false;
    g_auto(Matrix) rotation = matrix_new(size, size);
    for (size_t row = 0; row < size; row++) {
        for (size_t col = 0; col < size; col++)
            matrix_row(rotation, size - 1 - row)[col] = (float)vectors[row * size + col];
    }
    matrix_multiply(PRODUCT_A_BT, 1, *block, rotation, 0, *walked);
    swap(block, walked);
    *least = values[0];
    return true;
}

bool start_spectral(const EmbeddingInput *input, const Affinities *affinities, size_t dims,
                    uint64_t seed, const Work *work, Matrix *start, GError **error)
{
    const size_t count = affinities->count, columns = block_columns(dims);
    const Work quiet = work_quietly(work);
    if (count <= 2 * columns)
        return start_principal(&input->points, dims, &quiet, start, error);
    RandomWalk walk = {.ties = affinities, .join_count = input->join_count, .work = &quiet};
    if (walk.join_count > 0)
        walk.joins = input->graph->edges + input->graph->edge_count - walk.join_count;
    g_autofree float *degrees = degrees_of(&walk);
    walk.degrees = degrees;

    g_auto(Matrix) block = matrix_new(count, columns);
    g_auto(Matrix) spare = matrix_new(count, columns);
    start_shake(block, 0, 1, seed);
    double cutoff = 0.8;
    for (size_t round = 0; round < ROUNDS; round++) {
        if (!filter(&walk, CLAMP(cutoff, 0, 1 - 1e-6), &block, &spare, error) ||
            !take_stride((Stride){.walk = &walk, .in = block, .out = spare, .walked = 1}, error))
            return false;
        if (!rotate(&walk, &block, &spare, &cutoff))
            break;
    }
    *start = matrix_copy(matrix_cols(block, 1, dims)); /* the smoothest of all is constant */
    return true;
}
