/* One test subject's prediction beside what was measured, with its error at each direction. */
#pragma once

#include "experiment/result.h"

typedef struct SubjectErrors {
    Head *truth, *guess; /* at the directions that are scored, and as the score sees them */
    Matrix values;       /* [ear][direction]; NAN where the method was told the answer */
} SubjectErrors;

typedef struct SubjectChoice {
    const Method *method;
    size_t subject, fold; /* among the tested subjects, and the fold that tests it */
    size_t count_index;
    const Quantity *quantity; /* one that has a value at each direction */
    size_t band;
} SubjectChoice;

Request subject_errors_request(const Experiment *experiment, SubjectChoice choice);

/* Whether its score first gives each ear of the guess the truth's mean spectrum. */
bool quantity_is_directional(const Quantity *quantity);

/* Whether it is of the intraconic part of the spectra alone, under these settings. */
bool quantity_is_intraconic(const Quantity *quantity, Settings settings);

/* The direction at which an ear's error is greatest. */
size_t subject_errors_worst(const SubjectErrors *errors, Ear ear);
