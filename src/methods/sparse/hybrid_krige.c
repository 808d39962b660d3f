/* Simple kriging (Matheron 1963) of what the mix misses, for each ear. The covariance is the heads'
 * own, pooled over a band and tapered by angle. The smooth and the rough part of a spectrum carry
 * over different distances, so each has its own. */
#include "base/cholesky.h"
#include "hrtf/decibels.h"
#include "methods/rows.h"
#include "methods/sparse/hybrid.h"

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

/* A new matrix, [bin][pooled bin]: some columns of the blur. */
static Matrix pooled_blur(Matrix blur, size_t band)
{
    const Matrix filter = matrix_new(FULL_BINS, POOLED_BINS);
    for (size_t bin = 0; bin < FULL_BINS; bin++) {
        for (size_t i = 0; i < POOLED_BINS; i++)
            matrix_row(filter, bin)[i] = matrix_row(blur, bin)[pooled_bin(band, i)];
    }
    return filter;
}

/* Sets each layer, [direction][pooled bin], to that of an ear's spectra minus the mean's. */
KERNEL static void take_layers(Matrix spectra_db, Matrix mean_db, Matrix filter, size_t band,
                               const Matrix *layers)
{
    size_t bins[POOLED_BINS];
    for (size_t i = 0; i < POOLED_BINS; i++)
        bins[i] = pooled_bin(band, i);
    const size_t first = MAX(bins[0], BLUR_REACH) - BLUR_REACH,
                 end = MIN(bins[POOLED_BINS - 1] + BLUR_REACH, FULL_BINS);
    g_auto(Matrix) gaps_db = matrix_new_unset(spectra_db.rows, end - first);
    for (size_t row = 0; row < gaps_db.rows; row++) {
        const float *own_db = matrix_row(spectra_db, row) + first,
                    *usual_db = matrix_row(mean_db, row) + first;
        float *restrict gap_db = matrix_row(gaps_db, row);
        for (size_t bin = 0; bin < gaps_db.cols; bin++)
            gap_db[bin] = own_db[bin] - usual_db[bin];
    }
    matrix_multiply(PRODUCT_AB, 1, gaps_db, matrix_rows(filter, first, gaps_db.cols), 0,
                    layers[LAYER_SMOOTH]);
    for (size_t row = 0; row < gaps_db.rows; row++) {
        for (size_t i = 0; i < POOLED_BINS; i++)
            matrix_row(layers[LAYER_ROUGH], row)[i] = matrix_row(gaps_db, row)[bins[i] - first] -
                                                      matrix_row(layers[LAYER_SMOOTH], row)[i];
    }
}

/* Adds the mean of the heads' products to each layer's covariance. */
static void pool_heads(const Kriging *job, Ear ear, size_t band, const Field *fields)
{
    const Hybrid *hybrid = job->hybrid;
    const size_t width = (size_t)HEADS_AT_ONCE * POOLED_BINS;
    g_auto(Matrix) filter = pooled_blur(job->blur, band);
    g_auto(Matrix) smooth = matrix_new(job->taper.rows, width),
                   rough = matrix_new(job->taper.rows, width);
    for (size_t head = 0; head < hybrid->head_count; head++) {
        const size_t col = head * POOLED_BINS % width, filled = col + POOLED_BINS;
        const Matrix own[LAYERS] = {matrix_cols(smooth, col, POOLED_BINS),
                                    matrix_cols(rough, col, POOLED_BINS)};
        take_layers(head_ear(&hybrid->heads[head], ear), head_ear(hybrid->mean, ear), filter, band,
                    own);
        if (filled < width && head + 1 < hybrid->head_count)
            continue;
        const Matrix layers[LAYERS] = {matrix_cols(smooth, 0, filled),
                                       matrix_cols(rough, 0, filled)};
        for (size_t layer = 0; layer < LAYERS; layer++) {
            g_auto(Matrix) measured =
                rows_at(layers[layer], hybrid->problem->order, job->taper.cols);
            matrix_multiply(PRODUCT_A_BT, 1 / (float)(hybrid->head_count * POOLED_BINS),
                            layers[layer], measured, 1, fields[layer].covariance);
        }
    }
}

static bool factor_field(const Kriging *job, size_t layer, Field *field)
{
    for (size_t i = 0; i < job->taper.rows * job->taper.stride; i++)
        field->covariance.data[i] *= job->taper.data[i];
    field->factor = rows_at(field->covariance, job->hybrid->problem->order, job->taper.cols);
    for (size_t i = 0; i < field->factor.rows; i++)
        matrix_row(field->factor, i)[i] +=
            NOISE_SHARES[layer] * matrix_row(field->factor, i)[i] + 1e-3F;
    return cholesky_factor(field->factor);
}

/* The layers of one ear and band. */
static bool model_fields(void *context, size_t index, GError **error)
{
    Kriging *job = context;
    Field *fields = &job->fields[index * LAYERS];
    for (size_t layer = 0; layer < LAYERS; layer++)
        fields[layer].covariance = matrix_new(job->taper.rows, job->taper.cols);
    pool_heads(job, (Ear)(index / KRIGING_BANDS), index % KRIGING_BANDS, fields);
    for (size_t layer = 0; layer < LAYERS; layer++) {
        if (!factor_field(job, layer, &fields[layer]))
            return fail(error, ERROR_NUMERIC,
                        "hybrid finds no covariance between these measured directions");
    }
    return true;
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
    return work_try_each(&problem->call->work, FIELDS / LAYERS, model_fields, &job, error) &&
           work_for(&problem->call->work, EAR_COUNT * out->count, krige_ear, &job, error);
}
