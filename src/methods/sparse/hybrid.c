/* Our method: a mix of the training heads, stretched in frequency, that explains the measurements,
 * and then kriging of what it misses. */
#include "methods/sparse/hybrid.h"

#include <math.h>

/* Between one copy of a head and the next, as a logarithm. */
static const double STRETCH_STEP = 0.08;

Fade hybrid_fade(Bands bands, size_t band)
{
    Fade fade = {.first = FULL_BINS};
    for (size_t bin = 0; bin < FULL_BINS; bin++) {
        const float place = ((float)bin - bands.first_bin) / bands.width - 0.5F;
        const float held = CLAMP(place, 0, (float)(bands.count - 1));
        fade.shares[bin] = fmaxf(1 - fabsf(held - (float)band), 0);
        if (fade.shares[bin] > 0) {
            fade.first = MIN(fade.first, bin);
            fade.end = bin + 1;
        }
    }
    return fade;
}

Matrix hybrid_blur(float deviation_bins)
{
    const Matrix blur = matrix_new(FULL_BINS, FULL_BINS);
    const size_t reach = (size_t)ceilf(4 * deviation_bins) - 1;
    for (size_t bin = 0; bin < FULL_BINS; bin++) {
        const size_t first = MAX(bin, reach) - reach, end = MIN(bin + reach + 1, FULL_BINS);
        float total = 0;
        for (size_t other = first; other < end; other++) {
            const float offset = ((float)other - (float)bin) / deviation_bins;
            matrix_row(blur, other)[bin] = expf(-0.5F * offset * offset);
            total += matrix_row(blur, other)[bin];
        }
        for (size_t other = first; other < end; other++)
            matrix_row(blur, other)[bin] /= total;
    }
    return blur;
}

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    const size_t head_count = 2 * problem->training->count;
    g_autoptr(Head) mean = head_new(out->directions, out->at->count, FULL_BINS),
                    usual = head_new(out->directions, out->at->count, FULL_BINS);
    g_auto(Matrix) variances_db2 = matrix_new(mean->spectra_db.rows, FULL_BINS);
    Hybrid hybrid = {.problem = problem,
                     .heads = problem->training->heads,
                     .head_count = head_count,
                     .mean = mean,
                     .usual = usual,
                     .variances_db2 = variances_db2};
    for (size_t i = 0; i < MIX_STRETCHES; i++)
        hybrid.stretches[i] =
            stretch_by(STRETCH_STEP * ((double)i - (MIX_STRETCHES - 1) / 2.0), FULL_BINS);

    const size_t rows = (size_t)EAR_COUNT * MIX_TERMS * MIX_BANDS * MIX_STRETCHES;
    g_auto(Matrix) weights = matrix_new(problem->counts.length * rows, head_count);
    Mix mixes[MAX_COUNTS];
    for (size_t i = 0; i < problem->counts.length; i++)
        mixes[i] = (Mix){.weights = matrix_rows(weights, i * rows, rows)};
    return hybrid_moments(&hybrid, error) && hybrid_fit(&hybrid, mixes, error) &&
           hybrid_mix(&hybrid, mixes, out, error) && hybrid_krige(&hybrid, out, error);
}

/* The fit's samples and their products, and kriging's covariances. */
static Footprint footprint(G_GNUC_UNUSED Settings settings, const Workload *workload)
{
    const size_t copies = MIX_STRETCHES * MIN(2 * workload->training_count, MIX_MOST_HEADS);
    const size_t count = workload->most_measurements;
    const size_t fit = (MIX_BANDS + 2) * copies * (count * MIX_BAND_BINS / 2 + copies);
    const size_t kriging = workload->direction_count * (2 * count * KRIGING_BANDS + 8 * FULL_BINS);
    return (Footprint){.each_fold = EAR_COUNT * (fit + kriging) * sizeof(float)};
}

const Method METHOD_HYBRID = {
    .choice = {"hybrid", "hybrid",
               "Our method: a mix of stretched heads, then kriging of the rest"},
    .uses = USES_MEASURED_DIRECTIONS,
    .predict = predict,
    .footprint = footprint,
};
