/* The spectra of fitted mixes. The heads are mixed first and stretched afterwards, which is the
 * same and far less work. */
#include "methods/sparse/hybrid.h"

enum { ROWS_AT_ONCE = 48 };

/* The finest ripple of a mix is the training heads' own, and says nothing of the listener's. */
static const float BLUR_BINS = 1.7F;

typedef struct Mixing {
    const Hybrid *hybrid;
    const Mix *mixes;
    const Heads *out;
    Fade fades[MIX_BANDS];
    Matrix blur; /* [bin][blurred bin] */
} Mixing;

/* Sets `weights`, [count and stretch][head], to those of one band at one ear and direction. */
INLINE void weigh_row(const Mixing *mixing, size_t row, size_t band, Matrix weights)
{
    const Head *mean = mixing->hybrid->mean;
    const Ear ear = (Ear)(row / mean->count);
    float factors[MIX_TERMS];
    for (size_t term = 0; term < MIX_TERMS; term++)
        factors[term] = mix_term_at(term, mean->directions[row % mean->count]);
    for (size_t count = 0; count < mixing->out->count; count++) {
        const float *terms[MIX_TERMS];
        for (size_t term = 0; term < MIX_TERMS; term++)
            terms[term] =
                matrix_row(mix_weights(&mixing->mixes[count], ear, term), band * MIX_STRETCHES);
        float *out = matrix_row(weights, count * MIX_STRETCHES);
        for (size_t i = 0; i < MIX_STRETCHES * weights.stride; i += VEC_LANES) {
            Vec sum = {0};
            UNROLL
            for (size_t term = 0; term < MIX_TERMS; term++)
                sum += factors[term] * vec_load(terms[term] + i);
            vec_store(out + i, sum);
        }
    }
}

/* `weights` and `mixed_db` have a row for each stretch. */
INLINE void add_stretched(const Mixing *mixing, const Fade *fade, Matrix weights, Matrix mixed_db,
                          const float *mean_db, float *restrict change_db)
{
    Vec totals = {0};
    for (size_t i = 0; i < MIX_STRETCHES * weights.stride; i += VEC_LANES)
        totals += vec_load(weights.data + i);
    const float total = vec_sum(totals);
    for (size_t bin = fade->first; bin < fade->end; bin++) {
        float sum_db = -total * mean_db[bin];
        for (size_t i = 0; i < MIX_STRETCHES; i++)
            sum_db += stretch_at(&mixing->hybrid->stretches[i], matrix_row(mixed_db, i), bin);
        change_db[bin] += fade->shares[bin] * sum_db;
    }
}

/* Adds to `changes_db`, [count][bin], what the mixes make of one ear and direction. */
KERNEL static void mix_row(const Mixing *mixing, size_t row, Matrix changes_db)
{
    const Hybrid *hybrid = mixing->hybrid;
    g_auto(Matrix) heads_db = matrix_new_unset(hybrid->head_count, FULL_BINS),
                   weights = matrix_new_unset(changes_db.rows * MIX_STRETCHES, hybrid->head_count),
                   mixed_db = matrix_new_unset(weights.rows, FULL_BINS);
    for (size_t head = 0; head < heads_db.rows; head++)
        memcpy(matrix_row(heads_db, head), matrix_row(hybrid->heads[head].spectra_db, row),
               FULL_BINS * sizeof(float));
    for (size_t band = 0; band < MIX_BANDS; band++) {
        const Fade *fade = &mixing->fades[band];
        const BinRange read = hybrid_bins_read(hybrid, (BinRange){fade->first, fade->end});
        weigh_row(mixing, row, band, weights);
        const size_t width = read.end - read.first;
        matrix_multiply(PRODUCT_AB, 1, weights, matrix_cols(heads_db, read.first, width), 0,
                        matrix_cols(mixed_db, read.first, width));
        for (size_t i = 0; i < changes_db.rows; i++)
            add_stretched(mixing, fade, matrix_rows(weights, i * MIX_STRETCHES, MIX_STRETCHES),
                          matrix_rows(mixed_db, i * MIX_STRETCHES, MIX_STRETCHES),
                          matrix_row(hybrid->mean->spectra_db, row), matrix_row(changes_db, i));
    }
}

KERNEL static void mix_rows(void *context, size_t first, size_t end)
{
    const Mixing *mixing = context;
    const size_t counts = mixing->out->count;
    g_auto(Matrix) changes_db = matrix_new((end - first) * counts, FULL_BINS),
                   blurred_db = matrix_new(changes_db.rows, FULL_BINS);
    for (size_t row = first; row < end; row++)
        mix_row(mixing, row, matrix_rows(changes_db, (row - first) * counts, counts));
    matrix_multiply(PRODUCT_AB, 1, changes_db, mixing->blur, 0, blurred_db);
    for (size_t i = 0; i < blurred_db.rows; i++) {
        const size_t row = first + i / counts;
        const float *usual_db = matrix_row(mixing->hybrid->usual->spectra_db, row),
                    level_db = mixing->mixes[i % counts].level_db;
        float *out_db = matrix_row(mixing->out->at[i % counts].spectra_db, row);
        for (size_t bin = 0; bin < FULL_BINS; bin++)
            out_db[bin] = usual_db[bin] + level_db + matrix_row(blurred_db, i)[bin];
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
