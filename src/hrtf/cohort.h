/* The subjects of an experiment, from any number of databases, and their measured heads. */
#pragma once

#include "engine/engine.h"
#include "hrtf/dataset.h"
#include "hrtf/heads.h"

typedef struct Cohort {
    /* The home database's come first, then any that are only tested, and last any that only train.
     * They belong to their datasets. */
    GPtrArray *subjects;
    size_t home_count;
    size_t first_tested, tested_count;

    Direction *directions; /* where predictions are wanted: the tested database's, within the home's
                              reach */
    size_t direction_count;
    Grid grid; /* the part of the interaural grid that both cover; it may be empty */
} Cohort;

/* From arrays of Subject, of which the first is not empty. Without `tested`, the home subjects are.
 * The engine keeps the cohort; this returns `settings` with it as SETTING_COHORT. */
Settings cohort_register(Engine *engine, Settings settings, const GPtrArray *home,
                         const GPtrArray *tested, const GPtrArray *extra);

/* With the same subjects on grid_thinned. The two cohorts share their recordings. */
Settings cohort_thinned(Engine *engine, Settings settings);

/* The second is on if its subjects are of more than one database. */
extern const Setting SETTING_COHORT, SETTING_MIXED;

const Cohort *cohort_of(Engine *engine, Settings settings);

/* How many people its home subjects are, at most: their spectra may show more to be one. */
size_t cohort_known_people(const Cohort *cohort);

INLINE const Subject *cohort_subject(const Cohort *cohort, size_t subject)
{
    return cohort->subjects->pdata[subject];
}

/* A subject's anthropometry, without the features that the home database defines otherwise. */
Anthropometry cohort_anthropometry(const Cohort *cohort, size_t subject);

/* What its subjects' files hold. */
typedef struct Recordings {
    const Cohort *cohort; /* the whole one, where a thinned one asks */
    Head *heads;          /* for each subject, in the full band at its own database's directions */
    uint32_t *people;     /* for each subject, who it is; numbered from 0 as they first appear */
    GPtrArray *storage;
} Recordings;

extern const Stage STAGE_RECORDINGS;

/* Heads in the full band: every subject's on the grid, and at the cohort's directions those of all
 * but the subjects that only train. */
extern const Stage STAGE_ON_GRID, STAGE_EVERYWHERE;
