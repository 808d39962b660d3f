/* Personalizing: an experiment in which every subject trains and the one listener is from outside.
 * The error to expect is that of subjects who are held out and give just as much. */
#pragma once

#include "experiment/listener.h"
#include "experiment/result.h"

typedef struct Personal {
    Experiment experiment; /* on subjects like the listener, with the method and the mean */
    const Method *method;
    Request prediction; /* for the listener's whole head, as Predictions */
    bool can_expect;    /* false if the database is too small to hold a subject out */
} Personal;

/* Takes the listener, whom the engine then keeps. The method is one of study 2 if there are
 * measurements. `settings` name the data, and may set the method's own and the contrast. */
bool personal_prepare(Personal *personal, Engine *engine, Settings settings, Listener *listener,
                      const Method *method, GError **error);

/* Adds to an array of Request those whose result_of_run says what to expect. */
void personal_add_trials(const Personal *personal, GArray *requests);

/* From that result; with a count of 0 if it cannot tell. */
Estimate personal_expectation(const Result *result, const Method *method, Metric metric);
