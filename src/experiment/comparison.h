/* One test subject's prediction beside what was measured, with its error at each direction. */
#pragma once

#include "experiment/experiment.h"
#include "hrtf/distortion.h"

typedef struct Comparison {
    Head *truth, *guess; /* at the directions that the study scores */

    /* [band][ear and direction]: SD, or NAN where the method was told the answer. */
    Matrix errors_db;
} Comparison;

typedef struct ComparisonChoice {
    const Method *method;
    size_t subject, fold; /* among the tested subjects, and the fold that tests it */
    size_t count_index;
    bool is_directional; /* each ear of the guess is given the truth's mean spectrum */
} ComparisonChoice;

Request comparison_request(const Experiment *experiment, ComparisonChoice choice);

/* The ear and direction, as a column of the errors, at which a band's is greatest. */
size_t comparison_worst(const Comparison *comparison, size_t band);
