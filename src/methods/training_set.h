/* The subjects that a split trains on, as a method sees them. Of another database only differences
 * travel: its heads are centred on the home mean, and its measurements standardized
 * among themselves. */
#pragma once

#include "hrtf/norms.h"
#include "hrtf/split.h"

typedef struct TrainingSet {
    const Split *split;
    size_t count;
    Head *heads; /* and after them their mirror images, if it was given those */
    Head *mean;

    FeatureNorms norms; /* of the home subjects */
    Matrix scores;      /* standard scores, [subject and ear][feature]; NAN for a gap */
    GPtrArray *storage;
} TrainingSet;

/* Of the split's first `count` training subjects. `heads` has every one of them, by its place in
 * the cohort, and so has `mirrors` unless it is NULL. Both must outlive the set. */
TrainingSet *training_set_new(const Split *split, size_t count, const Heads *heads,
                              const Heads *mirrors);
void training_set_free(TrainingSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrainingSet, training_set_free)

/* A TrainingSet on the grid, and one of the home subjects alone at the cohort's directions. */
extern const Stage STAGE_TRAINING_ON_GRID, STAGE_TRAINING_EVERYWHERE;

/* The one on the grid with no heads, which spares the centred copies of other databases. */
extern const Stage STAGE_TRAINING_SUMMARY;
