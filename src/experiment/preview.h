/* A first answer for someone who is watching: the slow methods on the first fold, at a tenth or
 * less of the grid's directions, with one seed, and with no more than the usual landmarks or 60
 * hidden units. Its requests go at the head of the experiment's own run. */
#pragma once

#include "experiment/result.h"

typedef struct StudyPreview {
    Experiment experiment;
    Result *result; /* the figures so far */
    size_t request_count;

} StudyPreview;

/* Adds its requests to an empty array. NULL if every method is quick enough without. */
StudyPreview *preview_new(const Experiment *experiment, GArray *requests);
void preview_free(StudyPreview *preview);
