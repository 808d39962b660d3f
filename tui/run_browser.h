/* The saved runs as the Runs view goes through them. Tasks do all reading and writing. */
#pragma once

#include "report/runs_report.h"
#include "tui/view.h"

/* A run with all its figures. The result is NULL if it cannot be read. */
typedef struct WholeRun {
    const char *id; /* interned */
    Result *result;
} WholeRun;

typedef struct RunBrowser {
    RunList *list; /* NULL until the first part is read */
    RunOrder order;
    GArray *entries; /* of RunEntry, in that order */
    RunDifferences differences;
    size_t selected;
    const char *baseline_id; /* interned, or NULL */

    WholeRun shown, other; /* the selected run and what it is set against, once they are read */

    size_t saves_seen;
    bool is_current, has_pinned, is_pin_unsaved, has_moved;
} RunBrowser;

/* It reads only while it is shown. */
void browser_update(RunBrowser *browser, App *app, bool is_shown);
void browser_clear(RunBrowser *browser);

/* NULL if there is none. */
const RunEntry *browser_entry(const RunBrowser *browser);

/* The selected run, or for a sweep its best cell; NULL until that is read. */
const Result *browser_result(const RunBrowser *browser);

/* Its scores, against the baseline or else against the run before it. There must be an entry. */
Table *browser_comparison(const RunBrowser *browser);

void browser_set_order(RunBrowser *browser, RunOrder order);

/* Scores the list by the next of the methods that it has, or by each run's best. */
void browser_next_method(RunBrowser *browser, int key);

void browser_move(RunBrowser *browser, int key);

/* Makes the run with this interned id the baseline, or no longer so. */
void browser_pin(RunBrowser *browser, const char *id);

/* Stores a name for the run or sweep with this id. */
void name_run(App *app, const char *id, const char *name);
