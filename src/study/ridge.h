/* Our predictor from body measures. It predicts only how an ear differs from the mean of all ears,
 * right ones mirrored, by ridge regression that shrinks hard; and likewise a scaling in frequency.
 * Each penalty is chosen by leaving out one training subject at a time. */
#pragma once

#include "study/condition.h"

typedef struct Ridge Ridge;

extern const Stage STAGE_RIDGE;

/* Sets `spectra_db`, [direction][bin], for one ear from whichever measures are known. */
void ridge_predict(const Ridge *ridge, const Anthropometry *listener, Ear ear, Matrix spectra_db);

Predictor predict_by_ridge;
