/* Kriging from both ears, with a covariance that is pooled over a band and tapered by angle. The
 * smooth and the rough part of a spectrum carry over different distances, so each has its own. */
#include "base/cholesky.h"
#include "methods/measurements/hybrid.h"

#include <math.h>

enum { LAYER_SMOOTH, LAYER_ROUGH, LAYERS, BLUR_REACH = 20 };
static const float BLUR_BINS = 5, RIDGES[LAYERS] = {0.05F, 0.3F};
static const float FAR_SHARE = 0.3F, ACROSS_EARS = 0.2F;

typedef struct Kriging {
    const Problem *problem;
    Matrix mean;
    const Heads *out;
    Matrix taper;   /* [measured row][row] */
    Matrix misses;  /* the listener less the mix: [count and measured row][bin] */
    Matrix filter;  /* of the layer in hand: [bin][bin] */
    Matrix layered; /* the centred heads through it: [fitted bin and head][row] */
    float ridge;
    size_t first_band; /* every other band is done at once, since neighbours share bins */
} Kriging;

static Matrix layer_filter(size_t layer)
{
    const Matrix filter = matrix_new(PAPER_BINS, PAPER_BINS);
    for (size_t bin = 0; bin < PAPER_BINS; bin++) {
        float *row = matrix_row(filter, bin), total = 0;
        for (size_t other = MAX(bin, BLUR_REACH) - BLUR_REACH;
             other < MIN(bin + BLUR_REACH + 1, PAPER_BINS); other++)
            total += row[other] = expf(-0.5F * powf(((float)other - (float)bin) / BLUR_BINS, 2));
        for (size_t other = 0; other < PAPER_BINS; other++)
            row[other] = layer == LAYER_SMOOTH ? row[other] / total
                                               : (float)(other == bin) - row[other] / total;
    }
    return filter;
}

static Matrix make_taper(const Problem *problem)
{
    const Head *mean = problem->training->mean;
    const Matrix taper = matrix_new(problem->known->spectra_db.rows, mean->spectra_db.rows);
    for (size_t measured = 0; measured < taper.rows; measured++) {
        for (size_t row = 0; row < taper.cols; row++) {
            float share = ACROSS_EARS;
            if (measured % EAR_COUNT == row / mean->count) {
                const double angle = direction_angle(mean->directions[measured / EAR_COUNT],
                                                     mean->directions[row % mean->count]);
                share = FAR_SHARE + (1 - FAR_SHARE) * expf((float)-angle);
            }
            matrix_row(taper, measured)[row] = share;
        }
    }
    return taper;
}

/* Sets the columns of `measured` to those of the measurements in `all`, which has one for each row
 * of a head. */
static void take_measured(const Kriging *job, Matrix all, Matrix measured)
{
    for (size_t col = 0; col < measured.cols; col++) {
        const size_t source = hybrid_row(job->mean, col);
        for (size_t row = 0; row < all.rows; row++)
            matrix_row(measured, row)[col] = matrix_row(all, row)[source];
    }
}

static void filter_head(void *context, size_t head)
{
    const Kriging *job = context;
    const size_t heads = 2 * job->problem->training->count;
    g_auto(Matrix) centred = matrix_copy(job->problem->training->heads[head].spectra_db);
    row_add(centred.data, -1, job->mean.data, centred.rows * centred.stride);
    const Matrix fitted = {job->filter.data, HYBRID_FIT_BINS, PAPER_BINS,
                           HYBRID_FIT_STEP * job->filter.stride};
    const Matrix own = {matrix_row(job->layered, head), HYBRID_FIT_BINS, centred.rows,
                        heads * job->layered.stride};
    matrix_multiply(PRODUCT_A_BT, 1, fitted, centred, 0, own);
}

/* [measured row][row] */
static Matrix band_covariance(const Kriging *job, size_t band)
{
    const size_t heads = 2 * job->problem->training->count,
                 first = hybrid_fit_index(hybrid_band_first(band)),
                 end = hybrid_fit_index(hybrid_band_end(band));
    const Matrix covariance = matrix_new(job->taper.rows, job->taper.cols);
    g_auto(Matrix) measured = matrix_new(heads, covariance.rows);
    float total = 0;
    for (size_t i = first; i < end; i++) {
        const Matrix at_bin = matrix_rows(job->layered, i * heads, heads);
        const float weight = hybrid_band_weight(band, i * HYBRID_FIT_STEP);
        take_measured(job, at_bin, measured);
        matrix_multiply(PRODUCT_AT_B, weight, measured, at_bin, 1, covariance);
        total += weight * (float)heads;
    }
    for (size_t i = 0; i < covariance.rows * covariance.stride; i++)
        covariance.data[i] *= job->taper.data[i] / total;
    return covariance;
}

/* The leading blocks of one factor serve every count. */
static bool krige_band(void *context, size_t index, GError **error)
{
    const Kriging *job = context;
    const Problem *problem = job->problem;
    const size_t band = job->first_band + 2 * index, first = hybrid_band_first(band),
                 width = hybrid_band_end(band) - first;
    g_auto(Matrix) covariance = band_covariance(job, band),
                   factor = matrix_new(covariance.rows, covariance.rows);
    take_measured(job, covariance, factor);
    for (size_t i = 0; i < factor.rows; i++)
        matrix_row(factor, i)[i] = matrix_row(factor, i)[i] * (1 + job->ridge) + 1e-3F;
    if (!cholesky_factor(factor))
        return fail(error, ERROR_NUMERIC,
                    "hybrid finds no covariance between these measured directions");
    for (size_t i = 0; i < problem->counts.length; i++) {
        const size_t rows = EAR_COUNT * problem->counts.values[i];
        g_auto(Matrix) weights = matrix_new(width, rows), by_row = matrix_new(rows, width);
        matrix_multiply(PRODUCT_A_BT, 1, matrix_rows(job->filter, first, width),
                        matrix_rows(job->misses, i * factor.rows, rows), 0, weights);
        cholesky_solve((Matrix){factor.data, rows, rows, factor.stride}, weights);
        for (size_t row = 0; row < rows; row++) {
            for (size_t bin = 0; bin < width; bin++)
                matrix_row(by_row, row)[bin] =
                    hybrid_band_weight(band, first + bin) * matrix_row(weights, bin)[row];
        }
        matrix_multiply(PRODUCT_AT_B, 1, matrix_rows(covariance, 0, rows), by_row, 1,
                        matrix_cols(job->out->at[i].spectra_db, first, width));
    }
    return true;
}

bool hybrid_krige(const Problem *problem, Matrix mean, const Heads *out, GError **error)
{
    const Matrix known = problem->known->spectra_db;
    const size_t heads = 2 * problem->training->count;
    g_auto(Matrix) taper = make_taper(problem),
                   layered = matrix_new_unset(HYBRID_FIT_BINS * heads, mean.rows);
    g_auto(Matrix) misses = matrix_new(problem->counts.length * known.rows, PAPER_BINS);
    for (size_t i = 0; i < misses.rows; i++) {
        const size_t measurement = i % known.rows;
        row_add(matrix_row(misses, i), 1, hybrid_measured(known, measurement), misses.stride);
        row_add(matrix_row(misses, i), -1,
                hybrid_measured(out->at[i / known.rows].spectra_db, measurement), misses.stride);
    }
    for (size_t layer = 0; layer < LAYERS; layer++) {
        g_auto(Matrix) filter = layer_filter(layer);
        Kriging job = {problem, mean, out, taper, misses, filter, layered, RIDGES[layer], 0};
        if (!work_for(&problem->call->work, heads, filter_head, &job, error))
            return false;
        for (; job.first_band < 2; job.first_band++) {
            if (!work_try_each(&problem->call->work, HYBRID_BANDS / 2, krige_band, &job, error))
                return false;
        }
    }
    return true;
}
