/* A fold's training spectra in a few dimensions, and the way back. */
#pragma once

#include "manifold/pca.h"
#include "methods/anthropometric/correlations.h"
#include "methods/anthropometric/fold_graph.h"

typedef struct Reduction {
    Embedding embedding; /* a row for each training point */
    Correlations correlations;
    GraphSize graph; /* if it has one */
    Pca *pca;        /* PCA's */
} Reduction;

void reduction_free(Reduction *reduction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reduction, reduction_free)

/* Completes one that has its embedding, and returns it as a stage's value. */
Reduction *reduction_finish(Reduction *reduction, const FoldPoints *fold, size_t *bytes);

/* The weighted mean of the K training points that are nearest in the embedding. */
bool reduction_invert_by_neighbours(const Call *call, const Reduction *reduction,
                                    Matrix coordinates, Matrix spectra_db, GError **error);

typedef struct Reducer {
    const Stage *stage; /* Reduction */

    /* Sets the spectra at `coordinates`. */
    bool (*invert)(const Call *call, const Reduction *reduction, Matrix coordinates,
                   Matrix spectra_db, GError **error);
} Reducer;

extern const Reducer REDUCER_ISOMAP, REDUCER_PCA;

#define ISOMAP_SETTINGS GRAPH_SETTINGS, &SETTING_LANDMARKS

Footprint isomap_footprint(Settings settings, const Workload *workload);

/* Readings of the method's reduction, and the Levina-Bickel estimate for its points. */
extern const Stage STAGE_REDUCTION_REPORT, STAGE_DIMENSION_REPORT;
