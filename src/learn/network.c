/* A unit's input is a part for the group plus a part for the site, so its tanh is
 * 1 - 2 / (1 + exp(2 group part) exp(2 site part)). Both factors come from small tables, and each
 * of the millions of activations costs one division. */
#include "learn/network.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* A strip of sites is worked on at once, in registers. */
enum { STRIP_VECTORS = 8 };
#define STRIP (STRIP_VECTORS * VEC_LANES)
#define EACH_VECTOR(v)                                                                             \
    UNROLL                                                                                         \
    for (size_t v = 0; (v) < STRIP_VECTORS; (v)++)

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
    const Matrix factors =
        matrix_new(network->hidden, round_up(design_sites(design), STRIP) + VEC_LANES);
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

/* One pass over a design. */
typedef struct Pass {
    const Network *network;
    Matrix site_factors;
    Matrix site_inputs;   /* 1 at real sites, then each axis; padded like the factors */
    float *group_factors; /* of the group in hand */
    Vec *activations;     /* of the strip in hand: [hidden unit][vector] */
    Vec outputs[NETWORK_MAX_OUTPUTS][STRIP_VECTORS];
} Pass;

static Pass pass_new(const Network *network, const Design *design)
{
    const Matrix inputs = matrix_new(1 + DESIGN_AXES, round_up(design_sites(design), STRIP));
    for (size_t site = 0; site < design_sites(design); site++) {
        inputs.data[site] = 1;
        for (size_t axis = 0; axis < DESIGN_AXES; axis++)
            matrix_row(inputs, 1 + axis)[site] = design_site_input(design, site, axis);
    }
    return (Pass){.network = network,
                  .site_factors = site_factors(network, design),
                  .site_inputs = inputs,
                  .group_factors = g_new(float, network->hidden),
                  .activations = array_new(Vec, network->hidden * STRIP_VECTORS)};
}

static void pass_clear(Pass *pass)
{
    matrix_clear(&pass->site_factors);
    matrix_clear(&pass->site_inputs);
    g_free(pass->group_factors);
    g_free(pass->activations);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pass, pass_clear)

/* The first output is summed while the divisions are under way. */
KERNEL static void forward(Pass *pass, size_t first_site)
{
    const Matrix weights = network_output_weights(pass->network), factors = pass->site_factors;
    const size_t hidden = pass->network->hidden;
    const float *group = pass->group_factors;
    Vec *activations = pass->activations;
    for (size_t output = 0; output < weights.rows; output++) {
        const float *row = matrix_row(weights, output);
        Vec sums[STRIP_VECTORS];
        EACH_VECTOR (v)
            sums[v] = vec_all(row[hidden]);
        for (size_t unit = 0; unit < hidden && output == 0; unit++) {
            const float *site = matrix_row(factors, unit) + first_site;
            const float shared = group[unit], weight = row[unit];
            EACH_VECTOR (v) {
                const Vec active = 1 - 2 / (1 + shared * vec_load(site + v * VEC_LANES));
                activations[unit * STRIP_VECTORS + v] = active;
                sums[v] += weight * active;
            }
        }
        for (size_t unit = 0; unit < hidden && output > 0; unit++) {
            EACH_VECTOR (v)
                sums[v] += row[unit] * activations[unit * STRIP_VECTORS + v];
        }
        EACH_VECTOR (v)
            pass->outputs[output][v] = sums[v];
    }
}

/* Replaces the outputs by the residuals, and returns the sum of their squares. */
KERNEL static float subtract_from_targets(Pass *pass, Matrix targets, size_t first_site)
{
    Vec squares = {0};
    for (size_t output = 0; output < targets.rows; output++) {
        EACH_VECTOR (v) {
            const size_t site = first_site + v * VEC_LANES;
            const Vec residual =
                vec_load(pass->site_inputs.data + site) *
                (vec_load(matrix_row(targets, output) + site) - pass->outputs[output][v]);
            pass->outputs[output][v] = residual;
            squares += residual * residual;
        }
    }
    return vec_sum(squares);
}

/* Adds a strip to `sums`, [hidden unit, then bias][bias, axes, then outputs], lane by lane. */
KERNEL static void backward(const Pass *pass, size_t first_site, Vec *sums)
{
    const Matrix weights = network_output_weights(pass->network);
    const size_t hidden = pass->network->hidden, outputs = weights.rows;
    const float *first_axis = matrix_row(pass->site_inputs, 1) + first_site;
    const float *second_axis = matrix_row(pass->site_inputs, 2) + first_site;
    for (size_t unit = 0; unit < hidden; unit++, sums += 1 + DESIGN_AXES + outputs) {
        const Vec *active = pass->activations + unit * STRIP_VECTORS;
        Vec blame[STRIP_VECTORS] = {{0}};
        for (size_t output = 0; output < outputs; output++) {
            const float weight = matrix_row(weights, output)[unit];
            Vec halves[2] = {sums[1 + DESIGN_AXES + output], {0}};
            EACH_VECTOR (v) {
                blame[v] += weight * pass->outputs[output][v];
                halves[v % 2] += active[v] * pass->outputs[output][v];
            }
            sums[1 + DESIGN_AXES + output] = halves[0] + halves[1];
        }
        Vec plain = sums[0], by_first = sums[1], by_second = sums[2];
        EACH_VECTOR (v) {
            const Vec slope = blame[v] * (1 - active[v] * active[v]);
            plain += slope;
            by_first += slope * vec_load(first_axis + v * VEC_LANES);
            by_second += slope * vec_load(second_axis + v * VEC_LANES);
        }
        sums[0] = plain;
        sums[1] = by_first;
        sums[2] = by_second;
    }
    for (size_t output = 0; output < outputs; output++) {
        EACH_VECTOR (v)
            sums[1 + DESIGN_AXES + output] += pass->outputs[output][v];
    }
}

KERNEL static void add_group_descent(const Vec *sums, const float *inputs, const Network *descent)
{
    const Matrix hidden = network_hidden_weights(descent), output = network_output_weights(descent);
    for (size_t unit = 0; unit <= descent->hidden; unit++, sums += 1 + DESIGN_AXES + output.rows) {
        for (size_t k = 0; k < output.rows; k++)
            matrix_row(output, k)[unit] += vec_sum(sums[1 + DESIGN_AXES + k]);
        if (unit == descent->hidden)
            break;
        const float plain = vec_sum(sums[0]);
        for (size_t input = 0; input < descent->group_inputs; input++)
            matrix_row(hidden, input)[unit] += plain * inputs[input];
        for (size_t i = 0; i <= DESIGN_AXES; i++)
            matrix_row(hidden, descent->group_inputs + i)[unit] += vec_sum(sums[i]);
    }
}

double network_error(const Network *network, const Design *design, Matrix targets, Network *descent)
{
    g_auto(Pass) pass = pass_new(network, design);
    const size_t sum_count = (network->hidden + 1) * (1 + DESIGN_AXES + network->outputs);
    g_autofree Vec *sums = array_new(Vec, sum_count);
    if (descent)
        memset(descent->weights, 0, network_weight_count(descent) * sizeof(float));
    double error = 0;
    for (size_t group = 0; group < design->groups.rows; group++) {
        const Matrix wanted = matrix_rows(targets, group * network->outputs, network->outputs);
        group_factors(network, design, group, pass.group_factors);
        memset(sums, 0, sum_count * sizeof *sums);
        for (size_t site = 0; site < design_sites(design); site += STRIP) {
            forward(&pass, site);
            error += subtract_from_targets(&pass, wanted, site);
            if (descent)
                backward(&pass, site, sums);
        }
        if (descent)
            add_group_descent(sums, matrix_row(design->groups, group), descent);
    }
    return error;
}

Matrix network_predict(const Network *network, const Design *design)
{
    const size_t sites = design_sites(design);
    const Matrix predicted = matrix_new(design->groups.rows * sites, network->outputs);
    g_auto(Pass) pass = pass_new(network, design);
    for (size_t group = 0; group < design->groups.rows; group++) {
        group_factors(network, design, group, pass.group_factors);
        for (size_t site = 0; site < sites; site++) {
            if (site % STRIP == 0)
                forward(&pass, site);
            for (size_t output = 0; output < network->outputs; output++)
                matrix_row(predicted, group * sites + site)[output] =
                    ((const float *)pass.outputs[output])[site % STRIP];
        }
    }
    return predicted;
}

Matrix network_pack_targets(const Design *design, Matrix source, const uint32_t *groups,
                            size_t outputs, float scale)
{
    const size_t sites = design_sites(design);
    const Matrix targets = matrix_new(design->groups.rows * outputs, round_up(sites, STRIP));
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
