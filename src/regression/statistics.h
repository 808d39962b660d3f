/* Means with their intervals, paired tests and correlations. */
#pragma once

#include "base/matrix.h"

typedef struct Estimate {
    size_t count;
    double mean;
    double margin; /* half of the 95% confidence interval; NAN with fewer than two values */
    double t, p;   /* Student's two-sided test that the true mean is zero; NAN likewise */

    double freedom; /* its degrees of freedom */
    /* The margin that random seeds alone would give; 0 unless several were tried. */
    double seed_margin;
} Estimate;

/* Values that are NAN are left out. With none left, the mean is NAN. */
Estimate estimate_mean(const double *values, size_t count);

/* The same for a - b, which is the paired t-test. */
Estimate estimate_difference(const double *a, const double *b, size_t count);

/* The same where values with one cluster number are not independent, as one person's recordings are
 * not. `b` may be NULL for the mean of `a`, and `clusters` NULL if all are independent. */
Estimate estimate_clustered(const double *a, const double *b, const uint32_t *clusters,
                            size_t count);

/* Widens a test by the noise of seeds. Each of two figures is a mean over so many seeds, whose own
 * figures are given; one with fewer than two adds nothing. */
Estimate estimate_with_seeds(Estimate test, const double *first, size_t first_count,
                             const double *second, size_t second_count);

/* Whether seeds alone could have made the difference. */
bool estimate_is_seed_noise(Estimate test);

/* Replaces p-values by Holm's (1979), for `family` tests of which these are the first. NAN is no
 * test, and stays. Tests that are still to come count as if their p were 1. */
void holm_adjust(double *p, size_t count, size_t family);

/* Sets r[column] to Pearson's r between that coordinate of the points and `values`, or to 0 if
 * either is constant. */
void correlate_columns(const Points *points, const float *values, double *r);
