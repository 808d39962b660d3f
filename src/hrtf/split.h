/* Who of a cohort trains and who is tested. One person is never on both sides, unless a leak is
 * asked for. */
#pragma once

#include "hrtf/cohort.h"

extern const Setting SETTING_FOLDS, SETTING_SHUFFLE, SETTING_LEAK;

/* On if each subject is a fold of its own, whatever the number of folds. */
extern const Setting SETTING_ONE_OUT;

/* Which fold is tested, from 0, or FOLD_NOBODY: then all train, for a listener from outside. */
extern const Setting SETTING_FOLD;
enum { FOLD_NOBODY = -1 };

#define FOLDS_READ                                                                                 \
    &SETTING_COHORT, &SETTING_MIXED, &SETTING_ONE_OUT, &SETTING_FOLDS, &SETTING_SHUFFLE,           \
        &SETTING_SEED
#define SPLIT_READS FOLDS_READ, &SETTING_FOLD, &SETTING_LEAK

size_t fold_count(const Cohort *cohort, Settings settings);

/* An array of uint32_t: the fold of each of the cohort's tested subjects. Where another database is
 * tested at once, one who is also among those that train has none: to drop that person from
 * training would change what is predicted for the rest. */
#define FOLD_NONE UINT32_MAX
extern const Stage STAGE_FOLDS;

typedef struct Split {
    const Cohort *cohort;
    size_t training_count, test_count;
    size_t home_count;         /* the first so many that train are of the home database */
    uint32_t *training, *test; /* subjects of the cohort, in rising order */
    uint64_t seed;

    /* Who each training subject is, numbered from 0 as they first appear. A split within the
     * training set must hold out whole people too. */
    uint32_t *people;
    size_t people_count, home_people;
    /* Who each subject of the cohort is, numbered from 0 among all of them. */
    uint32_t *cohort_people;
} Split;

extern const Stage STAGE_SPLIT;

/* The place among those that train that follows the last of the same database as `first`. */
size_t split_database_end(const Split *split, size_t first);
