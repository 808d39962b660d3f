/* A fold's training spectra in a few dimensions, by any embedding method. */
#pragma once

#include "manifold/embedder.h"
#include "methods/anthropometric/correlations.h"
#include "methods/anthropometric/fold_graph.h"

/* The embedding method in hand. A key that has it has all that the method reads in study 1. */
extern const Setting SETTING_EMBEDDING;

#define REDUCTION_READS POINTS_READ, &SETTING_EMBEDDING

const Embedder *embedder_in_hand(Settings settings);

DistanceKind metric_in_hand(Settings settings);

/* d. Left at its default, it is no more than the method in hand can give. */
size_t reduction_dims(Settings settings);

typedef struct Reduction {
    Embedding embedding; /* a row for each training point, and at least d columns */
    Correlations correlations;
    GraphSize graph; /* if it has one */
} Reduction;

extern const Stage STAGE_REDUCTION;

/* Its `coarsen`: one fit serves several values of d. */
Settings with_dims_solved(Settings settings);

/* Places new points in it; see placement.h. A stage may call this only once. */
bool reduction_place(const Call *call, const NewPoints *fresh, Embedding *placed, GError **error);

/* For the method in hand: see Method. */
Footprint reduction_footprint(Settings settings, const Workload *workload);
bool reduction_check(Settings settings, GError **error);

/* Readings of the reduction, and the Levina-Bickel estimate for its points. */
extern const Stage STAGE_REDUCTION_REPORT, STAGE_DIMENSION_REPORT;
