/* A factorization into nonnegative bases and weights, as its kernel sees it. */
#pragma once

#include "base/kernels/lines.h"

/* All are from matrix_new_in_lines. */
typedef struct Factoring {
    Matrix data;    /* [feature][sample] */
    Matrix bases;   /* [feature][basis] */
    Matrix weights; /* [basis][sample] */

    /* If it is given, the bases stay fixed, and each update of a weight is multiplied by this. */
    Matrix weight_scales;

    Matrix ratios;    /* room, like the data */
    Matrix by_sample; /* room for the weights' transpose, unless the bases are fixed */
} Factoring;
