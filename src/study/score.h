/* A condition's errors on a fold's test subjects. This is the only stage that reads their HRTFs. */
#pragma once

#include "hrtf/distortion.h"
#include "study/regression.h"

enum { SCORE_DEPENDS = REGRESSION_DEPENDS | FEEDS_SCORE };

/* Mean spectral distortion over all bins, by direction. */
typedef struct DirectionScore {
    double by_azimuth_db[EAR_COUNT][GRID_MAX_AZIMUTHS];
    double by_elevation_db[EAR_COUNT][GRID_MAX_ELEVATIONS];
} DirectionScore;

typedef struct SubjectScore {
    size_t subject;
    Distortion ears[EAR_COUNT]; /* means over the directions */
    DirectionScore directions;
} SubjectScore;

typedef struct FoldScore {
    size_t count;
    SubjectScore subjects[];
} FoldScore;

extern const Stage STAGE_SCORE;

/* A new matrix of the task's predictions for its test subjects, [subject, ear and direction][bin].
 */
bool predict_test_subjects(const Call *call, const Fold *fold, SpectraKind kind, Matrix *spectra_db,
                           GError **error);

/* The same, of the full spectra, as a Matrix to look at. */
extern const Stage STAGE_PREDICTIONS;
