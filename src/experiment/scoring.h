/* Scores of predictions. These are the only stages that read what was held out of a
 * test subject. */
#pragma once

#include "experiment/predictions.h"
#include "scores/score.h"

/* Rows that tables of some scores have besides the methods. */
#define ROW_OWN_EARS "own"
#define ROW_STRANGER "stranger"

/* One number of the table: who predicted, from how many measurements, for whom. */
typedef struct Observation {
    const char *method;
    size_t count;
    size_t subject;  /* among the cohort's tested */
    uint32_t person; /* who that is, from 1; 0 if it is not said */
    Reading reading;
} Observation;

/* Each gives an array of Observation for a fold, by the score in hand: of the method in hand, and
 * of the two rows above. */
extern const Stage STAGE_SCORES, STAGE_REFERENCE_SCORES;
