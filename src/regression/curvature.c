#include "regression/curvature.h"

#include "base/cholesky.h"

#include <string.h>

/* A system of more rows is shared between threads, in blocks of rows and panels of columns. */
enum { LEAST_SHARED = 768, BLOCK = 384, PANEL = 128 };

Curvature curvature_new(const Network *network)
{
    const size_t hidden_weights = network_hidden_weights(network).rows * network->hidden;
    return (Curvature){matrix_new(hidden_weights, hidden_weights),
                       matrix_new(hidden_weights, network->hidden + 1),
                       matrix_new(network->hidden + 1, network->hidden + 1)};
}

void curvature_clear(Curvature *curvature)
{
    matrix_clear(&curvature->hidden);
    matrix_clear(&curvature->cross);
    matrix_clear(&curvature->output);
}

/* Within a group only the axes vary, so G and H come down to these columns: the slopes, the slopes
 * times each axis, the activations, and a one. */
KERNEL static void fill_columns(const Design *design, const uint32_t *sites, Matrix activations,
                                Matrix columns)
{
    const size_t hidden = activations.cols;
    for (size_t row = 0; row < columns.rows; row++) {
        const float *active = matrix_row(activations, row);
        float *out = matrix_row(columns, row);
        const float inputs[] = {1, design_site_input(design, sites[row], 0),
                                design_site_input(design, sites[row], 1)};
        /* Each part overruns into the next, which is written after it. */
        for (size_t part = 0; part <= DESIGN_AXES + 1; part++) {
            for (size_t unit = 0; unit < hidden; unit += VEC_LANES) {
                const Vec value = vec_load(active + unit);
                if (part <= DESIGN_AXES)
                    vec_store(out + part * hidden + unit, inputs[part] * (1 - value * value));
                else
                    vec_store(out + part * hidden + unit, value);
            }
        }
        out[(DESIGN_AXES + 2) * hidden] = 1;
    }
}

static float group_input(const Design *design, size_t group, size_t input)
{
    return input < design->groups.cols ? matrix_row(design->groups, group)[input] : 1;
}

static void copy_block(Matrix source, Matrix target, size_t row, size_t col)
{
    for (size_t i = 0; i < source.rows; i++)
        memcpy(matrix_row(target, row + i) + col, matrix_row(source, i),
               source.cols * sizeof(float));
}

/* `by_group` is [group][slope by slope]. Its sum, weighted by two group inputs, is their block. */
static void expand_group_pairs(const Design *design, Matrix by_group, size_t hidden, Matrix out)
{
    const size_t inputs = design->groups.cols + 1;
    g_auto(Matrix) weights = matrix_new(inputs * (inputs + 1) / 2, by_group.rows);
    for (size_t i = 0, pair = 0; i < inputs; i++) {
        for (size_t j = 0; j <= i; j++, pair++) {
            for (size_t group = 0; group < by_group.rows; group++)
                matrix_row(weights, pair)[group] =
                    group_input(design, group, i) * group_input(design, group, j);
        }
    }
    g_auto(Matrix) blocks = matrix_new_unset(weights.rows, by_group.cols);
    matrix_multiply(PRODUCT_AB, 1, weights, by_group, 0, blocks);
    for (size_t i = 0, pair = 0; i < inputs; i++) {
        for (size_t j = 0; j <= i; j++, pair++)
            copy_block((Matrix){matrix_row(blocks, pair), hidden, hidden, hidden}, out, i * hidden,
                       j * hidden);
    }
}

/* `by_group` is [group][other column by slope]. */
static void expand_group_singles(const Design *design, Matrix by_group, size_t hidden,
                                 const Curvature *out)
{
    const size_t inputs = design->groups.cols + 1, axis_rows = DESIGN_AXES * hidden;
    g_auto(Matrix) weights = matrix_new(inputs, by_group.rows);
    for (size_t i = 0; i < inputs; i++) {
        for (size_t group = 0; group < by_group.rows; group++)
            matrix_row(weights, i)[group] = group_input(design, group, i);
    }
    g_auto(Matrix) blocks = matrix_new_unset(inputs, by_group.cols);
    matrix_multiply(PRODUCT_AB, 1, weights, by_group, 0, blocks);
    for (size_t i = 0; i < inputs; i++) {
        const Matrix block = {matrix_row(blocks, i), by_group.cols / hidden, hidden, hidden};
        copy_block(matrix_rows(block, 0, axis_rows), out->hidden, inputs * hidden, i * hidden);
        for (size_t col = 0; col <= hidden; col++) {
            for (size_t unit = 0; unit < hidden; unit++)
                matrix_row(out->cross, i * hidden + unit)[col] =
                    matrix_row(block, axis_rows + col)[unit];
        }
    }
}

/* The blocks in which no group input takes part. */
static void place_shared(Matrix shared, size_t hidden, const Curvature *out)
{
    const size_t axis_rows = DESIGN_AXES * hidden, first = out->hidden.rows - axis_rows;
    matrix_mirror(shared);
    const Matrix by_axis = matrix_rows(shared, 0, axis_rows);
    copy_block(matrix_cols(by_axis, 0, axis_rows), out->hidden, first, first);
    copy_block(matrix_cols(by_axis, axis_rows, hidden + 1), out->cross, first, 0);
    copy_block(matrix_cols(matrix_rows(shared, axis_rows, hidden + 1), axis_rows, hidden + 1),
               out->output, 0, 0);
}

void curvature_measure(const Curvature *curvature, const Network *network, const Design *design,
                       const uint32_t *sites, size_t per_group)
{
    const size_t hidden = network->hidden, groups = design->groups.rows;
    const size_t width = (DESIGN_AXES + 2) * hidden + 1;
    const float scale = (float)design_sites(design) / (float)per_group;
    g_auto(Matrix) activations = matrix_new_unset(groups * per_group, hidden);
    network_activate(network, design, sites, activations);
    g_auto(Matrix) padded = matrix_new_unset(activations.rows, width + VEC_LANES);
    const Matrix columns = matrix_cols(padded, 0, width);
    fill_columns(design, sites, activations, columns);

    g_auto(Matrix) by_group = matrix_new_unset(groups, width * hidden);
    for (size_t group = 0; group < groups; group++) {
        const Matrix rows = matrix_rows(columns, group * per_group, per_group);
        matrix_multiply(PRODUCT_AT_B, scale, rows, matrix_cols(rows, 0, hidden), 0,
                        (Matrix){matrix_row(by_group, group), width, hidden, hidden});
    }
    g_auto(Matrix) shared = matrix_new(width - hidden, width - hidden);
    matrix_gram(PRODUCT_AT_B, scale, matrix_cols(columns, hidden, width - hidden), 0, shared);

    expand_group_pairs(design, matrix_cols(by_group, 0, hidden * hidden), hidden,
                       curvature->hidden);
    expand_group_singles(design, matrix_cols(by_group, hidden * hidden, (width - hidden) * hidden),
                         hidden, curvature);
    place_shared(shared, hidden, curvature);
}

static void add_to_diagonal(Matrix square, float amount)
{
    for (size_t i = 0; i < square.rows; i++)
        matrix_row(square, i)[i] += amount;
}

typedef struct Downdate {
    Matrix factors, square;
} Downdate;

/* The longest rows go first, so that the threads end together. */
static void downdate_block(void *context, size_t index)
{
    const Downdate *job = context;
    const size_t end = job->square.rows - index * BLOCK, first = end - MIN(end, BLOCK);
    const Matrix own = matrix_rows(job->factors, first, end - first),
                 rows = matrix_rows(job->square, first, end - first);
    if (first > 0)
        matrix_multiply(PRODUCT_A_BT, -1, own, matrix_rows(job->factors, 0, first), 1,
                        matrix_cols(rows, 0, first));
    matrix_gram(PRODUCT_A_BT, -1, own, 1, matrix_cols(rows, first, end - first));
}

/* Takes the factors' Gram matrix from the lower triangle. False if the work is cancelled. */
static bool downdate(Matrix factors, Matrix square, const Work *work)
{
    if (square.rows <= LEAST_SHARED) {
        matrix_gram(PRODUCT_A_BT, -1, factors, 1, square);
        return true;
    }
    const Work quiet = work_quietly(work);
    return work_for(&quiet, round_up(square.rows, BLOCK) / BLOCK, downdate_block,
                    &(Downdate){factors, square}, NULL);
}

/* As cholesky_factor, by blocks, so that threads can share a large system, and it can be
 * cancelled. */
static bool factor_by_blocks(Matrix square, const Work *work)
{
    while (square.rows > LEAST_SHARED) {
        const Matrix corner = matrix_cols(matrix_rows(square, 0, PANEL), 0, PANEL),
                     below = matrix_rows(square, PANEL, square.rows - PANEL);
        if (!cholesky_factor(corner))
            return false;
        cholesky_whiten(corner, matrix_cols(below, 0, PANEL));
        square = matrix_cols(below, PANEL, below.rows);
        if (!downdate(matrix_cols(below, 0, PANEL), square, work))
            return false;
    }
    return cholesky_factor(square);
}

/* What is left of the hidden block once the output weights are eliminated: its Schur complement.
 * All outputs share H'H, so this too is one matrix times the entries of W'W, and the system has the
 * same size however many outputs there are. */
KERNEL static Matrix reduced_system(const Curvature *curvature, Matrix output_factor, Matrix mixing,
                                    const Work *work)
{
    const size_t hidden = mixing.cols, size = curvature->hidden.rows;
    g_assert(hidden > 0);
    g_auto(Matrix) whitened = matrix_copy(curvature->cross);
    cholesky_whiten(output_factor, whitened);
    const Matrix reduced = matrix_new_unset(size, size);
    for (size_t row = 0; row < size; row++)
        memcpy(matrix_row(reduced, row), matrix_row(curvature->hidden, row),
               (row + 1) * sizeof(float));
    downdate(whitened, reduced, work);

    g_auto(Matrix) overlap = matrix_new(hidden, size);
    for (size_t col = 0; col < size; col += hidden)
        matrix_multiply(PRODUCT_AT_B, 1, mixing, mixing, 0, matrix_cols(overlap, col, hidden));
    for (size_t row = 0; row < size; row++) {
        const float *factors = matrix_row(overlap, row % hidden);
        float *entries = matrix_row(reduced, row);
#pragma omp simd
        for (size_t col = 0; col <= row; col++)
            entries[col] *= factors[col];
    }
    return reduced;
}

bool curvature_solve(const Curvature *curvature, const Network *network, float damping,
                     const Network *descent, const Work *work, const Network *step)
{
    const size_t hidden = network->hidden, size = curvature->hidden.rows;
    const Matrix mixing = matrix_cols(network_output_weights(network), 0, hidden);
    g_auto(Matrix) output_factor = matrix_copy(curvature->output);
    add_to_diagonal(output_factor, damping);
    if (!cholesky_factor(output_factor))
        return false;
    g_auto(Matrix) reduced = reduced_system(curvature, output_factor, mixing, work);
    add_to_diagonal(reduced, damping);
    if (work_is_cancelled(work) || !factor_by_blocks(reduced, work))
        return false;

    memcpy(step->weights, descent->weights, network_weight_count(step) * sizeof(float));
    g_auto(Matrix) alone = matrix_copy(network_output_weights(descent));
    cholesky_solve(output_factor, alone);
    g_auto(Matrix) through = matrix_new(network->outputs, size);
    matrix_multiply(PRODUCT_A_BT, 1, alone, curvature->cross, 0, through);
    for (size_t output = 0; output < network->outputs; output++) {
        for (size_t i = 0; i < size; i++)
            step->weights[i] -=
                matrix_row(mixing, output)[i % hidden] * matrix_row(through, output)[i];
    }
    cholesky_solve(reduced, (Matrix){step->weights, 1, size, size});

    for (size_t output = 0; output < network->outputs; output++) {
        for (size_t i = 0; i < size; i++)
            matrix_row(through, output)[i] =
                matrix_row(mixing, output)[i % hidden] * step->weights[i];
    }
    matrix_multiply(PRODUCT_AB, -1, through, curvature->cross, 1, network_output_weights(step));
    cholesky_solve(output_factor, network_output_weights(step));
    return true;
}
