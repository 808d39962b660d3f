/* Where the localization model hears sounds in the median plane, for a fold's test subjects. */
#pragma once

#include "experiment/experiment.h"
#include "scores/localization.h"

enum { THROUGH_OWN_EARS, THROUGH_MEAN, THROUGH_METHOD, THROUGH_COUNT };

typedef struct SubjectHearing {
    size_t subject; /* its place in the cohort */
    PolarAnswers *answers[THROUGH_COUNT];
    double quadrant_percent[THROUGH_COUNT];
} SubjectHearing;

/* For an array of those. `count` is of measured directions, or 0 in study 1. */
Request hearing_request(const Experiment *experiment, const Method *method, size_t fold,
                        size_t count);
