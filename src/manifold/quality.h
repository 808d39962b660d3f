/* How faithful any embedding is to the points that it stands for. */
#pragma once

#include "base/work.h"
#include "manifold/embedding.h"

/* The first is scikit-learn's default. */
enum { QUALITY_NEIGHBOURS = 5, QUALITY_EXACT_UP_TO = 2000, QUALITY_SAMPLES = 1000 };

typedef struct Quality {
    /* From 0 to 1: whether neighbours in the embedding are neighbours among the points, and the
     * other way round. */
    double trustworthiness, continuity;

    size_t neighbours; /* as asked, but fewer than half of the points; if 0, both figures are 1 */
    size_t sampled;    /* points whose neighbours were ranked, among all the others */
} Quality;

/* Of every point up to QUALITY_EXACT_UP_TO, and of a seeded sample of more. Ties go to the lower
 * row. `coordinates` has a row for each point, and may be a view of the first few columns. Fails
 * only if cancelled. */
bool quality_of_neighbours(Matrix points, Matrix coordinates, size_t neighbours, uint64_t seed,
                           const Work *work, Quality *quality, GError **error);

/* Pairs of points with their Euclidean distances before and after: a Shepard diagram. */
typedef struct Shepard {
    size_t count;
    PairDistance *pairs; /* with the distance between the points */
    float *placed;       /* the distance in the embedding */
} Shepard;

/* Every pair if there are at most `most`, and otherwise a seeded sample of that many. */
Shepard shepard_sample(Matrix points, Matrix coordinates, size_t most, uint64_t seed);

/* The same for pairs that have their distances already, of any kind. */
Shepard shepard_of_pairs(const PairDistance *pairs, size_t count, Matrix coordinates);

void shepard_clear(Shepard *shepard);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shepard, shepard_clear)

/* Sets EMBEDDING_DIMS residual variances of the sample's pairs, with the first 1, 2, ... columns.
 * These are against Euclidean distances for every method, so they can be compared, where an
 * Embedding's own are against the distances that its method aims at. */
void shepard_residual_variances(const Shepard *shepard, Matrix coordinates, double *variances);
