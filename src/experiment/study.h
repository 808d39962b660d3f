/* The two studies, as presets of the one experiment: how subjects are split, what is known of those
 * that are tested, and which settings and methods go with that. */
#pragma once

#include "methods/external.h"

/* Two methods to test against each other: the first less the second. */
typedef struct Pair {
    const char *first, *second;
} Pair;

typedef struct Study {
    Choice choice;           /* its command, its number and what it is */
    const char *method_noun; /* what it calls a method */
    bool shows_labels;       /* of its methods; otherwise their names */

    SettingList settings;   /* in the order of the pane; its methods and scores add their own */
    const Setting *methods; /* the one of those that picks the methods */
    SettingList costly;     /* those that a sweep changes least often, the costliest first */

    Uses gives;          /* to its methods, of a tested subject */
    bool leaves_one_out; /* otherwise it has folds */

    /* The setting that picks how many directions are measured, so that the table has a row for each
     * method and count. NULL if nothing is measured. */
    const Setting *counts;

    /* It works at the database's own directions, and not on the interaural grid. */
    bool uses_own_directions;

    const Pair *pairs; /* to test besides each against the mean, ending with zeros; NULL for all */

    /* Fails unless the settings suit the cohort, and sets the counts of measurements. */
    bool (*check)(const Cohort *cohort, Settings settings, Counts *counts, GError **error);

    /* In bytes, for the subjects' heads and what is made of them for every method. */
    size_t (*shared_bytes)(Settings settings, const Workload *workload);

    const Stage *predictions; /* Predictions for a fold, by the method in hand */
    const Stage *answers;     /* where it keeps a method's own heads, from which those are made */
} Study;

extern const Study STUDY_ANTHROPOMETRIC, STUDY_SPARSE;

/* NULL past the last, or if there is none. */
const Study *study_at(size_t index);
const Study *study_named(const char *command);

/* Whether users can give it this setting, as its own or as that of a method or score. */
bool study_has(const Study *study, const Setting *setting);

/* The one that SETTING_STUDY names. */
const Study *study_of(Settings settings);

/* The study in hand, for the stages. A key that has it has all that its predictions read. */
extern const Setting SETTING_STUDY;

/* A value names databases, with this between them. An experiment needs the names under which the
 * engine has registered them. */
extern const SettingKind KIND_DATABASES;
#define DATABASE_SEPARATOR REPEAT_SEPARATOR

/* The home database, any other to test on, and any more to train on. */
extern const Setting SETTING_DATA, SETTING_TEST_ON, SETTING_ALSO_TRAIN;

/* The name of the simulated cohort. Any other is that of a folder, in full. */
#define DATA_SIMULATED "simulated"

/* How many of the subjects to use; and which folds to run: one, or so many at even steps. */
extern const Setting SETTING_SUBJECTS, SETTING_ONLY_FOLD, SETTING_FOLDS_AT_MOST;

/* Only the settings that the study has, so that others can make no difference, and with the scores
 * that they call for. */
Settings study_settings(const Study *study, Settings settings);

/* Whether the mean is one of the methods to choose from. If not, it is always run. */
bool study_offers_mean(const Study *study);

/* A new array of the Method that are compared, in the order of tables: the chosen ones, then the
 * external ones, and then the mean if they call for it. */
GPtrArray *study_methods(const Study *study, Settings settings);

/* Just the built-in ones that the settings choose. They decide which subjects take part, also when
 * they are not run. */
GPtrArray *study_chosen_methods(const Study *study, Settings settings);

/* The method of a row of its table under these settings: a built-in or an external one. NULL if the
 * row is not a method's. */
const Method *study_method_named(const Study *study, Settings settings, const char *name);
