/* The ways of predicting a listener's head. Each is one constant in its own file, and one line in
 * the list in method.c, or else a condition that is put together from other lists. */
#pragma once

#include "methods/training_set.h"

enum { MAX_COUNTS = 16, MAX_MEASUREMENTS = 500 };

/* Numbers of measured directions, rising. Where nothing is measured there is one count, 0. */
typedef struct Counts {
    size_t length, values[MAX_COUNTS];
} Counts;

INLINE size_t counts_most(const Counts *counts)
{
    return counts->values[counts->length - 1];
}

/* All that a method is given. Nothing else of its listeners is in it. */
typedef struct Problem {
    const Call *call;
    const TrainingSet *training;

    /* For a method that uses body measurements: those of some listeners. The directions are the
     * grid's. */
    const Anthropometry *anthropometry;
    const Grid *grid;

    /* For one that uses measured directions: one listener at as many directions as the highest
     * count. `order` lists all of the training heads' directions, and those come first in it. */
    const Head *known;
    const uint32_t *order;
    Counts counts;
} Problem;

/* What memory estimates go by. */
typedef struct Workload {
    const Cohort *cohort;
    size_t training_count, direction_count, most_measurements, threads;
} Workload;

/* In bytes: what lasts through a run, and what each fold takes while it is worked on. */
typedef struct Footprint {
    size_t kept, each_fold;
} Footprint;

typedef enum { USES_NOTHING, USES_ANTHROPOMETRY, USES_MEASURED_DIRECTIONS } Uses;

typedef struct Method {
    Choice choice;
    Uses uses;            /* of a listener */
    SettingList settings; /* its own, and those of the stages that it asks for */

    /* Sets the spectra of `out`: a head for each listener, or for each count from that many
     * measured directions alone. The latter start as zeros. Time differences are predicted apart
     * from this. */
    bool (*predict)(const Problem *problem, const Heads *out, GError **error);

    /* It is given the papers' band, and the training mean stands in for it outside. */
    bool keeps_to_paper_band;

    /* The rest is optional. */

    Footprint (*footprint)(Settings settings, const Workload *workload);

    /* Fails if its settings do not suit each other. They have it in hand. */
    bool (*check)(Settings settings, GError **error);

    /* Whether a subject must have this measurement, of both ears. */
    bool (*needs_feature)(Settings settings, size_t feature);

    /* If it goes through an embedding: which, and of what kind of spectra. */
    const struct Embedder *embedder;
    const struct Spectra *spectra;

    bool is_left_out_of_all; /* it runs only when it is named */

    /* Stages that give an array of Reading about a fold's fit, each list ending with NULL: those on
     * the way to a prediction, and those that can wait until it is scored. */
    const Stage *const *reports, *const *late_reports;

    const char *external; /* of a method that is not built in: its value of SETTING_EXTERNAL */
} Method;

/* NULL past the last. */
const Method *method_at(size_t index);

/* NULL if there is none. */
const Method *method_named(const char *name);

/* The method in hand, for the stages. A key that has it has its settings too. */
extern const Setting SETTING_METHOD;

const Method *method_of(Settings settings);

/* With the method in hand, and the settings that follow from it. */
Settings settings_with_method(Settings settings, const Method *method);

/* Whether it reads the setting, given what the settings choose. */
bool method_reads(const Method *method, Settings settings, const Setting *setting);

/* False if the setting is one that methods have of their own, and this one does not read it. */
bool method_can_be_affected(const Method *method, Settings settings, const Setting *setting);

/* How many seeds to fit with, and which of them is in hand, from 0. The folds stay the same. */
extern const Setting SETTING_REPEATS, SETTING_REPEAT;

/* 1 unless a seed can move the method's predictions. */
size_t method_repeats(const Method *method, Settings settings);

/* What follows from the method, so that stages can be shared between methods that agree in it. */
extern const Setting SETTING_PAPER_BAND;

/* Which to compare: the conditions of study 1, which use body measurements, and the methods of
 * study 2. */
extern const Setting SETTING_CONDITIONS, SETTING_METHODS;

/* A set of flags, too many to list one by one. */
extern const SettingKind KIND_CONDITIONS;

extern const Method METHOD_MEAN;
