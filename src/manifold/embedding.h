/* Points placed in a few dimensions, and how faithful the placing is. */
#pragma once

#include "manifold/distance.h"
#include "manifold/pca.h"

/* The most components of an embedding. Isomap and PCA keep them all, so that choosing d needs no
 * new work. */
#define EMBEDDING_DIMS ((size_t)20)

typedef struct Embedding {
    Matrix coordinates; /* a row a point; centred columns, the most telling first */

    /* Optional: what rounding took from the coordinates. Along the way to an outlier or a far
     * cluster, the other points differ only in their later digits. */
    Matrix remainders;

    /* With the first 1, 2, ... components: one less the squared correlation between distances in
     * the embedding and those it stands for (Tenenbaum et al. 2000). */
    double residual_variance[EMBEDDING_DIMS];

    /* Optional: what a method keeps, to place new points by. */
    Pca *pca;
    uint32_t *landmarks;
    size_t landmark_count;
} Embedding;

void embedding_clear(Embedding *embedding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Embedding, embedding_clear)

size_t embedding_bytes(const Embedding *embedding);

/* A coordinate with its remainder. */
double embedding_coordinate(const Embedding *embedding, size_t point, size_t dim);
void embedding_set_coordinate(const Embedding *embedding, size_t point, size_t dim, double value);

typedef struct PairDistance {
    uint32_t from, to;
    float distance;
} PairDistance;

enum { EMBEDDING_SAMPLE_PAIRS = 16384 };

/* Sets EMBEDDING_DIMS of them against these distances, with the first 1, 2, ... columns. */
void residual_variances(Matrix coordinates, const PairDistance *pairs, size_t count,
                        double *variances);

/* Sets its own, from EMBEDDING_SAMPLE_PAIRS of the distances that it stands for. */
void embedding_assess(Embedding *embedding, const PairDistance *pairs);

/* A new array of EMBEDDING_SAMPLE_PAIRS with their distances, always the same pairs. */
PairDistance *embedding_sample_pairs(DistanceKind metric, const Points *points);

/* Both steps. */
void embedding_assess_directly(Embedding *embedding, DistanceKind metric, const Points *points);
