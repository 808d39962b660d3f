#include "manifold/double_points.h"

#include "base/memory.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>
#include <string.h>

enum { MIDDLE_SAMPLES = 255, SPACING_SAMPLES = 96 };

/* In spacings. No neighbourhood reaches across such a gap, and single precision still has about
 * four digits to spare on its far side. */
static const double WIDEST_GAP = 2048;

double double_distance(const DoublePoints *points, size_t index, size_t other)
{
    double squared = 0;
    for (size_t column = 0; column < points->rounded.matrix.cols; column++) {
        const double gap =
            double_value(points, index, column) - double_value(points, other, column);
        squared += gap * gap;
    }
    return sqrt(squared);
}

typedef uint32_t HashLanes __attribute__((vector_size(sizeof(Vec))));

INLINE uint64_t hash_row(uint64_t hash, const float *row, size_t stride)
{
    HashLanes lanes = {0};
    for (size_t i = 0; i < stride; i += VEC_LANES) {
        lanes = (lanes ^ (HashLanes)(vec_load(row + i) + 0.0F)) * 0x9E3779B1U; /* -0 is 0 */
        lanes ^= lanes >> 15;
    }
    for (size_t lane = 0; lane < VEC_LANES; lane++) {
        hash = (hash ^ lanes[lane]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29;
    }
    return hash;
}

KERNEL static uint64_t hash_of(const DoublePoints *points, size_t index)
{
    const Matrix rounded = points->rounded.matrix, remainders = points->remainders;
    const size_t row = points_row(&points->rounded, index);
    const uint64_t hash = hash_row(0, matrix_row(rounded, row), rounded.stride);
    return remainders.data ? hash_row(hash, matrix_row(remainders, row), remainders.stride) : hash;
}

size_t double_distinct(const DoublePoints *points, uint32_t *firsts, uint32_t *places)
{
    /* Open addressing, where a slot holds a place plus one. A GHashTable's functions could not see
     * the points without a record for each. */
    const size_t slot_count = 2 * points->rounded.count + 1;
    g_autofree uint32_t *slots = array_new0(uint32_t, slot_count);
    g_autofree uint64_t *hashes = array_new(uint64_t, points->rounded.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < points->rounded.count; i++) {
        hashes[i] = hash_of(points, i);
        size_t slot = hashes[i] % slot_count;
        while (slots[slot] && (hashes[firsts[slots[slot] - 1]] != hashes[i] ||
                               double_distance(points, i, firsts[slots[slot] - 1]) > 0))
            slot = (slot + 1) % slot_count;
        if (!slots[slot]) {
            firsts[count++] = i;
            slots[slot] = count;
        }
        places[i] = slots[slot] - 1;
    }
    return count;
}

/* Spreads samples over the points by the golden ratio, which no period in their order matches. */
static size_t sampled(size_t sample, size_t samples, size_t count)
{
    const size_t first = sample * count / samples, end = (sample + 1) * count / samples;
    return first + (size_t)(fmod((double)sample * 0.6180339887, 1) * (double)(end - first));
}

/* For each column, a value that it holds near its median. Free with g_free. */
static double *middle_of(const DoublePoints *points)
{
    const size_t count = points->rounded.count, samples = MIN(count, MIDDLE_SAMPLES);
    double *middle = g_new(double, points->rounded.matrix.cols);
    size_t indexes[MIDDLE_SAMPLES];
    for (size_t i = 0; i < samples; i++)
        indexes[i] = sampled(i, samples, count);
    for (size_t column = 0; column < points->rounded.matrix.cols; column++) {
        double values[MIDDLE_SAMPLES];
        for (size_t i = 0; i < samples; i++)
            values[i] = double_value(points, indexes[i], column);
        middle[column] = gsl_stats_select(values, 1, samples, samples / 2);
    }
    return middle;
}

KERNEL void double_distances_from_middle(const DoublePoints *points, double *distances)
{
    g_autofree double *middle = middle_of(points);
    const size_t columns = points->rounded.matrix.cols;
    g_auto(Matrix) zeros = matrix_new(1, columns);
    for (size_t i = 0; i < points->rounded.count; i++) {
        const size_t row = points_row(&points->rounded, i);
        const float *rounded = matrix_row(points->rounded.matrix, row),
                    *rest =
                        points->remainders.data ? matrix_row(points->remainders, row) : zeros.data;
        double squared = 0;
#pragma omp simd reduction(+ : squared)
        for (size_t column = 0; column < columns; column++) {
            const double gap = (double)rounded[column] + rest[column] - middle[column];
            squared += gap * gap;
        }
        distances[i] = sqrt(squared);
    }
}

/* The median distance from one of a few points to the nearest other of those. */
static double spacing_of(const DoublePoints *points)
{
    const size_t count = points->rounded.count, samples = MIN(count, SPACING_SAMPLES);
    size_t indexes[SPACING_SAMPLES];
    double nearest[SPACING_SAMPLES];
    for (size_t i = 0; i < samples; i++) {
        indexes[i] = sampled(i, samples, count);
        nearest[i] = INFINITY;
        for (size_t j = 0; j < i; j++) {
            const double distance = double_distance(points, indexes[i], indexes[j]);
            nearest[i] = MIN(nearest[i], distance);
            nearest[j] = MIN(nearest[j], distance);
        }
    }
    return gsl_stats_select(nearest, 1, samples, samples / 2);
}

/* False if the column has no gap wider than `widest`. */
static bool narrow_column(const DoublePoints *points, size_t column, double widest, Matrix out)
{
    const size_t count = points->rounded.count;
    g_autofree double *values = array_new(double, count);
    g_autofree size_t *order = array_new(size_t, count);
    for (size_t i = 0; i < count; i++)
        values[i] = double_value(points, i, column);
    gsl_sort_index(order, values, 1, count);
    g_autofree double *moved = array_new0(double, count);
    bool has_gap = false;
    for (size_t i = 1; i < count; i++) {
        const double gap = values[order[i]] - values[order[i - 1]];
        moved[i] = moved[i - 1] + MIN(gap, widest);
        has_gap |= gap > widest;
    }
    for (size_t i = 0; i < count && has_gap; i++)
        matrix_row(out, order[i])[column] = (float)(moved[i] - moved[count / 2]);
    return has_gap;
}

/* A new row: for each column, how far any point lies from the first. */
KERNEL static Matrix reach_of(const Points *points)
{
    const Matrix reach = matrix_new(1, points->matrix.cols);
    for (size_t i = 0; i < points->count; i++) {
        for (size_t col = 0; col < reach.stride; col += VEC_LANES) {
            const Vec gap =
                vec_load(points_at(points, i) + col) - vec_load(points_at(points, 0) + col);
            vec_store(reach.data + col, vec_max(vec_load(reach.data + col), vec_max(gap, -gap)));
        }
    }
    return reach;
}

Matrix double_narrowed(const DoublePoints *points, bool *narrowed)
{
    const Points *rounded = &points->rounded;
    g_auto(Matrix) reach = reach_of(rounded);
    const double widest = WIDEST_GAP * spacing_of(points);
    bool needs_copy = rounded->count < rounded->matrix.rows;
    for (size_t column = 0; column < reach.cols; column++)
        needs_copy |= 2 * reach.data[column] > widest;
    *narrowed = false;
    if (!needs_copy)
        return (Matrix){0};
    const Matrix out = matrix_new_unset(rounded->count, reach.cols);
    for (size_t i = 0; i < out.rows; i++)
        memcpy(matrix_row(out, i), points_at(rounded, i), out.stride * sizeof(float));
    for (size_t column = 0; column < reach.cols; column++) {
        if (2 * reach.data[column] > widest)
            *narrowed |= narrow_column(points, column, widest, out);
    }
    return out;
}
