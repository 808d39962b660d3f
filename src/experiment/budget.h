/* The error budget: at which step of its pipeline a condition of study 1 loses. Two of its figures
 * use the test subjects' own spectra, so they are limits and never predictions. */
#pragma once

#include "experiment/experiment.h"

extern const Setting SETTING_BUDGET;

/* The key of its readings, which are spectral distortions. */
#define BUDGET_KEY "budget_db"

/* Their columns, from the fewest steps that can err to the most; NULL past the last. */
const Choice *budget_step(size_t index);

/* An array of Observation for a fold, by the condition in hand. */
extern const Stage STAGE_BUDGET;

/* Adds its request to a job, if the settings ask for it and the method has a budget. */
void budget_add_request(const Method *method, Settings settings, GArray *requests);
