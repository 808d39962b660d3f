/* A network with one layer of tanh units and linear outputs, for inputs that form a crossed design:
 * every group (a listener's ear) is seen at every site of a grid (the directions). */
#pragma once

#include "base/matrix.h"

enum { DESIGN_AXES = 2, DESIGN_MAX_AXIS = 64 };

/* Sites are numbered with the second axis changing fastest. Inputs are of about unit size. */
typedef struct Design {
    Matrix groups; /* a row of inputs for each group */
    size_t axis_sizes[DESIGN_AXES];
    float axes[DESIGN_AXES][DESIGN_MAX_AXIS];
} Design;

INLINE size_t design_sites(const Design *design)
{
    return design->axis_sizes[0] * design->axis_sizes[1];
}

INLINE float design_site_input(const Design *design, size_t site, size_t axis)
{
    return design->axes[axis][axis ? site % design->axis_sizes[1] : site / design->axis_sizes[1]];
}

/* Also the shape of a gradient or a step. */
typedef struct Network {
    size_t group_inputs, hidden, outputs;
    float *weights; /* the two arrays below, one after the other */
} Network;

/* [group inputs, then bias, then the axes][hidden unit] */
INLINE Matrix network_hidden_weights(const Network *network)
{
    const size_t inputs = network->group_inputs + 1 + DESIGN_AXES;
    return (Matrix){network->weights, inputs, network->hidden, network->hidden};
}

/* [output][hidden units, then bias] */
INLINE Matrix network_output_weights(const Network *network)
{
    const Matrix hidden = network_hidden_weights(network);
    const size_t cols = network->hidden + 1;
    return (Matrix){matrix_row(hidden, hidden.rows), network->outputs, cols, cols};
}

/* All weights zero. */
Network network_new(size_t group_inputs, size_t hidden, size_t outputs);
Network network_new_like(const Network *network);
void network_clear(Network *network);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Network, network_clear)

size_t network_weight_count(const Network *network);

/* A new matrix of outputs, [group and site][output]. */
Matrix network_predict(const Network *network, const Design *design);

/* A new matrix in the layout that the functions below read, from the first `outputs` columns of
 * [group and site][output], times `scale`. Group i is group groups[i] of the source. */
Matrix network_pack_targets(const Design *design, Matrix source, const uint32_t *groups,
                            size_t outputs, float scale);

/* The sum of squared errors. If `descent` is given, it gets J'r for the residuals r = target -
 * output, which is minus half the gradient of that sum. */
double network_error(const Network *network, const Design *design, Matrix targets,
                     Network *descent);

/* Sets `activations`, [row][hidden unit], where the rows go through the groups in equal shares and
 * row i is at sites[i]. */
void network_activate(const Network *network, const Design *design, const uint32_t *sites,
                      Matrix activations);
