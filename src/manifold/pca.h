/* Principal component analysis. */
#pragma once

#include "manifold/solvers/eigen.h"

/* The mean and scatter of some points. Those of disjoint sets add up. */
typedef struct Moments {
    size_t count, dims;
    double *mean;
    double *scatter; /* dims by dims; the lower triangle */
} Moments;

Moments *moments_new(size_t dims);
void moments_free(Moments *moments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Moments, moments_free)

void moments_add_points(Moments *moments, const Points *points, size_t first, size_t end);
void moments_add(Moments *moments, const Moments *more);

typedef struct Pca {
    Matrix mean; /* one row */
    Eigen axes;  /* the values are variances */
    double total_variance;
    Matrix remainders; /* optional: what rounding took from the axes */
} Pca;

/* Keeps `count` axes, or as many as the points have dimensions if that is fewer. */
Pca *pca_from_moments(const Moments *moments, size_t count, const Work *work, GError **error);
Pca *pca_fit(const Points *points, size_t count, const Work *work, GError **error);

/* To a few thousand of them at even steps, where axes that are about right will do. */
Pca *pca_fit_to_sample(const Points *points, size_t count, const Work *work, GError **error);

void pca_free(Pca *pca);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pca, pca_free)

/* A new matrix of the points' coordinates on every axis kept. Fails only if cancelled. */
bool pca_project(const Pca *pca, const Points *points, const Work *work, Matrix *coordinates,
                 GError **error);

/* The points at `coordinates`, which may use only the first few axes. */
void pca_invert(const Pca *pca, Matrix coordinates, Matrix points);
