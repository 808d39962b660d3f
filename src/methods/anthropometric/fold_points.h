/* Spectra as the points of an embedding: one for each subject, ear and direction of the grid, in
 * the sub-band in hand, as the kind of spectra in hand. */
#pragma once

#include "methods/anthropometric/bands.h"
#include "methods/anthropometric/spectra.h"
#include "methods/method.h"

#define POINTS_SETTINGS &SETTING_SPECTRA, &SETTING_SUB_BAND, &SETTING_SMOOTHING
#define POINTS_READ SPLIT_READS, POINTS_SETTINGS

/* A new matrix of the points of these heads; empty if the work is cancelled. */
Matrix points_of_heads(const Call *call, const Head *heads, size_t count, GError **error);

/* A Matrix, [subject, ear and direction][bin]. Of one database it has every subject, so that all
 * folds share what is measured on it. Of several it has just the fold's training subjects. */
extern const Stage STAGE_SPECTRA;

/* For a stage's value that is a Matrix. */
void free_boxed_matrix(void *value);

/* The `coarsen` of that stage, and of those that read nothing else. */
Settings shared_between_folds(Settings settings);

/* A fold's training points. Whatever the fold fits is given only these. */
typedef struct FoldPoints {
    const Split *split;
    const Grid *grid;
    Points points; /* rows of the matrix above */
} FoldPoints;

extern const Stage STAGE_FOLD_POINTS;

INLINE size_t points_per_subject(const Grid *grid)
{
    return EAR_COUNT * grid_size(grid);
}

/* Who and where a training point is. */
typedef struct FoldPoint {
    size_t subject; /* of the cohort */
    Ear ear;
    size_t direction;
} FoldPoint;

FoldPoint fold_point(const FoldPoints *fold, size_t node);

/* What a split's seed is used for. */
typedef enum { STREAM_EMBEDDING, STREAM_VALIDATION, STREAM_WEIGHTS, STREAM_DIMENSION } SeedStream;

/* For the fold and the repeat in hand. Repeat r draws what the first would with r added to the
 * seed. */
uint64_t fold_seed(Settings settings, SeedStream stream);
