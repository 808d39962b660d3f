/* The maximum-likelihood estimate of dimension (Levina and Bickel 2004), from the nearest
 * neighbours of a few probes. So few are quicker by a product with all points than by a tree. */
#include "manifold/dimension.h"

#include "base/random.h"
#include "base/rank.h"

#include <math.h>

enum { NEIGHBOURS = 20, CAPACITY = 2 * NEIGHBOURS, CHUNK_ROWS = 256 };

/* Of two points' squared norms: more than rounding can take from their squared distance. */
static const float ROUNDING = 1e-4F;

typedef struct Sounding {
    const float *point;
    float cutoff;
    size_t count;
    Ranked nearest[CAPACITY];
} Sounding;

typedef struct DimensionSurvey {
    const Points *points;
    Sounding *probes;
    Matrix columns;        /* [column][probe] */
    float *norms, *limits; /* by probe: its squared norm, and its cutoff less that */
} DimensionSurvey;

static void keep_nearest(Sounding *probe)
{
    rank_sort(probe->nearest, probe->count);
    probe->count = MIN(probe->count, NEIGHBOURS);
    if (probe->count == NEIGHBOURS)
        probe->cutoff = ranked_value(probe->nearest[NEIGHBOURS - 1]);
}

INLINE float least_squared_norm(const float *point, size_t stride)
{
    Vec sum = {0};
    for (size_t col = 0; col < stride; col += VEC_LANES)
        sum += vec_load(point + col) * vec_load(point + col);
    return (1 - ROUNDING) * vec_sum(sum);
}

INLINE void offer(const DimensionSurvey *survey, size_t index, size_t point)
{
    Sounding *probe = &survey->probes[index];
    const float squared = squared_distance(probe->point, points_at(survey->points, point),
                                           survey->points->matrix.stride);
    if (squared >= probe->cutoff || squared == 0)
        return;
    probe->nearest[probe->count++] = ranked(squared, point);
    if (probe->count == CAPACITY)
        keep_nearest(probe);
    survey->limits[index] = probe->cutoff - survey->norms[index];
}

/* `rows` are the points from `first` on. The products only rule points out. */
KERNEL static void scan_rows(const DimensionSurvey *survey, Matrix rows, size_t first,
                             Matrix products)
{
    matrix_multiply(PRODUCT_AB, -2, rows, survey->columns, 0, products);
    for (size_t row = 0; row < rows.rows; row++) {
        const float norm = least_squared_norm(matrix_row(rows, row), rows.stride);
        const float *product = matrix_row(products, row);
        int near = 0;
        for (size_t i = 0; i < survey->columns.cols; i++)
            near += norm + product[i] < survey->limits[i];
        for (size_t i = 0; near > 0 && i < survey->columns.cols; i++) {
            if (norm + product[i] < survey->limits[i])
                offer(survey, i, first + row);
        }
    }
}

static bool find_nearest(const Points *points, Sounding *probes, size_t count, const Work *work,
                         GError **error)
{
    g_auto(Matrix) columns = matrix_new(points->matrix.cols, count),
                   products = matrix_new(CHUNK_ROWS, count);
    g_autofree float *norms = g_new0(float, count), *limits = g_new0(float, count);
    for (size_t i = 0; i < count; i++) {
        norms[i] = least_squared_norm(probes[i].point, points->matrix.stride);
        limits[i] = probes[i].cutoff = INFINITY;
        for (size_t col = 0; col < columns.rows; col++)
            matrix_row(columns, col)[i] = probes[i].point[col];
    }
    const DimensionSurvey survey = {points, probes, columns, norms, limits};
    for (size_t first = 0, run = 0; first < points->count && !work_is_cancelled(work);
         first += run) {
        const size_t row = points_row(points, first), most = MIN(CHUNK_ROWS, points->count - first);
        for (run = 1; run < most && points_row(points, first + run) == row + run;)
            run++;
        scan_rows(&survey, matrix_rows(points->matrix, row, run), first,
                  matrix_rows(products, 0, run));
    }
    return work_continues(work, error);
}

bool dimension_estimate(const Points *points, size_t samples, uint64_t seed, const Work *work,
                        double *dimension, GError **error)
{
    samples = MIN(samples, points->count);
    g_autoptr(gsl_rng) random = random_new(seed);
    g_autofree Sounding *probes = g_new0(Sounding, samples);
    for (size_t i = 0; i < samples; i++) {
        const size_t offset = gsl_rng_uniform_int(random, points->count / samples);
        probes[i].point = points_at(points, i * points->count / samples + offset);
    }
    if (!find_nearest(points, probes, samples, work, error))
        return false;

    double log_ratios = 0, terms = 0;
    for (Sounding *probe = probes; probe < probes + samples; probe++) {
        keep_nearest(probe);
        terms += (double)MAX(probe->count, 1) - 1;
        for (size_t j = 0; j + 1 < probe->count; j++)
            log_ratios += 0.5 * log((double)ranked_value(probe->nearest[probe->count - 1]) /
                                    ranked_value(probe->nearest[j]));
    }
    *dimension = log_ratios > 0 ? terms / log_ratios : 0;
    return true;
}
