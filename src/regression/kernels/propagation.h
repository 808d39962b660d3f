/* The kernels of the network: forward and back propagation, a strip of sites at a time. */
#pragma once

#include "base/kernels/wide.h"
#include "regression/kernels/kernels.h"

#define STRIP_VECTORS MIN(PASS_STRIP / WIDE_LANES, 8)

/* The parts of a pass's room. */
typedef struct Strip {
    Wide *activations, *outputs; /* [unit or output][vector] */
    Wide *sums;                  /* as tanh_pass_sums counts them, lane by lane */
    size_t units, site;
} Strip;

WIDE_INLINE Strip strip_of(const TanhPass *pass)
{
    Wide *room = (Wide *)pass->room;
    const size_t units = pass->site_factors.rows;
    return (Strip){.activations = room,
                   .outputs = room + units * STRIP_VECTORS,
                   .sums = room + (units + pass->weights.rows) * STRIP_VECTORS,
                   .units = units};
}

/* The first output is summed while the divisions are under way. */
WIDE_INLINE void forward(const TanhPass *pass, Strip strip)
{
    for (size_t output = 0; output < pass->weights.rows; output++) {
        const float *row = matrix_row(pass->weights, output);
        Wide sums[STRIP_VECTORS];
        EACH (v, STRIP_VECTORS)
            sums[v] = wide_all(row[strip.units]);
        for (size_t unit = 0; unit < strip.units && output == 0; unit++) {
            const float *site = matrix_row(pass->site_factors, unit) + strip.site;
            const float shared = pass->group_factors[unit], weight = row[unit];
            EACH (v, STRIP_VECTORS) {
                const Wide active = 1 - 2 / (1 + shared * wide_load(site + v * WIDE_LANES));
                strip.activations[unit * STRIP_VECTORS + v] = active;
                sums[v] += weight * active;
            }
        }
        for (size_t unit = 0; unit < strip.units && output > 0; unit++) {
            EACH (v, STRIP_VECTORS)
                sums[v] += row[unit] * strip.activations[unit * STRIP_VECTORS + v];
        }
        EACH (v, STRIP_VECTORS)
            strip.outputs[output * STRIP_VECTORS + v] = sums[v];
    }
}

/* Replaces the outputs by the residuals, and returns the sum of their squares. */
WIDE_INLINE float subtract_from_targets(const TanhPass *pass, Strip strip, Matrix targets)
{
    Wide squares = {0};
    for (size_t output = 0; output < targets.rows; output++) {
        EACH (v, STRIP_VECTORS) {
            const size_t site = strip.site + v * WIDE_LANES;
            const Wide residual = wide_load(pass->site_inputs.data + site) *
                                  (wide_load(matrix_row(targets, output) + site) -
                                   strip.outputs[output * STRIP_VECTORS + v]);
            strip.outputs[output * STRIP_VECTORS + v] = residual;
            squares += residual * residual;
        }
    }
    return wide_sum(squares);
}

WIDE_INLINE void backward(const TanhPass *pass, Strip strip)
{
    const size_t outputs = pass->weights.rows;
    const float *first_axis = matrix_row(pass->site_inputs, 1) + strip.site;
    const float *second_axis = matrix_row(pass->site_inputs, 2) + strip.site;
    Wide *sums = strip.sums;
    for (size_t unit = 0; unit < strip.units; unit++, sums += PASS_SITE_INPUTS + outputs) {
        Wide active[STRIP_VECTORS], blame[STRIP_VECTORS] = {{0}};
        EACH (v, STRIP_VECTORS)
            active[v] = strip.activations[unit * STRIP_VECTORS + v];
        for (size_t output = 0; output < outputs; output++) {
            const float weight = matrix_row(pass->weights, output)[unit];
            Wide sum = sums[PASS_SITE_INPUTS + output];
            EACH (v, STRIP_VECTORS) {
                const Wide residual = strip.outputs[output * STRIP_VECTORS + v];
                blame[v] += weight * residual;
                sum += active[v] * residual;
            }
            sums[PASS_SITE_INPUTS + output] = sum;
        }
        Wide plain = sums[0], by_first = sums[1], by_second = sums[2];
        EACH (v, STRIP_VECTORS) {
            const Wide slope = blame[v] * (1 - active[v] * active[v]);
            plain += slope;
            by_first += slope * wide_load(first_axis + v * WIDE_LANES);
            by_second += slope * wide_load(second_axis + v * WIDE_LANES);
        }
        sums[0] = plain;
        sums[1] = by_first;
        sums[2] = by_second;
    }
    for (size_t output = 0; output < outputs; output++) {
        EACH (v, STRIP_VECTORS)
            sums[PASS_SITE_INPUTS + output] += strip.outputs[output * STRIP_VECTORS + v];
    }
}

WIDE_KERNEL void predict(const TanhPass *pass, Matrix outputs)
{
    for (Strip strip = strip_of(pass); strip.site < outputs.cols;
         strip.site += STRIP_VECTORS * WIDE_LANES) {
        forward(pass, strip);
        for (size_t output = 0; output < outputs.rows; output++)
            memcpy(matrix_row(outputs, output) + strip.site, strip.outputs + output * STRIP_VECTORS,
                   STRIP_VECTORS * sizeof(Wide));
    }
}

WIDE_KERNEL double propagate(const TanhPass *given, Matrix targets, float *descent)
{
    const TanhPass pass = *given;
    Strip strip = strip_of(&pass);
    const size_t sum_count = descent ? tanh_pass_sums(strip.units, targets.rows) : 0;
    memset(strip.sums, 0, sum_count * sizeof(Wide));
    double error = 0;
    for (; strip.site < targets.cols; strip.site += STRIP_VECTORS * WIDE_LANES) {
        forward(&pass, strip);
        error += subtract_from_targets(&pass, strip, targets);
        if (descent)
            backward(&pass, strip);
    }
    for (size_t i = 0; i < sum_count; i++)
        descent[i] = wide_sum(strip.sums[i]);
    return error;
}

const NetworkKernels WIDE_NAME(NETWORK_KERNELS) = {.predict = predict, .propagate = propagate};
