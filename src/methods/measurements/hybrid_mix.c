/* In each band, ridge regression of the listener's measurements on copies of the training heads at
 * five scalings in frequency, with a penalty that grows with a copy's distance from the listener.
 */
#include "base/cholesky.h"
#include "base/rank.h"
#include "hrtf/stretch.h"
#include "methods/measurements/hybrid.h"

#include <math.h>

/* Of a large database, only the copies most like the listener take part. */
enum { STRETCHES = 5, MAX_COPIES = 512 };
static const float STRETCH_STEP = 0.05F, OTHER_EAR = 0.3F;

typedef struct Mixing {
    const Problem *problem;
    Matrix mean;
    const Heads *out;
    Stretch stretches[STRETCHES];
    float variances[PAPER_STRIDE];
    float levels_db[MAX_COUNTS];

    /* The heads at each stretch, less the mean, over the deviation:
     * [stretch and head][measured row and fitted bin]. */
    Matrix copies;
    Matrix weights; /* [ear, count, band and stretch][head] */
} Mixing;

static size_t head_count(const Mixing *mixing)
{
    return 2 * mixing->problem->training->count;
}

KERNEL static void measure_variances(Mixing *mixing)
{
    const Matrix mean = mixing->mean;
    for (size_t head = 0; head < head_count(mixing); head++) {
        float sums[PAPER_STRIDE] = {0};
        for (size_t row = 0; row < mean.rows; row++) {
            const float *theirs =
                            matrix_row(mixing->problem->training->heads[head].spectra_db, row),
                        *usual = matrix_row(mean, row);
            for (size_t bin = 0; bin < PAPER_STRIDE; bin++)
                sums[bin] += (theirs[bin] - usual[bin]) * (theirs[bin] - usual[bin]);
        }
        row_add(mixing->variances, 1 / (float)(mean.rows * head_count(mixing)), sums, PAPER_STRIDE);
    }
    for (size_t bin = 0; bin < PAPER_STRIDE; bin++)
        mixing->variances[bin] += 0.01F;
}

/* The listener's overall level. Bins that vary little between heads count for more. */
static float level_db(const Mixing *mixing, size_t count)
{
    double sum = 0, total = 0;
    for (size_t row = 0; row < EAR_COUNT * count; row++) {
        for (size_t bin = 0; bin < PAPER_BINS; bin++) {
            sum += (hybrid_measured(mixing->problem->known->spectra_db, row)[bin] -
                    hybrid_measured(mixing->mean, row)[bin]) /
                   mixing->variances[bin];
            total += 1 / mixing->variances[bin];
        }
    }
    return (float)(sum / total);
}

static void make_copy(void *context, size_t copy)
{
    const Mixing *mixing = context;
    const Stretch *stretch = &mixing->stretches[copy / head_count(mixing)];
    const Matrix head = mixing->problem->training->heads[copy % head_count(mixing)].spectra_db;
    float *next = matrix_row(mixing->copies, copy);
    for (size_t row = 0; row < mixing->problem->known->spectra_db.rows; row++) {
        for (size_t bin = 0; bin < PAPER_BINS; bin += HYBRID_FIT_STEP)
            *next++ = (stretch_at(stretch, hybrid_measured(head, row), bin) -
                       hybrid_measured(mixing->mean, row)[bin]) /
                      sqrtf(mixing->variances[bin]);
    }
}

/* One ear's regression in one band: a row for each copy, and last the listener's. */
KERNEL static Matrix gather(const Mixing *mixing, size_t count_index, size_t band, Ear ear)
{
    const size_t count = mixing->problem->counts.values[count_index],
                 first = hybrid_fit_index(hybrid_band_first(band));
    const size_t width = hybrid_fit_index(hybrid_band_end(band)) - first;
    const Matrix rows = matrix_new(mixing->copies.rows + 1, count * width);
    g_assert(width > 0);
    float roots[HYBRID_FIT_BINS];
    for (size_t i = 0; i < width; i++)
        roots[i] = sqrtf(hybrid_band_weight(band, (first + i) * HYBRID_FIT_STEP));
    for (size_t copy = 0; copy < mixing->copies.rows; copy++) {
        for (size_t direction = 0; direction < count; direction++) {
            const float *values = matrix_row(mixing->copies, copy) +
                                  (EAR_COUNT * direction + ear) * HYBRID_FIT_BINS + first;
            for (size_t i = 0; i < width; i++)
                matrix_row(rows, copy)[direction * width + i] = roots[i] * values[i];
        }
    }
    for (size_t i = 0; i < rows.cols; i++) {
        const size_t row = EAR_COUNT * (i / width) + ear,
                     bin = (first + i % width) * HYBRID_FIT_STEP;
        const float offset = hybrid_measured(mixing->problem->known->spectra_db, row)[bin] -
                             hybrid_measured(mixing->mean, row)[bin] -
                             mixing->levels_db[count_index];
        matrix_row(rows, rows.rows - 1)[i] =
            roots[i % width] * offset / sqrtf(mixing->variances[bin]);
    }
    return rows;
}

/* [ear][copy]: the squared distance from the listener, in which the other ear counts for a part. */
KERNEL static Matrix measure_distances(const Matrix *ears)
{
    const size_t copies = ears->rows - 1;
    const Matrix distances = matrix_new(EAR_COUNT, copies);
    for (size_t copy = 0; copy < copies; copy++) {
        for (size_t ear = 0; ear < EAR_COUNT; ear++) {
            const float own = squared_distance(matrix_row(ears[ear], copy),
                                               matrix_row(ears[ear], copies), ears->stride);
            matrix_row(distances, ear)[copy] += own;
            matrix_row(distances, 1 - ear)[copy] += OTHER_EAR * own;
        }
    }
    return distances;
}

/* Turns distances into ridge penalties: a copy's prior variance falls with its distance squared. */
static void penalize(float *distances, size_t copies, size_t count)
{
    double mean = 0, total = 0;
    for (size_t copy = 0; copy < copies; copy++)
        mean += distances[copy] / (double)copies;
    for (size_t copy = 0; copy < copies; copy++) {
        const double relative = (distances[copy] + 0.01 * mean + 1e-6) / (mean + 1e-6);
        distances[copy] = (float)(relative * relative);
        total += 1 / distances[copy];
    }
    for (size_t copy = 0; copy < copies; copy++)
        distances[copy] *= (float)((4 + (double)count) / 6 * total);
}

/* Moves the nearest copies, and then the listener, to the first rows. Returns which they are. */
static Ranked *keep_nearest(const Matrix *ears, Matrix distances, size_t kept)
{
    Ranked *copies = g_new(Ranked, distances.cols + 1);
    for (size_t copy = 0; copy < distances.cols; copy++)
        copies[copy] = ranked(
            matrix_row(distances, EAR_LEFT)[copy] + matrix_row(distances, EAR_RIGHT)[copy], copy);
    rank_select(copies, distances.cols, kept - 1);
    copies[kept] = distances.cols;
    for (size_t i = 0; i < kept; i++)
        copies[i] = ranked_index(copies[i]);
    rank_sort(copies, kept);
    for (size_t i = 0; i <= kept; i++) {
        for (size_t ear = 0; ear < EAR_COUNT && copies[i] != i; ear++)
            memcpy(matrix_row(ears[ear], i), matrix_row(ears[ear], copies[i]),
                   ears->stride * sizeof(float));
    }
    return copies;
}

static Matrix weights_of(const Mixing *mixing, Ear ear, size_t count_index, size_t band)
{
    return matrix_rows(
        mixing->weights,
        ((ear * mixing->problem->counts.length + count_index) * HYBRID_BANDS + band) * STRETCHES,
        STRETCHES);
}

static bool fit_band(void *context, size_t index, GError **error)
{
    const Mixing *mixing = context;
    const size_t count_index = mixing->problem->counts.length - 1 - index / HYBRID_BANDS,
                 band = index % HYBRID_BANDS;
    const size_t kept = MIN(mixing->copies.rows, MAX_COPIES);
    g_auto(Matrix) left = gather(mixing, count_index, band, EAR_LEFT),
                   right = gather(mixing, count_index, band, EAR_RIGHT);
    const Matrix ears[EAR_COUNT] = {left, right};
    g_auto(Matrix) penalties = measure_distances(ears),
                   grams = matrix_new(EAR_COUNT * (kept + 1), kept + 1);
    g_autofree Ranked *copies = keep_nearest(ears, penalties, kept);
    for (size_t ear = 0; ear < EAR_COUNT; ear++)
        matrix_gram(PRODUCT_A_BT, 1, matrix_rows(ears[ear], 0, kept + 1), 0,
                    matrix_rows(grams, ear * (kept + 1), kept + 1));
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        g_auto(Matrix) system = matrix_copy(matrix_rows(grams, ear * (kept + 1), kept + 1));
        row_add(system.data, OTHER_EAR, matrix_row(grams, (1 - ear) * (kept + 1)),
                system.rows * system.stride);
        penalize(matrix_row(penalties, ear), penalties.cols,
                 mixing->problem->counts.values[count_index]);
        for (size_t i = 0; i < kept; i++)
            matrix_row(system, i)[i] += matrix_row(penalties, ear)[copies[i]];
        const Matrix normal = {system.data, kept, kept, system.stride},
                     solution = {matrix_row(system, kept), 1, kept, system.stride};
        if (!cholesky_factor(normal))
            return fail(error, ERROR_NUMERIC,
                        "hybrid cannot fit a mix of heads to these measurements");
        cholesky_solve(normal, solution);
        for (size_t i = 0; i < kept; i++)
            matrix_row(weights_of(mixing, ear, count_index, band),
                       copies[i] / head_count(mixing))[copies[i] % head_count(mixing)] =
                solution.data[i];
    }
    return true;
}

/* The heads are mixed first and stretched afterwards, which is the same and far less work. */
static void mix_row(void *context, size_t row)
{
    const Mixing *mixing = context;
    const Problem *problem = mixing->problem;
    const float *mean = matrix_row(mixing->mean, row);
    const size_t mixes_per_ear = mixing->weights.rows / EAR_COUNT;
    const Matrix weights =
        matrix_rows(mixing->weights, row / mixing->out->at->count * mixes_per_ear, mixes_per_ear);
    g_auto(Matrix) heads = matrix_new_unset(head_count(mixing), PAPER_BINS + 1),
                   mixes = matrix_new_unset(mixes_per_ear, PAPER_BINS + 1);
    for (size_t head = 0; head < heads.rows; head++) {
        memcpy(matrix_row(heads, head), matrix_row(problem->training->heads[head].spectra_db, row),
               PAPER_BINS * sizeof(float));
        matrix_row(heads, head)[PAPER_BINS] = 1; /* gives the sum of the weights */
    }
    matrix_multiply(PRODUCT_AB, 1, weights, heads, 0, mixes);
    for (size_t i = 0, mix = 0; i < problem->counts.length; i++) {
        float *out = matrix_row(mixing->out->at[i].spectra_db, row);
        for (size_t bin = 0; bin < PAPER_BINS; bin++)
            out[bin] = mean[bin] + mixing->levels_db[i];
        for (size_t part = 0; part < (size_t)HYBRID_BANDS * STRETCHES; part++, mix++) {
            const float *mixed = matrix_row(mixes, mix);
            const size_t band = part / STRETCHES;
            for (size_t bin = hybrid_band_first(band); bin < hybrid_band_end(band); bin++)
                out[bin] += hybrid_band_weight(band, bin) *
                            (stretch_at(&mixing->stretches[part % STRETCHES], mixed, bin) -
                             mixed[PAPER_BINS] * mean[bin]);
        }
    }
}

bool hybrid_mix(const Problem *problem, Matrix mean, const Heads *out, GError **error)
{
    const size_t fits = problem->counts.length * HYBRID_BANDS, heads = 2 * problem->training->count;
    g_auto(Matrix) copies =
        matrix_new_unset(STRETCHES * heads, problem->known->spectra_db.rows * HYBRID_FIT_BINS);
    g_auto(Matrix) weights = matrix_new(EAR_COUNT * fits * STRETCHES, heads);
    Mixing mixing = {
        .problem = problem, .mean = mean, .out = out, .copies = copies, .weights = weights};
    for (size_t i = 0; i < STRETCHES; i++)
        mixing.stretches[i] =
            stretch_by(STRETCH_STEP * ((double)i - (STRETCHES - 1) / 2.0), PAPER_BINS);
    measure_variances(&mixing);
    for (size_t i = 0; i < problem->counts.length; i++)
        mixing.levels_db[i] = level_db(&mixing, problem->counts.values[i]);
    return work_for(&problem->call->work, copies.rows, make_copy, &mixing, error) &&
           work_try_each(&problem->call->work, fits, fit_band, &mixing, error) &&
           work_for(&problem->call->work, mean.rows, mix_row, &mixing, error);
}
