/* Classical scaling (Torgerson 1952) of all the distances, by block Lanczos.
 *
 * The distances are kept as a triangle of 16-bit integers, in panels of consecutive sources that
 * each have their own scale. That is a quarter of a full single-precision matrix, and rounds a
 * distance by less than a hundred-thousandth of the longest. */
#include "manifold/exact_mds.h"

#include "base/memory.h"

#include <math.h>

#define BAND_BATCHES ((size_t)8)
#define BAND_WIDTH (BAND_BATCHES * SOURCE_LANES)

/* For products, the bands are cut into at most this many blocks. */
enum { MOST_BLOCKS = 64 };

enum { PLACES_AHEAD = 32 };

typedef struct Triangle {
    const DistanceSource *source;
    const Work *work;
    size_t size, band_count;
    uint16_t *entries; /* [band][batch][place up to the band's end][lane] */
    float *scales;     /* for each batch */

    size_t block_bands, block_count;

    Matrix vectors, sums; /* of the product in hand: [place][OPERATOR_BLOCK] */
    size_t round;
} Triangle;

static size_t band_start(size_t band)
{
    return band * (band + 1) / 2 * BAND_WIDTH * BAND_WIDTH;
}

static uint16_t *batch_entries(const Triangle *triangle, size_t batch)
{
    const size_t band = batch / BAND_BATCHES, height = (band + 1) * BAND_WIDTH;
    return triangle->entries + band_start(band) + batch % BAND_BATCHES * height * SOURCE_LANES;
}

size_t exact_mds_bytes(size_t node_count)
{
    const size_t padded = round_up(node_count, BAND_WIDTH);
    return band_start(padded / BAND_WIDTH) * sizeof(uint16_t) +
           eigen_of_operator_bytes(node_count) + 2 * padded * OPERATOR_BLOCK * sizeof(float);
}

KERNEL static float quantize(const float *distances, size_t count, uint16_t *entries)
{
    Vec longest = {0};
    for (size_t i = 0; i < count; i += VEC_LANES)
        longest = vec_max(longest, vec_load(distances + i));
    const float scale = MAX(-vec_least(-longest) / UINT16_MAX, G_MINFLOAT), inverse = 1 / scale;
    for (size_t i = 0; i < count; i++)
        entries[i] = (uint16_t)(int32_t)(distances[i] * inverse + 0.49F);
    return scale;
}

static void measure_batch(void *context, size_t batch)
{
    const Triangle *triangle = context;
    const size_t first = batch * SOURCE_LANES;
    const size_t height = (batch / BAND_BATCHES + 1) * BAND_WIDTH;
    uint16_t *entries = batch_entries(triangle, batch);
    size_t filled = 0;
    if (first < triangle->size) {
        uint32_t sources[SOURCE_LANES];
        for (size_t lane = 0; lane < SOURCE_LANES; lane++)
            sources[lane] = (uint32_t)MIN(first + lane, triangle->size - 1);
        const DistanceSource *source = triangle->source;
        g_autofree void *distances =
            memory_allocate(triangle->size * SOURCE_LANES, source_length_bytes(source), false);
        source->measure(source->context, sources, SOURCE_LANES, MIN(height, triangle->size),
                        triangle->work, distances);
        if (work_is_cancelled(triangle->work))
            return;
        filled = MIN(height, triangle->size) * SOURCE_LANES;
        if (source->unit > 0) {
            triangle->scales[batch] = source->unit;
            memcpy(entries, distances, filled * sizeof *entries);
        } else {
            triangle->scales[batch] = quantize(distances, filled, entries);
        }
    }
    memset(entries + filled, 0, (height * SOURCE_LANES - filled) * sizeof *entries);
}

/* The squared distances from a band's sources to the places of another, [place][source]. */
KERNEL static void unpack_square(const Triangle *triangle, size_t band, size_t other, Matrix square)
{
    for (size_t i = 0; i < BAND_BATCHES; i++) {
        const size_t batch = band * BAND_BATCHES + i;
        const uint16_t *entries =
            batch_entries(triangle, batch) + other * BAND_WIDTH * SOURCE_LANES;
        const float scale = triangle->scales[batch];
        for (size_t place = 0; place < BAND_WIDTH; place++) {
            float *out = matrix_row(square, place) + i * SOURCE_LANES;
            __builtin_prefetch(entries + (place + PLACES_AHEAD) * SOURCE_LANES);
#pragma omp simd
            for (size_t lane = 0; lane < SOURCE_LANES; lane++) {
                const float distance = scale * (float)entries[place * SOURCE_LANES + lane];
                out[lane] = distance * distance;
            }
        }
    }
}

static Matrix band_rows(Matrix matrix, size_t band)
{
    return matrix_rows(matrix, band * BAND_WIDTH, BAND_WIDTH);
}

/* A round takes the pairs of blocks whose numbers add up to it, modulo their count. No two of those
 * share a block, so they add to the sums at once, and in an order that no thread changes. */
static void multiply_pair(void *context, size_t block)
{
    const Triangle *triangle = context;
    const size_t partner =
        (triangle->round + triangle->block_count - block) % triangle->block_count;
    if (partner > block)
        return;
    const Matrix sums = triangle->sums, vectors = triangle->vectors;
    const size_t step = triangle->block_bands, end = MIN((block + 1) * step, triangle->band_count);
    g_auto(Matrix) square = matrix_new_unset(BAND_WIDTH, BAND_WIDTH);
    for (size_t band = block * step; band < end; band++) {
        for (size_t other = partner * step; other < MIN((partner + 1) * step, band + 1); other++) {
            unpack_square(triangle, band, other, square);
            matrix_multiply(PRODUCT_AT_B, 1, square, band_rows(vectors, other), 1,
                            band_rows(sums, band));
            if (other < band)
                matrix_multiply(PRODUCT_AB, 1, square, band_rows(vectors, band), 1,
                                band_rows(sums, other));
        }
    }
}

/* -H S H / 2 times the vectors, where H removes the mean. */
static bool apply_centred(void *context, Matrix vectors, Matrix products, GError **error)
{
    Triangle *triangle = context;
    for (size_t k = 0; k < OPERATOR_BLOCK; k++)
        row_remove_mean(
            memcpy(matrix_row(products, k), matrix_row(vectors, k), triangle->size * sizeof(float)),
            triangle->size);
    for (size_t place = 0; place < triangle->size; place++) {
        for (size_t k = 0; k < OPERATOR_BLOCK; k++)
            matrix_row(triangle->vectors, place)[k] = matrix_row(products, k)[place];
    }
    memset(triangle->sums.data, 0, matrix_bytes(triangle->sums));
    const Work quiet = work_quietly(triangle->work);
    for (triangle->round = 0; triangle->round < triangle->block_count; triangle->round++) {
        if (!work_for(&quiet, triangle->block_count, multiply_pair, triangle, error))
            return false;
        work_report(triangle->work, &(Progress){.fraction = (double)(triangle->round + 1) /
                                                            (double)triangle->block_count});
    }
    for (size_t place = 0; place < triangle->size; place++) {
        for (size_t k = 0; k < OPERATOR_BLOCK; k++)
            matrix_row(products, k)[place] = -0.5F * matrix_row(triangle->sums, place)[k];
    }
    for (size_t k = 0; k < OPERATOR_BLOCK; k++)
        row_remove_mean(matrix_row(products, k), triangle->size);
    return true;
}

static bool solve(Triangle *triangle, size_t dims, Matrix *coordinates, GError **error)
{
    g_auto(Matrix) guess = matrix_new(EMBEDDING_DIMS, triangle->size);
    for (size_t place = 0; place < triangle->size; place++) {
        for (size_t dim = 0; dim < EMBEDDING_DIMS; dim++)
            matrix_row(guess, dim)[place] = matrix_row(*coordinates, place)[dim];
    }
    const Operator centred = {triangle->size, apply_centred, triangle};
    g_auto(Eigen) eigen = {0};
    if (!eigen_of_operator(&centred, dims, guess, triangle->work, &eigen, error))
        return false;
    matrix_clear(coordinates);
    *coordinates = matrix_new(triangle->size, dims);
    for (size_t dim = 0; dim < dims; dim++) {
        const float scale = (float)sqrt(MAX(eigen.values[dim], 0));
        for (size_t place = 0; place < triangle->size; place++)
            matrix_row(*coordinates, place)[dim] = scale * matrix_row(eigen.vectors, dim)[place];
    }
    return true;
}

bool exact_mds(const DistanceSource *source, size_t dims, const Work *work, Matrix *coordinates,
               GError **error)
{
    const size_t padded = round_up(source->count, BAND_WIDTH);
    g_autofree uint16_t *entries = array_new(uint16_t, band_start(padded / BAND_WIDTH));
    g_autofree float *scales = array_new0(float, padded / SOURCE_LANES);
    g_auto(Matrix) vectors = matrix_new(padded, OPERATOR_BLOCK),
                   sums = matrix_new(padded, OPERATOR_BLOCK);
    const size_t band_count = padded / BAND_WIDTH, block_bands = band_count / MOST_BLOCKS + 1;
    Triangle triangle = {.source = source,
                         .work = work,
                         .size = source->count,
                         .band_count = band_count,
                         .block_bands = block_bands,
                         .block_count = (band_count + block_bands - 1) / block_bands,
                         .entries = entries,
                         .scales = scales,
                         .vectors = vectors,
                         .sums = sums};

    work_begin(work, source->phase);
    if (!work_for(work, padded / SOURCE_LANES, measure_batch, &triangle, error))
        return false;
    work_begin(work, "embedding");
    return solve(&triangle, dims, coordinates, error);
}
