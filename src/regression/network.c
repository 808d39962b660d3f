/* A unit's input is a part for the group plus a part for the site, so its tanh is
 * 1 - 2 / (1 + exp(2 group part) exp(2 site part)). Both factors come from small tables, and each
 * of the millions of activations costs one division. */
#include "regression/network.h"

#include "base/memory.h"
#include "regression/kernels/kernels.h"

#include <math.h>
#include <string.h>

G_STATIC_ASSERT(PASS_SITE_INPUTS == 1 + DESIGN_AXES);

Network network_new(size_t group_inputs, size_t hidden, size_t outputs)
{
    Network network = {group_inputs, hidden, outputs, NULL};
    network.weights = array_new0(float, network_weight_count(&network));
    return network;
}

Network network_new_like(const Network *network)
{
    return network_new(network->group_inputs, network->hidden, network->outputs);
}

void network_clear(Network *network)
{
    g_clear_pointer(&network->weights, g_free);
}

size_t network_weight_count(const Network *network)
{
    return (network->group_inputs + 1 + DESIGN_AXES) * network->hidden +
           network->outputs * (network->hidden + 1);
}

/* The limits keep every product of factors finite. tanh is flat long before them. */
static float factor(float part, float limit)
{
    return expf(2 * CLAMP(part, -limit, limit));
}

static void group_factors(const Network *network, const Design *design, size_t group, float *out)
{
    const Matrix weights = network_hidden_weights(network);
    for (size_t unit = 0; unit < network->hidden; unit++) {
        float part = matrix_row(weights, network->group_inputs)[unit];
        for (size_t input = 0; input < network->group_inputs; input++)
            part += matrix_row(weights, input)[unit] * matrix_row(design->groups, group)[input];
        out[unit] = factor(part, 40);
    }
}

/* [hidden unit][site, padded to whole strips] */
KERNEL static Matrix site_factors(const Network *network, const Design *design)
{
    const Matrix weights = network_hidden_weights(network);
    const Matrix factors = matrix_new(network->hidden, round_up(design_sites(design), PASS_STRIP) +
                                                           CACHE_LINE_BYTES / sizeof(float));
    for (size_t unit = 0; unit < network->hidden; unit++) {
        float along[DESIGN_AXES][DESIGN_MAX_AXIS];
        for (size_t axis = 0; axis < DESIGN_AXES; axis++) {
            const float weight = matrix_row(weights, network->group_inputs + 1 + axis)[unit];
            for (size_t i = 0; i < design->axis_sizes[axis]; i++)
                along[axis][i] = factor(weight * design->axes[axis][i], 20);
        }
        for (size_t i = 0; i < design->axis_sizes[0]; i++) {
            float *out = matrix_row(factors, unit) + i * design->axis_sizes[1];
            for (size_t j = 0; j < design->axis_sizes[1]; j++)
                out[j] = along[0][i] * along[1][j];
        }
    }
    return factors;
}

static TanhPass pass_new(const Network *network, const Design *design)
{
    const Matrix inputs = matrix_new(PASS_SITE_INPUTS, round_up(design_sites(design), PASS_STRIP));
    for (size_t i = 0, site = 0; i < design->axis_sizes[0]; i++) {
        for (size_t j = 0; j < design->axis_sizes[1]; j++, site++) {
            inputs.data[site] = 1;
            matrix_row(inputs, 1)[site] = design->axes[0][i];
            matrix_row(inputs, 2)[site] = design->axes[1][j];
        }
    }
    return (TanhPass){.group_factors = g_new(float, network->hidden),
                      .site_factors = site_factors(network, design),
                      .site_inputs = inputs,
                      .weights = network_output_weights(network),
                      .room = array_new(float, tanh_pass_room(network->hidden, network->outputs))};
}

static void pass_clear(TanhPass *pass)
{
    matrix_clear(&pass->site_factors);
    matrix_clear(&pass->site_inputs);
    g_free(pass->group_factors);
    g_free(pass->room);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TanhPass, pass_clear)

static void add_group_descent(const float *sums, const float *inputs, const Network *descent)
{
    const Matrix hidden = network_hidden_weights(descent), output = network_output_weights(descent);
    for (size_t unit = 0; unit <= descent->hidden; unit++, sums += PASS_SITE_INPUTS + output.rows) {
        for (size_t k = 0; k < output.rows; k++)
            matrix_row(output, k)[unit] += sums[PASS_SITE_INPUTS + k];
        if (unit == descent->hidden)
            break;
        for (size_t input = 0; input < descent->group_inputs; input++)
            matrix_row(hidden, input)[unit] += sums[0] * inputs[input];
        for (size_t i = 0; i < PASS_SITE_INPUTS; i++)
            matrix_row(hidden, descent->group_inputs + i)[unit] += sums[i];
    }
}

double network_error(const Network *network, const Design *design, Matrix targets, Network *descent)
{
    const NetworkKernels *fastest = network_kernels();
    g_auto(TanhPass) pass = pass_new(network, design);
    g_autofree float *sums = g_new(float, tanh_pass_sums(network->hidden, network->outputs));
    if (descent)
        memset(descent->weights, 0, network_weight_count(descent) * sizeof(float));
    double error = 0;
    for (size_t group = 0; group < design->groups.rows; group++) {
        const Matrix wanted = matrix_rows(targets, group * network->outputs, network->outputs);
        group_factors(network, design, group, pass.group_factors);
        error += fastest->propagate(&pass, wanted, descent ? sums : NULL);
        if (descent)
            add_group_descent(sums, matrix_row(design->groups, group), descent);
    }
    return error;
}

Matrix network_predict(const Network *network, const Design *design)
{
    const size_t sites = design_sites(design);
    const Matrix predicted = matrix_new(design->groups.rows * sites, network->outputs);
    g_auto(TanhPass) pass = pass_new(network, design);
    g_auto(Matrix) outputs = matrix_new_unset(network->outputs, pass.site_inputs.cols);
    for (size_t group = 0; group < design->groups.rows; group++) {
        group_factors(network, design, group, pass.group_factors);
        network_kernels()->predict(&pass, outputs);
        for (size_t site = 0; site < sites; site++) {
            for (size_t output = 0; output < network->outputs; output++)
                matrix_row(predicted, group * sites + site)[output] =
                    matrix_row(outputs, output)[site];
        }
    }
    return predicted;
}

Matrix network_pack_targets(const Design *design, Matrix source, const uint32_t *groups,
                            size_t outputs, float scale)
{
    const size_t sites = design_sites(design);
    const Matrix targets = matrix_new(design->groups.rows * outputs, round_up(sites, PASS_STRIP));
    for (size_t group = 0; group < design->groups.rows; group++) {
        for (size_t site = 0; site < sites; site++) {
            const float *row = matrix_row(source, groups[group] * sites + site);
            for (size_t output = 0; output < outputs; output++)
                matrix_row(targets, group * outputs + output)[site] = scale * row[output];
        }
    }
    return targets;
}

KERNEL void network_activate(const Network *network, const Design *design, const uint32_t *sites,
                             Matrix activations)
{
    const Matrix factors = site_factors(network, design);
    const size_t hidden = network->hidden, per_group = activations.rows / design->groups.rows;
    g_auto(Matrix) by_site = matrix_new_unset(design_sites(design), hidden);
    for (size_t site = 0; site < by_site.rows; site++) {
        for (size_t unit = 0; unit < by_site.stride; unit++)
            matrix_row(by_site, site)[unit] = unit < hidden ? matrix_row(factors, unit)[site] : 0;
    }
    g_free(factors.data);
    g_auto(Matrix) shared = matrix_new(1, hidden);
    for (size_t row = 0; row < activations.rows; row++) {
        if (row % per_group == 0)
            group_factors(network, design, row / per_group, shared.data);
        for (size_t unit = 0; unit < hidden; unit += VEC_LANES) {
            const Vec site = vec_load(matrix_row(by_site, sites[row]) + unit);
            vec_store(matrix_row(activations, row) + unit,
                      1 - 2 / (1 + vec_load(shared.data + unit) * site));
        }
    }
}
