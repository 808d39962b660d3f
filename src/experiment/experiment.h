/* The one runner: trained on these subjects and given this much of a listener, how close does this
 * method come, by this score? It turns a study and its settings into requests to the engine. */
#pragma once

#include "engine/run.h"
#include "experiment/study.h"

typedef struct Experiment {
    Engine *engine;
    const Study *study;
    Settings settings; /* the study's own, as they were given */
    Settings staged;   /* the same, with the cohort and all else that its stages read */
    const Cohort *cohort;
    Counts counts;
} Experiment;

/* Chooses the subjects, who are those that all of the chosen methods can use, and checks the
 * settings against them. It reads no file. The engine must have registered the datasets that the
 * settings name. */
bool experiment_prepare(Experiment *experiment, Engine *engine, const Study *study,
                        Settings settings, GError **error);

/* Its two steps. */
bool experiment_choose_subjects(Experiment *experiment, Engine *engine, const Study *study,
                                Settings settings, GError **error);
bool experiment_check(Experiment *experiment, GError **error);

/* What one method takes, beside what the study shares. */
Footprint experiment_footprint(const Experiment *experiment, const Method *method);

/* Fails, naming settings that would fit, unless there is memory enough to run it. */
bool experiment_check_memory(const Experiment *experiment, GError **error);

/* The home database, and the one that is tested, which may be the same. */
const Dataset *experiment_dataset(const Experiment *experiment);
const Dataset *experiment_tested_dataset(const Experiment *experiment);

/* The most subjects that any fold trains on, of all databases. */
size_t experiment_training_count(const Experiment *experiment);

/* A new array of the uint32_t folds that are run. */
GArray *experiment_folds(const Experiment *experiment);

/* For the stages of one method on one fold. */
Settings experiment_case(const Experiment *experiment, const Method *method, int fold);

/* For its Predictions there; see SETTING_WHOLE. They are of whole HRTFs, whatever part
 * is scored. */
Request experiment_predictions(const Experiment *experiment, const Method *method, int fold,
                               bool is_whole);

/* Adds to an array of Request the job that scores one method on one fold, or one for each repeat.
 * The failure of an external method's job does not fail the run. */
void experiment_add_job(const Experiment *experiment, const Method *method, int fold,
                        bool with_reports, GArray *requests);

/* Adds to an array of Request all that fills its table: a job for each method and fold, which gives
 * spectral distortion and the chosen scores. */
void experiment_add_requests(const Experiment *experiment, bool with_reports, GArray *requests);
