/* For each ear and band, ridge regression of the listener on stretched copies of the training
 * heads, with a penalty that grows with a copy's distance from the listener. One Newton step
 * towards a locally weighted fit (Cleveland 1979) then lets the weights slope across the sphere. */
#include "base/cholesky.h"
#include "methods/sparse/hybrid_samples.h"

#include <math.h>

enum { PARTS = EAR_COUNT * MIX_BANDS };

/* What a regression takes from all the bands, and from the other ear, beside its own samples. */
static const float ALL_BANDS_SHARE = 0.35F, OTHER_EAR = 0.15F;

static const float BASE_PENALTY = 0.2F, PENALTY_PER_MEASUREMENT = 0.15F;

/* A copy's penalty goes with this power of its squared distance from the listener, and a head as it
 * was measured has only a share of it. */
static const double PENALTY_POWER = 2.5, UNSTRETCHED_SHARE = 0.6;

typedef struct BandFit {
    Matrix copies;   /* [measurement and sample][copy] */
    Matrix listener; /* [measurement][sample] */
    Matrix products; /* the lower triangle of those of the copies, and last the listener */
} BandFit;

typedef struct Fitting {
    const Sampler *sampler;
    uint32_t heads[MIX_MOST_HEADS];
    size_t head_count, most;
    BandFit regressions[PARTS];
    Matrix totals[EAR_COUNT]; /* of the products, over the bands */

    size_t count, earlier_count; /* the products go on from the earlier one's */
    Mix *mix;
} Fitting;

static void fitting_clear(Fitting *fitting)
{
    for (size_t i = 0; i < PARTS; i++) {
        matrix_clear(&fitting->regressions[i].copies);
        matrix_clear(&fitting->regressions[i].listener);
        matrix_clear(&fitting->regressions[i].products);
    }
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        matrix_clear(&fitting->totals[ear]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fitting, fitting_clear)

static Part part_at(size_t index)
{
    return (Part){.ear = (Ear)(index % EAR_COUNT), .band = index / EAR_COUNT};
}

INLINE float dot(const float *a, const float *b, size_t stride)
{
    Vec sums = {0};
    for (size_t i = 0; i < stride; i += VEC_LANES)
        sums += vec_load(a + i) * vec_load(b + i);
    return vec_sum(sums);
}

KERNEL static void multiply_samples(void *context, size_t index)
{
    Fitting *fitting = context;
    BandFit *own = &fitting->regressions[index];
    const size_t copies = fitting->head_count * MIX_STRETCHES;
    if (fitting->earlier_count == 0) {
        own->copies = sample_heads(fitting->sampler, part_at(index), fitting->most, fitting->heads,
                                   fitting->head_count);
        own->products = matrix_new(copies + 1, copies + 1);
    }
    const size_t first = fitting->earlier_count * BAND_SAMPLES, end = fitting->count * BAND_SAMPLES;
    matrix_gram(PRODUCT_AT_B, 1, matrix_rows(own->copies, first, end - first), 1,
                matrix_cols(matrix_rows(own->products, 0, copies), 0, copies));

    matrix_clear(&own->listener);
    own->listener =
        sample_listener(fitting->sampler, part_at(index), fitting->count, fitting->mix->level_db);
    float *last =
        memset(matrix_row(own->products, copies), 0, own->products.stride * sizeof(float));
    for (size_t row = 0; row < end; row++)
        row_add(last, own->listener.data[row], matrix_row(own->copies, row), own->copies.stride);
    last[copies] = dot(own->listener.data, own->listener.data, end);
}

/* Sets the lower triangle of `out` to a weighted sum of others. */
KERNEL static void blend_triangles(const Matrix *terms, const float *weights, size_t count,
                                   Matrix out)
{
    for (size_t row = 0; row < out.rows; row++) {
        const size_t length = round_up(row + 1, VEC_LANES);
        memset(matrix_row(out, row), 0, length * sizeof(float));
        for (size_t i = 0; i < count; i++)
            row_add(matrix_row(out, row), weights[i], matrix_row(terms[i], row), length);
    }
}

static void total_products(void *context, size_t ear)
{
    const Fitting *fitting = context;
    Matrix terms[MIX_BANDS];
    float weights[MIX_BANDS];
    for (size_t band = 0; band < MIX_BANDS; band++) {
        terms[band] = fitting->regressions[band * EAR_COUNT + ear].products;
        weights[band] = ALL_BANDS_SHARE / MIX_BANDS;
    }
    blend_triangles(terms, weights, MIX_BANDS, fitting->totals[ear]);
}

/* A new matrix: the normal equations, with their right side as the last row. */
static Matrix equations_of(const Fitting *fitting, Part part)
{
    const BandFit *ears = &fitting->regressions[part.band * EAR_COUNT];
    const Matrix terms[] = {ears[part.ear].products, fitting->totals[part.ear],
                            ears[1 - part.ear].products, fitting->totals[1 - part.ear]};
    const float own = 1 - ALL_BANDS_SHARE, weights[] = {own, 1, OTHER_EAR * own, OTHER_EAR};
    const Matrix equations = matrix_new_unset(terms->rows, terms->cols);
    blend_triangles(terms, weights, G_N_ELEMENTS(terms), equations);
    return equations;
}

static void penalize(Matrix equations, size_t count)
{
    const size_t copies = equations.rows - 1;
    const float *listener = matrix_row(equations, copies);
    g_autofree double *penalties = g_new(double, copies);
    double mean = 0, total = 0;
    for (size_t copy = 0; copy < copies; copy++) {
        penalties[copy] =
            MAX(matrix_row(equations, copy)[copy] - 2 * listener[copy] + listener[copies], 1e-6);
        mean += penalties[copy] / (double)copies;
    }
    for (size_t copy = 0; copy < copies; copy++) {
        const double relative = penalties[copy] / mean + 0.01;
        penalties[copy] = pow(relative, PENALTY_POWER);
        total += 1 / penalties[copy];
    }
    const double scale = total * (BASE_PENALTY + PENALTY_PER_MEASUREMENT * (double)count);
    for (size_t copy = 0; copy < copies; copy++) {
        const double share =
            copy * MIX_STRETCHES / copies == MIX_STRETCHES / 2 ? UNSTRETCHED_SHARE : 1;
        matrix_row(equations, copy)[copy] += (float)(share * scale * penalties[copy]);
    }
}

/* `terms` is [term][copy], with the constant solved and the slopes zero. A measurement pulls the
 * weights on its own side of the measurements' centre towards what they still miss of it. */
KERNEL static void fit_slopes(const Fitting *fitting, const BandFit *own, Matrix factor,
                              Matrix terms)
{
    const Direction *directions = fitting->sampler->hybrid->problem->known->directions;
    float centre[MIX_TERMS] = {0};
    for (size_t i = 0; i < fitting->count; i++) {
        for (size_t term = 1; term < MIX_TERMS; term++)
            centre[term] += mix_term_at(term, directions[i]) / (float)fitting->count;
    }
    g_auto(Matrix) pull = matrix_new(1, terms.cols);
    for (size_t i = 0; i < fitting->count; i++) {
        memset(pull.data, 0, matrix_bytes(pull));
        for (size_t row = i * BAND_SAMPLES; row < (i + 1) * BAND_SAMPLES; row++) {
            const float *copies = matrix_row(own->copies, row);
            const float miss = own->listener.data[row] - dot(copies, terms.data, terms.stride);
            row_add(pull.data, (1 - ALL_BANDS_SHARE) * miss, copies, pull.stride);
        }
        for (size_t term = 1; term < MIX_TERMS; term++)
            row_add(matrix_row(terms, term), mix_term_at(term, directions[i]) - centre[term],
                    pull.data, pull.stride);
    }
    cholesky_solve(factor, matrix_rows(terms, 1, MIX_TERMS - 1));
    for (size_t term = 1; term < MIX_TERMS; term++)
        row_add(terms.data, -centre[term], matrix_row(terms, term), terms.stride);
}

static bool solve_part(void *context, size_t index, GError **error)
{
    const Fitting *fitting = context;
    const Part part = part_at(index);
    const size_t copies = fitting->head_count * MIX_STRETCHES;
    g_auto(Matrix) equations = equations_of(fitting, part), terms = matrix_new(MIX_TERMS, copies);
    penalize(equations, fitting->count);
    const Matrix factor = matrix_cols(matrix_rows(equations, 0, copies), 0, copies);
    if (!cholesky_factor(factor))
        return fail(error, ERROR_NUMERIC,
                    "hybrid cannot fit a mix of heads to these measured directions");
    memcpy(terms.data, matrix_row(equations, copies), copies * sizeof(float));
    cholesky_solve(factor, matrix_rows(terms, 0, 1));
    fit_slopes(fitting, &fitting->regressions[index], factor, terms);
    for (size_t term = 0; term < MIX_TERMS; term++) {
        const Matrix weights = matrix_rows(mix_weights(fitting->mix, part.ear, term),
                                           part.band * MIX_STRETCHES, MIX_STRETCHES);
        for (size_t copy = 0; copy < copies; copy++)
            matrix_row(weights,
                       copy / fitting->head_count)[fitting->heads[copy % fitting->head_count]] =
                matrix_row(terms, term)[copy];
    }
    return true;
}

/* For the counts from `first` up to `end`, with the heads that are nearest at the last of them. */
static bool fit_counts(const Sampler *sampler, size_t first, size_t end, Mix *mixes, GError **error)
{
    const Problem *problem = sampler->hybrid->problem;
    g_auto(Fitting) fitting = {.sampler = sampler,
                               .head_count = MIN(sampler->hybrid->head_count, MIX_MOST_HEADS),
                               .most = problem->counts.values[end - 1]};
    sampler_choose_heads(sampler, fitting.most, fitting.head_count, fitting.heads);
    const size_t side = fitting.head_count * MIX_STRETCHES + 1;
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        fitting.totals[ear] = matrix_new_unset(side, side);
    const Work work = work_quietly(&problem->call->work);
    for (size_t i = first; i < end; i++) {
        fitting.earlier_count = fitting.count;
        fitting.count = problem->counts.values[i];
        fitting.mix = &mixes[i];
        mixes[i].level_db = sampler_level_db(sampler, fitting.count);
        if (!work_for(&work, PARTS, multiply_samples, &fitting, error) ||
            !work_for(&work, EAR_COUNT, total_products, &fitting, error) ||
            !work_try_each(&work, PARTS, solve_part, &fitting, error))
            return false;
    }
    return true;
}

/* Of a large database only the heads most like the listener take part. They differ from count to
 * count, so then the counts share no work. */
bool hybrid_fit(const Hybrid *hybrid, Mix *mixes, GError **error)
{
    g_auto(Sampler) sampler = {0};
    if (!sampler_init(&sampler, hybrid, error))
        return false;
    const size_t counts = hybrid->problem->counts.length;
    const size_t at_once = hybrid->head_count <= MIX_MOST_HEADS ? counts : 1;
    for (size_t first = 0; first < counts; first += at_once) {
        if (!fit_counts(&sampler, first, first + at_once, mixes, error))
            return false;
    }
    return true;
}
