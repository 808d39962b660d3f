/* J'J of a network without its Jacobian J, and the Levenberg-Marquardt step that it gives.
 *
 * Let G have a row for each sample and a column for each hidden weight: the unit's slope times the
 * weight's input. Let H hold the activations and a one, and W the output weights. Then J'J has G'G
 * times the entries of W'W for two hidden weights, G'H times W for a hidden and an output weight,
 * and H'H for two weights of the same output. */
#pragma once

#include "base/work.h"
#include "regression/network.h"

typedef struct Curvature {
    Matrix hidden; /* G'G, the lower triangle */
    Matrix cross;  /* G'H */
    Matrix output; /* H'H, the lower triangle */
} Curvature;

Curvature curvature_new(const Network *network);
void curvature_clear(Curvature *curvature);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Curvature, curvature_clear)

/* Estimates it from a sample: `sites` is [group][per_group]. With every site it is exact. */
void curvature_measure(const Curvature *curvature, const Network *network, const Design *design,
                       const uint32_t *sites, size_t per_group);

/* Solves (J'J + damping I) step = descent. False if rounding leaves that singular. */
bool curvature_solve(const Curvature *curvature, const Network *network, float damping,
                     const Network *descent, const Work *work, const Network *step);
