/* Least squares by Gauss-Newton steps, on the distances that umap-learn fits with a spread of 1. */
#include "manifold/optimizers/curve.h"

#include <math.h>

enum { SAMPLES = 300, STEPS = 30 };

static const double LONGEST = 3;

UmapCurve umap_curve_fit(double min_dist)
{
    /* In log(a) the curve is a logistic one, and the steps need no damping. */
    double log_a = 0, b = 1;
    for (int step = 0; step < STEPS; step++) {
        double aa = 0, ab = 0, bb = 0, a_residual = 0, b_residual = 0;
        for (int i = 1; i < SAMPLES; i++) {
            const double distance = LONGEST * i / (SAMPLES - 1), log_squared = 2 * log(distance);
            const double fitted = 1 / (1 + exp(log_a + b * log_squared));
            const double residual = fmin(exp(min_dist - distance), 1) - fitted;
            const double by_a = -fitted * (1 - fitted), by_b = by_a * log_squared;
            aa += by_a * by_a;
            ab += by_a * by_b;
            bb += by_b * by_b;
            a_residual += by_a * residual;
            b_residual += by_b * residual;
        }
        const double determinant = aa * bb - ab * ab;
        log_a += (bb * a_residual - ab * b_residual) / determinant;
        b += (aa * b_residual - ab * a_residual) / determinant;
    }
    return (UmapCurve){.a = exp(log_a), .b = b};
}
