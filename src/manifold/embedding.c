#include "manifold/embedding.h"

#include "base/random.h"

#include <math.h>

enum { PAIRS_AHEAD = 4 };

void embedding_clear(Embedding *embedding)
{
    matrix_clear(&embedding->coordinates);
    matrix_clear(&embedding->remainders);
    g_clear_pointer(&embedding->pca, pca_free);
    g_clear_pointer(&embedding->landmarks, g_free);
}

size_t embedding_bytes(const Embedding *embedding)
{
    return matrix_bytes(embedding->coordinates) + matrix_bytes(embedding->remainders);
}

void embedding_set_coordinate(const Embedding *embedding, size_t point, size_t dim, double value)
{
    const float rounded = matrix_row(embedding->coordinates, point)[dim] = (float)value;
    if (embedding->remainders.data)
        matrix_row(embedding->remainders, point)[dim] = (float)(value - rounded);
}

double embedding_coordinate(const Embedding *embedding, size_t point, size_t dim)
{
    const double value = matrix_row(embedding->coordinates, point)[dim];
    return embedding->remainders.data ? value + matrix_row(embedding->remainders, point)[dim]
                                      : value;
}

/* Pearson's, from sums in one pass. NAN if either side is constant. */
static double squared_correlation(const PairDistance *pairs, const float *squared, size_t count)
{
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (size_t i = 0; i < count; i++) {
        const double wanted = pairs[i].distance, placed = sqrtf(squared[i]);
        x += wanted;
        y += placed;
        xx += wanted * wanted;
        yy += placed * placed;
        xy += wanted * placed;
    }
    const double n = (double)count, covariance = n * xy - x * y;
    return covariance * covariance / ((n * xx - x * x) * (n * yy - y * y));
}

void residual_variances(Matrix coordinates, const PairDistance *pairs, size_t count,
                        double *variances)
{
    g_auto(Matrix) squared = matrix_new_unset(EMBEDDING_DIMS, count + VEC_LANES);
    for (size_t i = 0; i < count; i++) {
        const float *from = matrix_row(coordinates, pairs[i].from);
        const float *to = matrix_row(coordinates, pairs[i].to);
        float sum = 0;
        for (size_t dim = 0; dim < EMBEDDING_DIMS; dim++) {
            const float gap = dim < coordinates.cols ? from[dim] - to[dim] : 0;
            matrix_row(squared, dim)[i] = sum += gap * gap;
        }
    }
    for (size_t dim = 0; dim < EMBEDDING_DIMS; dim++) {
        const double explained = squared_correlation(pairs, matrix_row(squared, dim), count);
        variances[dim] = isfinite(explained) ? MAX(1 - explained, 0) : 0;
    }
}

void embedding_assess(Embedding *embedding, const PairDistance *pairs)
{
    residual_variances(embedding->coordinates, pairs, EMBEDDING_SAMPLE_PAIRS,
                       embedding->residual_variance);
}

PairDistance *embedding_sample_pairs(DistanceKind metric, const Points *points)
{
    g_autoptr(gsl_rng) random = random_new(0);
    PairDistance *pairs = g_new(PairDistance, EMBEDDING_SAMPLE_PAIRS);
    for (size_t i = 0; i < EMBEDDING_SAMPLE_PAIRS; i++) {
        pairs[i].from = (uint32_t)gsl_rng_uniform_int(random, points->count);
        pairs[i].to = (uint32_t)gsl_rng_uniform_int(random, points->count);
    }
    const size_t stride = metric == DISTANCE_PRECOMPUTED ? 0 : points->matrix.stride;
    for (size_t i = 0; i < EMBEDDING_SAMPLE_PAIRS; i++) {
        const PairDistance next = pairs[(i + PAIRS_AHEAD) % EMBEDDING_SAMPLE_PAIRS];
        for (size_t col = 0; col < stride; col += CACHE_LINE_BYTES / sizeof(float)) {
            __builtin_prefetch(points_at(points, next.from) + col);
            __builtin_prefetch(points_at(points, next.to) + col);
        }
        pairs[i].distance = distance_of_pair(metric, points, pairs[i].from, pairs[i].to);
    }
    return pairs;
}

void embedding_assess_directly(Embedding *embedding, DistanceKind metric, const Points *points)
{
    g_autofree PairDistance *pairs = embedding_sample_pairs(metric, points);
    embedding_assess(embedding, pairs);
}
