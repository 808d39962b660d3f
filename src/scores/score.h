/* The ways of saying how close a predicted head is to the measured one. */
#pragma once

#include "base/choice.h"
#include "base/reading.h"
#include "hrtf/head.h"

/* One thing that a score reports of each listener, for tables and plots. */
typedef struct Quantity {
    const char *key;     /* in JSON and saved runs, such as lsd_db */
    const char *title;   /* such as "Log-spectral distance" */
    const char *heading; /* of a narrow column, such as "LSD" */
    const char *unit;
    int decimals;
    bool is_error;       /* lower is better, so methods are tested and ranked by it */
    const char *overall; /* if it has columns, the one that stands for them all */
} Quantity;

/* Two heads at the same directions. */
typedef struct Scoring {
    const Head *truth, *guess;
    const bool *is_scored; /* optional, and not for whole sets: the directions that count */
    const Grid *grid;      /* if the directions are those of a grid */
} Scoring;

typedef struct Score {
    Choice choice;
    const Quantity *quantities; /* they end with zeros; the first is the headline */

    /* True for the full band and the time differences at all of the database's directions. The
     * others get either band at the study's own directions. */
    bool needs_whole_set;

    /* Adds to an array of Reading; nothing if the directions do not allow the score. */
    void (*measure)(const Scoring *scoring, GArray *readings);

    /* Optional: for each listener, adds the mean over hearing through each stranger's ears to its
     * array of `readings`. Tables of such a score also show a stranger and own ears. */
    void (*measure_strangers)(const Head *listeners, size_t count, const Head *strangers,
                              size_t stranger_count, GArray *const *readings);
} Score;
