/* The table of an experiment: a value for each method, count, score, column and subject, all by
 * name. It also keeps what methods report of their fits, with a value for each fold. */
#pragma once

#include "experiment/experiment.h"
#include "experiment/scoring.h"
#include "regression/statistics.h"
#include "scores/sd.h"

/* A method at one number of measurements, which is 0 in study 1 and for what does not depend
 * on it. */
typedef struct Row {
    const char *method;
    size_t count;
} Row;

/* Whether it names own ears or a stranger, and not a method. */
bool row_is_reference(const char *method);

/* A Reading's key and column. */
typedef struct Metric {
    const char *key, *column;
} Metric;

/* Whether its column is a reading_place, in a series. */
bool metric_is_place(Metric metric);

/* Whether it is the overall figure of a quantity that is an error. */
bool metric_is_error(Metric metric);

/* Spectral distortion over all bands. */
extern const Metric METRIC_SD;

Metric metric_of(const Quantity *quantity);

/* Where an error is kept for one of several seeds, counted from 0. */
Metric metric_of_seed(const char *key, size_t repeat);

/* What rankings, verdicts and plots go by: SD, or on another laboratory's subjects directional SD,
 * which is free of the laboratories' levels and equalization. */
const Quantity *leading_quantity(Settings settings);

/* Whether the test subjects are from another database than the training subjects. */
bool crosses_laboratories(Settings settings);

/* Whether it is SD across laboratories, by which nothing should be ranked. */
bool quantity_is_offset(const Quantity *quantity, Settings settings);

/* The leading quantity in that case, and otherwise the one given. */
const Quantity *quantity_to_rank_by(const Quantity *quantity, Settings settings);

typedef struct Tally {
    Row row;
    Metric metric;
    size_t length;
    size_t condensed_count; /* if not 0, its one value is the mean of so many, with this margin */
    double margin;
    double values[]; /* by subject or by fold; NAN until known */
} Tally;

/* It is shared by counting references, and does not change once it is whole. */
typedef struct Result {
    const Study *study;
    Settings settings;
    char *dataset_name; /* of the tested database */
    bool is_simulated;
    GPtrArray *subject_names;
    GArray *people; /* of uint32_t: who each subject is, from 1, or 0 if it was not scored */
    Grid grid;
    Counts counts;
    size_t fold_count; /* that are run */

    GPtrArray *tallies;
    GHashTable *index;
    GHashTable *folds_scored; /* by method; NULL if all is there */

    /* What a saved run has besides. */
    char *fingerprint; /* of the data and the methods */
    int64_t saved_at_us;
    GArray *seconds; /* of PhaseTime */
} Result;

/* With no subjects and no figures. */
Result *result_new(const Study *study, Settings settings);
Result *result_ref(const Result *result);
void result_unref(Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_unref)

/* With the experiment's subjects, and no figures yet. */
Result *result_for(const Experiment *experiment);

/* Takes in the figures that a run of the experiment has for its requests from `first` up to `end`,
 * and marks them in `is_taken`, which has a place for each request of the run. It passes over those
 * that are marked already, and requests for anything but scores and reports. */
void result_take(Result *result, const Experiment *experiment, const Run *run, size_t first,
                 size_t end, bool *is_taken);

/* Both steps, for all that the run has so far. */
Result *result_of_run(const Experiment *experiment, const Run *run);

/* For a whole result: of each place in a series, such as SD by azimuth, keeps only the estimate.
 * That is all that is shown of them, and their values are four fifths of a study's. */
void result_condense_series(Result *result);

/* Finds the tally, or adds one of that length. */
Tally *result_tally(Result *result, Row row, Metric metric, size_t length);

/* NULL if there is none. A row that does not depend on the count stands for every count. */
const Tally *result_find(const Result *result, Row row, Metric metric);

/* How many of the folds a method has been scored on. */
size_t result_folds_scored(const Result *result, const char *method);
bool result_has_every_fold(const Result *result, const char *method);
bool result_is_whole(const Result *result);

/* A few measurements, for what shows one count; 0 in study 1. */
size_t result_featured_count(const Result *result);

bool result_is_leaked(const Result *result);

/* The method of one of its rows, built in or not; NULL for own ears and a stranger. */
const Method *result_method(const Result *result, const char *name);

/* How many of its subjects any method has been scored on. */
size_t result_scored_subjects(const Result *result);

/* The breakdown of its leading quantity. A run that was saved without one has the plain keys. */
const DistortionKeys *result_distortion_keys(const Result *result);

/* Whether a seed can move the method's figures, and only one was tried. */
bool result_rests_on_one_seed(const Result *result, const char *method);

/* False if the methods have changed between the saving of one and of the other. */
bool results_are_of_one_release(const Result *a, const Result *b);

/* Over the subjects or the folds that have it. Recordings of one person count as one for the
 * interval, here and in the tests below. */
Estimate result_tally_estimate(const Result *result, const Tally *tally);
Estimate result_estimate(const Result *result, Row row, Metric metric);

/* One subject's; NAN if there is none. */
double result_value(const Result *result, Row row, Metric metric, size_t subject);

/* The mean of what a method reports of its fits; NAN if there is none. */
double result_fit(const Result *result, const char *method, const char *key, const char *column);

/* The paired t-test of the first row less the second. It allows for the noise of seeds where there
 * are several. A difference that is lost in the quantity's last decimal has a p of 1. */
Estimate result_difference(const Result *result, Row first, Row second, Metric metric);

/* The same against another result, over the subjects that both have scored. `shared`, if given,
 * gets the first one's mean over those. */
Estimate result_change(const Result *result, const Result *before, Row row, Metric metric,
                       double *shared);

/* The same for any row of each. */
Estimate results_difference(const Result *first, Row first_row, const Result *second,
                            Row second_row, Metric metric, double *shared);

/* A new array of the names of its methods. With a score, also those of any rows that it adds. */
GPtrArray *result_methods(const Result *result, const Score *score);

/* The method with the least error at this count, apart from `except`, which may be NULL. NULL if
 * none has a figure. */
const char *result_best_method(const Result *result, const char *except, size_t count,
                               Metric metric);

/* The best of all and the next best. Either may be NULL. */
Pair result_best_two(const Result *result, size_t count, Metric metric);

/* How tables call one of those. */
const char *result_label(const Result *result, const char *method);

/* A new array of Pair: each method against the mean, then the study's own pairs, and each external
 * method against every other. */
GArray *result_pairs(const Result *result);
