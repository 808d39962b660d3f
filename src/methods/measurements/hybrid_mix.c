/* The spectra of fitted mixes. The heads are mixed first and stretched afterwards, which is the
 * same and far less work. */
#include "methods/measurements/hybrid.h"

enum { MIXES_PER_COUNT = MIX_BANDS * MIX_STRETCHES, ROWS_AT_ONCE = 16 };

/* The finest ripple of a mix is the training heads' own, and says nothing of the listener's. */
static const float BLUR_BINS = 1.7F;

typedef struct Mixing {
    const Hybrid *hybrid;
    const Mix *mixes;
    const Heads *out;
    Fade fades[MIX_BANDS];
    Matrix blur; /* [bin][blurred bin] */
} Mixing;

/* Sets `weights`, [count, band and stretch][head], to those of one ear and direction. */
INLINE void weigh_row(const Mixing *mixing, size_t row, Matrix weights)
{
    const Head *mean = mixing->hybrid->mean;
    memset(weights.data, 0, matrix_bytes(weights));
    for (size_t term = 0; term < MIX_TERMS; term++) {
        const float factor = mix_term_at(term, mean->directions[row % mean->count]);
        for (size_t i = 0; i < mixing->out->count; i++)
            row_add(matrix_row(weights, i * MIXES_PER_COUNT), factor,
                    mix_weights(&mixing->mixes[i], (Ear)(row / mean->count), term).data,
                    MIXES_PER_COUNT * weights.stride);
    }
}

/* `mixed` is [band and stretch][bin], with the sum of the weights after the bins. */
INLINE void add_stretched(const Mixing *mixing, Matrix mixed, const float *mean_db,
                          float *restrict change_db)
{
    for (size_t band = 0; band < MIX_BANDS; band++) {
        const Fade *fade = &mixing->fades[band];
        const Matrix own = matrix_rows(mixed, band * MIX_STRETCHES, MIX_STRETCHES);
        float total = 0;
        for (size_t i = 0; i < MIX_STRETCHES; i++)
            total += matrix_row(own, i)[FULL_BINS];
        for (size_t bin = fade->first; bin < fade->end; bin++) {
            float sum_db = -total * mean_db[bin];
            for (size_t i = 0; i < MIX_STRETCHES; i++)
                sum_db += stretch_at(&mixing->hybrid->stretches[i], matrix_row(own, i), bin);
            change_db[bin] += fade->shares[bin] * sum_db;
        }
    }
}

KERNEL static void mix_rows(void *context, size_t first, size_t end)
{
    const Mixing *mixing = context;
    const Hybrid *hybrid = mixing->hybrid;
    const size_t counts = mixing->out->count;
    g_auto(Matrix) heads = matrix_new(hybrid->head_count, FULL_BINS + 1),
                   weights = matrix_new_unset(counts * MIXES_PER_COUNT, hybrid->head_count),
                   mixed = matrix_new_unset(weights.rows, heads.cols);
    g_auto(Matrix) changes_db = matrix_new((end - first) * counts, FULL_BINS),
                   blurred_db = matrix_new(changes_db.rows, FULL_BINS);
    for (size_t row = first; row < end; row++) {
        for (size_t head = 0; head < heads.rows; head++) {
            memcpy(matrix_row(heads, head), matrix_row(hybrid->heads[head].spectra_db, row),
                   FULL_BINS * sizeof(float));
            matrix_row(heads, head)[FULL_BINS] = 1;
        }
        weigh_row(mixing, row, weights);
        matrix_multiply(PRODUCT_AB, 1, weights, heads, 0, mixed);
        for (size_t i = 0; i < counts; i++)
            add_stretched(mixing, matrix_rows(mixed, i * MIXES_PER_COUNT, MIXES_PER_COUNT),
                          matrix_row(hybrid->mean->spectra_db, row),
                          matrix_row(changes_db, (row - first) * counts + i));
    }
    matrix_multiply(PRODUCT_AB, 1, changes_db, mixing->blur, 0, blurred_db);
    for (size_t i = 0; i < blurred_db.rows; i++) {
        const size_t row = first + i / counts;
        const float *mean_db = matrix_row(hybrid->mean->spectra_db, row),
                    level_db = mixing->mixes[i % counts].level_db;
        float *out_db = matrix_row(mixing->out->at[i % counts].spectra_db, row);
        for (size_t bin = 0; bin < FULL_BINS; bin++)
            out_db[bin] = mean_db[bin] + level_db + matrix_row(blurred_db, i)[bin];
    }
}

bool hybrid_mix(const Hybrid *hybrid, const Mix *mixes, const Heads *out, GError **error)
{
    g_auto(Matrix) blur = hybrid_blur(BLUR_BINS);
    Mixing mixing = {.hybrid = hybrid, .mixes = mixes, .out = out, .blur = blur};
    for (size_t band = 0; band < MIX_BANDS; band++)
        mixing.fades[band] = hybrid_fade(
            (Bands){.count = MIX_BANDS, .first_bin = MIX_FIRST_BIN, .width = MIX_BAND_BINS}, band);
    return work_for_ranges(&hybrid->problem->call->work, hybrid->mean->spectra_db.rows,
                           ROWS_AT_ONCE, mix_rows, &mixing, error);
}
