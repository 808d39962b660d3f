/* A fold's training spectra in a few dimensions, by Isomap or by PCA. */
#pragma once

#include "manifold/embedding.h"
#include "manifold/pca.h"
#include "study/fold_graph.h"

enum {
    ISOMAP_SETTINGS = FEEDS_CRITERIA | FEEDS_K | FEEDS_LANDMARKS,
    REDUCTION_DEPENDS = FOLD_DEPENDS | BY_METHOD | ISOMAP_SETTINGS,
};

typedef struct Reduction {
    Embedding embedding; /* a row for each training point */
    GraphSize graph;     /* Isomap's */
    Pca *pca;            /* PCA's */
} Reduction;

typedef struct Reducer {
    const Stage *stage; /* Reduction */

    /* Sets the spectra at `coordinates`. */
    bool (*invert)(const Call *call, const Fold *fold, const Reduction *reduction,
                   Matrix coordinates, Matrix spectra_db, GError **error);
} Reducer;

extern const Reducer REDUCER_ISOMAP, REDUCER_PCA;

/* What one fold's Isomap needs at its peak. */
size_t reduction_bytes(const Settings *settings, const Grid *grid, size_t training_subjects,
                       size_t threads);

/* The Levina-Bickel estimate for the training spectra of the task's kind, a double. */
extern const Stage STAGE_DIMENSION;
