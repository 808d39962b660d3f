/* The ways of saying how close a predicted head is to the measured one. Each is one constant in its
 * own file, and one line in the list in score.c. */
#pragma once

#include "base/reading.h"
#include "hrtf/head.h"
#include "settings/settings.h"

/* Where two heads are compared: at one ear and direction, and in one of the BANDS. */
typedef struct ScoredPlace {
    const Head *truth, *guess;
    Ear ear;
    size_t direction, band;
} ScoredPlace;

/* One thing that a score reports of each listener, for tables and plots. */
typedef struct Quantity {
    const char *key;     /* in JSON and saved runs, such as lsd_db */
    const char *title;   /* such as "Log-spectral distance" */
    const char *heading; /* of a narrow column, such as "LSD" */
    const char *unit;
    int decimals;
    bool is_error;       /* lower is better, so methods are tested and ranked by it */
    bool is_detail;      /* of the headline, so summaries leave it out */
    const char *overall; /* if it has columns, the one that stands for them all */

    /* Optional, if it is a mean over directions: its value at one. */
    double (*at)(ScoredPlace place);
    bool is_interaural; /* so that is the same for either ear */
} Quantity;

/* Two heads at the same directions. */
typedef struct Scoring {
    Settings settings;
    const Head *truth, *guess;
    const bool *is_scored; /* optional, and not for whole sets: the directions that count */
    const Grid *grid;      /* if the directions are those of a grid */
} Scoring;

typedef struct Score {
    Choice choice;
    SettingList settings;       /* optional: its own */
    const Quantity *quantities; /* they end with zeros; the first is the headline */

    /* True for the full band and the time differences at all of the database's directions. The
     * others get either band at the study's own directions. */
    bool needs_whole_set;

    /* It disregards a laboratory's level, so it is always reported of another database's subjects
     * and of others' predictions. */
    bool suits_other_databases;

    /* Adds to an array of Reading; nothing if the directions do not allow the score. */
    void (*measure)(const Scoring *scoring, GArray *readings);

    /* Optional: for each listener, adds the mean over hearing through each stranger's ears to its
     * array of `readings`. Tables of such a score also show a stranger and own ears. */
    void (*measure_strangers)(const Head *listeners, size_t count, const Head *strangers,
                              size_t stranger_count, GArray *const *readings);
} Score;

/* NULL past the last, or if there is none. */
const Score *score_at(size_t index);
const Score *score_named(const char *name);

/* The same over the quantities of all scores. */
const Quantity *quantity_at(size_t index);
const Quantity *quantity_named(const char *key);

const Score *score_of(const Quantity *quantity);

/* What must stand beside an error, such as contrast beside quadrant errors; NULL if nothing. */
const Quantity *quantity_beside(const Quantity *quantity);

/* The scores to report; and the one in hand, for the stages. */
extern const Setting SETTING_METRICS, SETTING_SCORE_IN_HAND;

/* Those chosen, and always the first, spectral distortion: summaries and findings go by it. */
bool score_is_run(const Score *score, Settings settings);

/* The value of its first quantity; NAN if the directions do not allow the score. */
double score_headline(const Score *score, const Head *truth, const Head *guess);
