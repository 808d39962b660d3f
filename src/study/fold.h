/* The cohort of study 1 and its folds. Whatever a fold fits is given only `Fold.training`. */
#pragma once

#include "engine/stage.h"
#include "hrtf/cohort.h"
#include "hrtf/standard.h"

enum { FOLD_DEPENDS = FEEDS_SUBJECTS | FEEDS_FOLDS | FEEDS_SEED | BY_PART };

typedef struct Fold {
    const Cohort *cohort;
    size_t training_count, test_count;
    uint32_t *training, *test; /* subjects, in rising order */
    uint32_t *training_rows;   /* of the cohort's spectra */
    Standard standard;         /* of the training subjects */
    uint64_t seed;
} Fold;

/* What a fold's seed is used for. */
typedef enum { STREAM_LANDMARKS, STREAM_VALIDATION, STREAM_WEIGHTS, STREAM_DIMENSION } Stream;

/* Who and where a training point is. */
typedef struct FoldPoint {
    size_t subject; /* of the cohort */
    Ear ear;
    size_t direction;
} FoldPoint;

FoldPoint fold_point(const Fold *fold, size_t node);

uint64_t fold_seed(const Fold *fold, Stream stream);
Points fold_training_points(const Fold *fold, SpectraKind kind);

/* For each of some subjects, its fold from 0. A person is never split. Free with g_free. */
uint32_t *folds_assign(const GPtrArray *subjects, const Settings *settings);

extern const Stage STAGE_COHORT; /* Cohort */
extern const Stage STAGE_FOLD;   /* Fold; the task's part says which */

/* The training subjects' mean at each ear and direction. */
typedef struct Means {
    Matrix spectra_db[SPECTRA_KINDS];
} Means;

extern const Stage STAGE_MEANS;
