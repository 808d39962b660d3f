/* How a held-out subject fares who gives as much as a new listener. */
#pragma once

#include "experiment/predictions.h"

typedef struct TrialErrors {
    double sd_db;            /* over all directions */
    double relative_sd_db;   /* the same, less each ear's mean spectrum */
    double quadrant_percent; /* NAN if the directions do not allow the model */
} TrialErrors;

typedef struct Trial {
    TrialErrors method, mean;
} Trial;

/* An array of Trial, one for each of a fold's test subjects. It takes the settings of their whole
 * Predictions. */
extern const Stage STAGE_TRIALS;

TrialErrors figures_between(const Head *truth, const Head *guess);
