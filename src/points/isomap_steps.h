/* What Isomap does with a PointSet on its way to an embedding, as stages. */
#pragma once

#include "manifold/embedding_result.h"
#include "points/point_set.h"

typedef struct IsomapSteps {
    EmbeddingResult *isomap;
    size_t short_circuits;

    /* The rows by a toy's true position, or else by component 1. */
    uint32_t *order;

    GArray *route;             /* of uint32_t, between the first and the last of those */
    double geodesic, straight; /* in the points' units */

    /* Of the first components: the share that each has of the variance of all that are kept. */
    double shares[EMBEDDING_DIMS];
} IsomapSteps;

extern const Stage STAGE_ISOMAP_STEPS;

/* Whether an edge joins parts of a toy that are far apart along it. */
bool is_short_circuit(const PointSet *set, Edge edge);

enum { GEODESIC_SOURCES = 30, GEODESIC_PAIRS = 100 * GEODESIC_SOURCES };

typedef struct GeodesicSample {
    Matrix table;                       /* between some points at even steps of the order */
    PairDistance pairs[GEODESIC_PAIRS]; /* from those to random others */
} GeodesicSample;

extern const Stage STAGE_GEODESIC_SAMPLE;
