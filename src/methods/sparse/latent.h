/* The latent variable model (Romigh, equations 5 to 9): at one frequency, each subject's magnitudes
 * over the directions are a mixture of shared distributions. */
#pragma once

#include "base/kernels/lines.h"

typedef struct LatentModel {
    Matrix bases;   /* [direction][basis]; each column sums to 1 */
    Matrix weights; /* [basis][subject], times the subject's total magnitude */
} LatentModel;

LatentModel latent_new(size_t subjects, size_t bases, size_t directions, uint64_t seed);
void latent_clear(LatentModel *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LatentModel, latent_clear)

/* Steps of expectation and maximization on `magnitudes`, [direction][subject], which is from
 * matrix_new_in_lines. */
void latent_fit(const LatentModel *model, Matrix magnitudes, size_t steps);
