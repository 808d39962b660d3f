/* Taking out of a result what cannot be compared. */
#pragma once

#include "experiment/result.h"

/* Removes an external method, from its settings too. */
void result_drop_method(Result *result, const Method *method);

/* Removes the subjects for whom finished predictions have nothing, so that all rows are of the same
 * subjects. Call it once all figures are there, before the series are condensed. */
void result_keep_shared_subjects(Result *result);

/* The place among the experiment's tested subjects of one of its result's, which may be fewer. */
size_t result_subject_in(const Result *result, size_t subject, const Experiment *experiment);
