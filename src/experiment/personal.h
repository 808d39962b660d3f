/* Personalizing: an experiment in which every subject trains and the one listener is from outside.
 * The error to expect is that of subjects who are held out and give just as much. */
#pragma once

#include "experiment/experiment.h"
#include "experiment/listener.h"
#include "experiment/predictions.h"
#include "regression/statistics.h"

typedef struct Personal {
    Experiment experiment; /* on subjects like the listener */
    const Method *method;
    const Listener *listener;
    Request prediction; /* for the listener's whole head, as Predictions */
    bool can_expect;    /* false if the ears are simulated, or too few to hold one out */
} Personal;

/* Sets the request for the TrainingSet of all subjects, with whom measurements are compared.
 * `settings` name the data. */
bool personal_everyone(Engine *engine, Settings settings, Request *request, GError **error);

/* What the commands and the screen use unless told otherwise. */
const Method *personal_usual_method(bool has_measured_directions);

/* Takes the listener, whom the engine then keeps. The method is one of study 2 if there are
 * measurements. `settings` name the data, and may set the method's own and the contrast. */
bool personal_prepare(Personal *personal, Engine *engine, Settings settings, Listener *listener,
                      const Method *method, GError **error);

/* A new head from the value of `prediction`, at the level of any measurements. */
Head *personal_head(const Listener *listener, const Predictions *predictions);

/* Adds to an array of Request those that say what to expect. */
void personal_add_trials(const Personal *personal, GArray *requests);

typedef struct Outlook {
    size_t count;     /* of held-out subjects; with none, the figures are NAN */
    bool is_relative; /* the distortions are of the direction-dependent part */
    bool has_contrast;
    double sd_db, margin_db, mean_sd_db;
    double quadrant_percent, mean_quadrant_percent; /* NAN if the directions do not allow them */
    double allowance_db; /* the part of sd_db that is for fitting worse than those subjects do */
} Outlook;

/* From the trials that a run has so far. An equalized file has only the
 * direction-dependent part. */
Outlook personal_outlook(const Personal *personal, const Run *run, bool is_equalized);
