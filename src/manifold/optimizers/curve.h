/* UMAP's similarity of two placed points a distance d apart: 1 / (1 + a d^(2b)). */
#pragma once

typedef struct UmapCurve {
    double a, b;
} UmapCurve;

/* The curve nearest to one that is 1 up to `min_dist`, which is from 0 to 1, and then falls as
 * exp(min_dist - d). */
UmapCurve umap_curve_fit(double min_dist);
