/* Generalized least squares, as a change of variables: each bin is divided by how much heads vary
 * there, and the measurements are decorrelated by the Cholesky factor of a covariance in angle. */
#include "methods/sparse/hybrid_samples.h"

#include "base/cholesky.h"
#include "base/rank.h"
#include "hrtf/decomposition.h"

#include <math.h>

/* Keeps a bin where one laboratory's heads happen to agree from outweighing all the others. */
static const float LEAST_VARIANCE_DB2 = 0.3F;

/* A sample is divided by its variance to this power. Above a half, the quiet bins count for more:
 * they show the size of a head, where the loud ones show chance notches. */
static const float VARIANCE_POWER = 0.8F;

/* Of what a mix misses, one share is common to all directions and one is shared by near ones. */
static const float COMMON_SHARE = 0.1F, NEAR_SHARE = 0.2F;

/* What a sample takes from each of its two neighbouring bins. */
static const float NEIGHBOUR_SHARE = 0.3F;

/* A sample's variance is taken halfway between its own and the pooled one. */
static void set_scales(Sampler *sampler)
{
    const Matrix variances = sampler->hybrid->variances_db2;
    float pooled[FULL_BINS], overall = 0;
    average_part(variances, pooled);
    for (size_t bin = 0; bin < FULL_BINS; bin++) {
        pooled[bin] += LEAST_VARIANCE_DB2;
        sampler->precisions[bin] = 1 / pooled[bin];
        overall += pooled[bin] / FULL_BINS;
    }
    const size_t most = sampler->scales.rows / EAR_COUNT;
    for (size_t row = 0; row < sampler->scales.rows; row++) {
        const float *own = matrix_row(variances, row / most * sampler->hybrid->mean->count +
                                                     sampler->hybrid->problem->order[row % most]);
        for (size_t bin = 0; bin < FULL_BINS; bin++) {
            const float relative = sqrtf(pooled[bin] * (own[bin] + LEAST_VARIANCE_DB2)) / overall;
            matrix_row(sampler->scales, row)[bin] =
                powf(relative, -VARIANCE_POWER) / sqrtf(overall);
        }
    }
}

static bool set_whitening(const Sampler *sampler, GError **error)
{
    const Direction *directions = sampler->hybrid->problem->known->directions;
    g_auto(Matrix) factor = matrix_new(sampler->whitening.rows, sampler->whitening.rows);
    for (size_t i = 0; i < factor.rows; i++) {
        for (size_t j = 0; j < i; j++)
            matrix_row(factor, i)[j] =
                COMMON_SHARE +
                NEAR_SHARE * expf((float)-direction_angle(directions[i], directions[j]));
        matrix_row(factor, i)[i] = 1;
        matrix_row(sampler->whitening, i)[i] = 1;
    }
    if (!cholesky_factor(factor))
        return fail(error, ERROR_NUMERIC, "hybrid cannot tell these measured directions apart");
    cholesky_whiten(factor, sampler->whitening);
    return true;
}

bool sampler_init(Sampler *sampler, const Hybrid *hybrid, GError **error)
{
    const size_t most = counts_most(&hybrid->problem->counts);
    *sampler = (Sampler){.hybrid = hybrid,
                         .scales = matrix_new(EAR_COUNT * most, FULL_BINS),
                         .whitening = matrix_new(most, most)};
    set_scales(sampler);
    return set_whitening(sampler, error);
}

void sampler_clear(Sampler *sampler)
{
    matrix_clear(&sampler->scales);
    matrix_clear(&sampler->whitening);
}

static const float *scales_of(const Sampler *sampler, Ear ear, size_t measurement)
{
    return matrix_row(sampler->scales, ear * sampler->whitening.rows + measurement);
}

/* Bins that vary little between heads count for more. */
float sampler_level_db(const Sampler *sampler, size_t count)
{
    double sum_db = 0, total = 0;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (size_t i = 0; i < count; i++) {
            const float *known = head_spectrum(sampler->hybrid->problem->known, ear, i);
            const float *usual = hybrid_measured(sampler->hybrid, sampler->hybrid->usual, ear, i);
            for (size_t bin = MIX_FIRST_BIN; bin < FULL_BINS; bin++) {
                sum_db += (known[bin] - usual[bin]) * sampler->precisions[bin];
                total += sampler->precisions[bin];
            }
        }
    }
    return (float)(sum_db / total);
}

KERNEL static float distance_to(const Sampler *sampler, const Head *head, size_t count,
                                float level_db)
{
    Vec sums = {0};
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (size_t i = 0; i < count; i++) {
            const float *known = head_spectrum(sampler->hybrid->problem->known, ear, i);
            const float *theirs = hybrid_measured(sampler->hybrid, head, ear, i),
                        *scales = scales_of(sampler, ear, i);
            for (size_t bin = 0; bin < FULL_BINS; bin += VEC_LANES) {
                const Vec gap = (vec_load(known + bin) - level_db - vec_load(theirs + bin)) *
                                vec_load(scales + bin);
                sums += gap * gap;
            }
        }
    }
    return vec_sum(sums);
}

void sampler_choose_heads(const Sampler *sampler, size_t count, size_t kept, uint32_t *nearest)
{
    const Hybrid *hybrid = sampler->hybrid;
    const float level_db = sampler_level_db(sampler, count);
    g_autofree Ranked *heads = g_new(Ranked, hybrid->head_count);
    for (size_t head = 0; head < hybrid->head_count; head++)
        heads[head] = ranked(distance_to(sampler, &hybrid->heads[head], count, level_db), head);
    rank_select(heads, hybrid->head_count, kept - 1);
    for (size_t i = 0; i < kept; i++)
        heads[i] = ranked_index(heads[i]);
    rank_sort(heads, kept);
    for (size_t i = 0; i < kept; i++)
        nearest[i] = ranked_index(heads[i]);
}

INLINE size_t bin_of(Part part, size_t sample)
{
    return MIX_FIRST_BIN + part.band * MIX_BAND_BINS + 2 * sample + 1;
}

/* Both have some rows for each of `count` measurements. */
static Matrix whitened(const Sampler *sampler, Matrix samples, size_t count)
{
    g_assert(count > 0);
    const Matrix out = matrix_new_unset(samples.rows, samples.cols);
    const size_t width = samples.rows / count * samples.stride;
    matrix_multiply(
        PRODUCT_AT_B, 1, matrix_cols(matrix_rows(sampler->whitening, 0, count), 0, count),
        (Matrix){samples.data, count, width, width}, 0, (Matrix){out.data, count, width, width});
    return out;
}

/* A new matrix, [bin from `range.first`][spectrum], with each bin blended with its neighbours. */
KERNEL static Matrix smoothed(const float *const *spectra_db, size_t count, BinRange range)
{
    const size_t bins = range.end - range.first;
    const Matrix values_db = matrix_new(bins + 2, count);
    /* Spectrum by spectrum, since one bin of all the heads falls in one set of the cache. */
    for (size_t i = 0; i < count; i++) {
        for (size_t row = 0; row < values_db.rows; row++)
            matrix_row(values_db, row)[i] =
                spectra_db[i][CLAMP(range.first + row, 1, FULL_BINS) - 1];
    }
    for (size_t i = 0; i < bins * values_db.stride; i += VEC_LANES) {
        const float *below = values_db.data + i, *own = below + values_db.stride;
        const Vec neighbours = vec_load(below) + vec_load(own + values_db.stride);
        vec_store(values_db.data + i,
                  (1 - 2 * NEIGHBOUR_SHARE) * vec_load(own) + NEIGHBOUR_SHARE * neighbours);
    }
    return values_db;
}

static BinRange bins_of(Part part)
{
    return (BinRange){.first = bin_of(part, 0), .end = bin_of(part, BAND_SAMPLES - 1) + 1};
}

/* `samples` is [sample][stretch and head]. */
KERNEL static void sample_measurement(const Sampler *sampler, Part part, size_t measurement,
                                      const uint32_t *heads, Matrix samples)
{
    const Hybrid *hybrid = sampler->hybrid;
    const size_t count = samples.cols / MIX_STRETCHES;
    const float *spectra_db[MIX_MOST_HEADS + 1];
    for (size_t head = 0; head < count; head++)
        spectra_db[head] =
            hybrid_measured(hybrid, &hybrid->heads[heads[head]], part.ear, measurement);
    spectra_db[count] = hybrid_measured(hybrid, hybrid->mean, part.ear, measurement);
    const BinRange read = hybrid_bins_read(hybrid, bins_of(part));
    g_auto(Matrix) values_db = smoothed(spectra_db, count + 1, read);
    for (size_t sample = 0; sample < BAND_SAMPLES; sample++) {
        const size_t bin = bin_of(part, sample);
        const float scale = scales_of(sampler, part.ear, measurement)[bin];
        const float mean_db = matrix_row(values_db, bin - read.first)[count];
        for (size_t i = 0; i < MIX_STRETCHES; i++) {
            const float *below =
                matrix_row(values_db, hybrid->stretches[i].below[bin] - read.first);
            const float *above = below + values_db.stride, share = hybrid->stretches[i].share[bin];
            float *restrict copies = matrix_row(samples, sample) + i * count;
            for (size_t head = 0; head < count; head++)
                copies[head] =
                    scale * (below[head] + share * (above[head] - below[head]) - mean_db);
        }
    }
}

Matrix sample_heads(const Sampler *sampler, Part part, size_t count, const uint32_t *heads,
                    size_t head_count)
{
    g_auto(Matrix) samples = matrix_new(count * BAND_SAMPLES, head_count * MIX_STRETCHES);
    for (size_t i = 0; i < count; i++)
        sample_measurement(sampler, part, i, heads,
                           matrix_rows(samples, i * BAND_SAMPLES, BAND_SAMPLES));
    return whitened(sampler, samples, count);
}

Matrix sample_listener(const Sampler *sampler, Part part, size_t count, float level_db)
{
    const Hybrid *hybrid = sampler->hybrid;
    const BinRange range = bins_of(part);
    g_auto(Matrix) samples = matrix_new(count, BAND_SAMPLES);
    for (size_t i = 0; i < count; i++) {
        const float *spectra_db[] = {head_spectrum(hybrid->problem->known, part.ear, i),
                                     hybrid_measured(hybrid, hybrid->usual, part.ear, i)};
        g_auto(Matrix) values_db = smoothed(spectra_db, G_N_ELEMENTS(spectra_db), range);
        for (size_t sample = 0; sample < BAND_SAMPLES; sample++) {
            const size_t bin = bin_of(part, sample);
            const float *pair_db = matrix_row(values_db, bin - range.first);
            matrix_row(samples, i)[sample] =
                scales_of(sampler, part.ear, i)[bin] * (pair_db[0] - pair_db[1] - level_db);
        }
    }
    return whitened(sampler, samples, count);
}
