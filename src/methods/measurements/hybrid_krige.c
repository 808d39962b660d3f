/* Simple kriging (Matheron 1963) of what the mix misses, for each ear. The covariance is the heads'
 * own, pooled over a band and tapered by angle. The smooth and the rough part of a spectrum carry
 * over different distances, so each has its own. */
#include "base/cholesky.h"
#include "hrtf/decibels.h"
#include "methods/measurements/hybrid.h"
#include "methods/rows.h"

#include <math.h>

enum { LAYER_SMOOTH, LAYER_ROUGH, LAYERS };
enum { FIELDS_PER_EAR = LAYERS * KRIGING_BANDS, FIELDS = EAR_COUNT * FIELDS_PER_EAR };
enum { BLUR_BINS = 4, BLUR_REACH = 4 * BLUR_BINS, POOLED_BINS = 16, HEADS_AT_ONCE = 8 };

static const Bands BANDS = {.count = KRIGING_BANDS, .width = (float)FULL_BINS / KRIGING_BANDS};
static const float NOISE_SHARES[LAYERS] = {0.01F, 0.15F};
static const float FAR_SHARE = 0.5F, TAPER_RADIANS = 1.5F;

/* Misses are spread as a ratio of powers to this exponent. In dB a chance notch would count as much
 * as a peak, and it is far narrower in direction. The limits keep one wild value from spreading. */
static const float COMPRESSION = 0.3F, DEEPEST_MISS_DB = -30, HIGHEST_MISS_DB = 15,
                   LEAST_RATIO = 0.2F;

/* One ear, layer and band. */
typedef struct Field {
    Matrix covariance; /* [direction][measured direction] */
    Matrix factor; /* of its measured rows, with the noise; its leading blocks serve every count */
} Field;

typedef struct Kriging {
    const Hybrid *hybrid;
    const Heads *out;
    Matrix taper; /* [direction][measured direction] */
    Matrix blur;  /* [bin][blurred bin] */
    Field fields[FIELDS];
} Kriging;

static void kriging_clear(Kriging *job)
{
    matrix_clear(&job->taper);
    matrix_clear(&job->blur);
    for (size_t i = 0; i < FIELDS; i++) {
        matrix_clear(&job->fields[i].covariance);
        matrix_clear(&job->fields[i].factor);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Kriging, kriging_clear)

static Matrix make_taper(const Head *mean, const Head *known)
{
    const Matrix taper = matrix_new(mean->count, known->count);
    for (size_t row = 0; row < taper.rows; row++) {
        for (size_t col = 0; col < taper.cols; col++) {
            const float angle =
                (float)direction_angle(mean->directions[row], known->directions[col]);
            matrix_row(taper, row)[col] =
                FAR_SHARE + (1 - FAR_SHARE) * expf(-angle / TAPER_RADIANS);
        }
    }
    return taper;
}

static size_t pooled_bin(size_t band, size_t index)
{
    return (size_t)(BANDS.width * ((float)band + ((float)index + 0.5F) / POOLED_BINS));
}

/* A new matrix, [bin][pooled bin], that takes a layer from a spectrum. */
static Matrix layer_filter(Matrix blur, size_t layer, size_t band)
{
    const Matrix filter = matrix_new(FULL_BINS, POOLED_BINS);
    for (size_t i = 0; i < POOLED_BINS; i++) {
        const size_t pooled = pooled_bin(band, i);
        for (size_t bin = 0; bin < FULL_BINS; bin++) {
            const float smooth = matrix_row(blur, bin)[pooled];
            matrix_row(filter, bin)[i] =
                layer == LAYER_SMOOTH ? smooth : (float)(bin == pooled) - smooth;
        }
    }
    return filter;
}

/* Adds the mean of the heads' products to `covariance`. */
KERNEL static void pool_heads(const Kriging *job, Ear ear, size_t layer, size_t band,
                              Matrix covariance)
{
    const Hybrid *hybrid = job->hybrid;
    const size_t first_bin = MAX(pooled_bin(band, 0), BLUR_REACH) - BLUR_REACH;
    const size_t width = MIN(pooled_bin(band, POOLED_BINS - 1) + BLUR_REACH, FULL_BINS) - first_bin;
    g_auto(Matrix) whole_filter = layer_filter(job->blur, layer, band),
                   usual = matrix_new(covariance.rows, POOLED_BINS),
                   values = matrix_new(covariance.rows, (size_t)HEADS_AT_ONCE * POOLED_BINS);
    const Matrix filter = matrix_rows(whole_filter, first_bin, width);
    matrix_multiply(PRODUCT_AB, 1, matrix_cols(head_ear(hybrid->mean, ear), first_bin, width),
                    filter, 0, usual);
    for (size_t first = 0; first < hybrid->head_count; first += HEADS_AT_ONCE) {
        const size_t count = MIN(HEADS_AT_ONCE, hybrid->head_count - first);
        for (size_t i = 0; i < count; i++) {
            const Matrix own = matrix_cols(values, i * POOLED_BINS, POOLED_BINS);
            matrix_multiply(PRODUCT_AB, 1,
                            matrix_cols(head_ear(&hybrid->heads[first + i], ear), first_bin, width),
                            filter, 0, own);
            for (size_t row = 0; row < own.rows; row++)
                row_add(matrix_row(own, row), -1, matrix_row(usual, row), POOLED_BINS);
        }
        const Matrix filled = matrix_cols(values, 0, count * POOLED_BINS);
        g_auto(Matrix) measured = rows_at(filled, hybrid->problem->order, covariance.cols);
        matrix_multiply(PRODUCT_A_BT, 1 / (float)(hybrid->head_count * POOLED_BINS), filled,
                        measured, 1, covariance);
    }
}

static bool model_field(void *context, size_t index, GError **error)
{
    Kriging *job = context;
    Field *field = &job->fields[index];
    const size_t layer = index % LAYERS, band = index % FIELDS_PER_EAR / LAYERS;
    field->covariance = matrix_new(job->taper.rows, job->taper.cols);
    pool_heads(job, (Ear)(index / FIELDS_PER_EAR), layer, band, field->covariance);
    for (size_t i = 0; i < job->taper.rows * job->taper.stride; i++)
        field->covariance.data[i] *= job->taper.data[i];
    field->factor = rows_at(field->covariance, job->hybrid->problem->order, job->taper.cols);
    for (size_t i = 0; i < field->factor.rows; i++)
        matrix_row(field->factor, i)[i] +=
            NOISE_SHARES[layer] * matrix_row(field->factor, i)[i] + 1e-3F;
    return cholesky_factor(field->factor) ||
           fail(error, ERROR_NUMERIC,
                "hybrid finds no covariance between these measured directions");
}

/* Adds one field's estimate to `spread`, [direction][bin], from `misses`, [measured
 * direction][bin]. */
static void spread_field(const Field *field, const Fade *fade, Matrix misses, Matrix spread)
{
    const size_t count = misses.rows, width = fade->end - fade->first;
    g_auto(Matrix) weights = matrix_new(width, count);
    for (size_t bin = fade->first; bin < fade->end; bin++) {
        for (size_t i = 0; i < count; i++)
            matrix_row(weights, bin - fade->first)[i] =
                fade->shares[bin] * matrix_row(misses, i)[bin];
    }
    cholesky_solve(matrix_cols(matrix_rows(field->factor, 0, count), 0, count), weights);
    matrix_multiply(PRODUCT_A_BT, 1, matrix_cols(field->covariance, 0, count), weights, 1,
                    matrix_cols(spread, fade->first, width));
}

KERNEL static void krige_ear(void *context, size_t index)
{
    const Kriging *job = context;
    const Problem *problem = job->hybrid->problem;
    const Ear ear = (Ear)(index % EAR_COUNT);
    const size_t count = problem->counts.values[index / EAR_COUNT];
    const Matrix known_db = head_ear(problem->known, ear),
                 out_db = head_ear(&job->out->at[index / EAR_COUNT], ear);
    g_auto(Matrix) mixed_db = rows_at(out_db, problem->order, count),
                   rough = matrix_new(count, FULL_BINS), smooth = matrix_new(count, FULL_BINS),
                   spread = matrix_new(out_db.rows, FULL_BINS);
    for (size_t i = 0; i < count * FULL_BINS; i += VEC_LANES) {
        const Vec miss_db = vec_load(known_db.data + i) - vec_load(mixed_db.data + i);
        const Vec held_db =
            vec_min(vec_max(miss_db, vec_all(DEEPEST_MISS_DB)), vec_all(HIGHEST_MISS_DB));
        vec_store(rough.data + i, power_of(COMPRESSION * held_db) - 1);
    }
    matrix_multiply(PRODUCT_AB, 1, rough, job->blur, 0, smooth);
    row_add(rough.data, -1, smooth.data, count * FULL_BINS);
    for (size_t band = 0; band < KRIGING_BANDS; band++) {
        const Fade fade = hybrid_fade(BANDS, band);
        const Field *layers = &job->fields[(size_t)ear * FIELDS_PER_EAR + band * LAYERS];
        spread_field(&layers[LAYER_SMOOTH], &fade, smooth, spread);
        spread_field(&layers[LAYER_ROUGH], &fade, rough, spread);
    }
    for (size_t i = 0; i < out_db.rows * FULL_BINS; i += VEC_LANES) {
        const Vec ratio = vec_max(1 + vec_load(spread.data + i), vec_all(LEAST_RATIO));
        vec_store(out_db.data + i, vec_load(out_db.data + i) + decibels_of(ratio) / COMPRESSION);
    }
}

bool hybrid_krige(const Hybrid *hybrid, const Heads *out, GError **error)
{
    const Problem *problem = hybrid->problem;
    g_auto(Kriging) job = {.hybrid = hybrid,
                           .out = out,
                           .taper = make_taper(hybrid->mean, problem->known),
                           .blur = hybrid_blur(BLUR_BINS)};
    return work_try_each(&problem->call->work, FIELDS, model_field, &job, error) &&
           work_for(&problem->call->work, EAR_COUNT * out->count, krige_ear, &job, error);
}
