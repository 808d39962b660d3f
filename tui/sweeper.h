/* A sweep in the background, cell after cell; or one that was saved. */
#pragma once

#include "experiment/ranking.h"
#include "experiment/session.h"
#include "experiment/store.h"
#include "tui/view.h"

typedef struct SweepFigures {
    const Quantity *quantity;
    bool is_computed; /* by any cell */
    Table *ranking;
    GPtrArray *plots;
} SweepFigures;

typedef struct Sweeper {
    App *app;           /* whose task stores it */
    const Study *study; /* NULL if there is no sweep */
    GArray *cells;
    GPtrArray *results; /* of the cells that have finished, and of the one under way */
    size_t finished;
    const Result *reference; /* one of those that the others are tested against, or NULL */
    Session *session;        /* of that one, or NULL */
    int64_t started_at_us;   /* 0 once the store has the sweep */

    SweepFigures figures;
    double fraction; /* of the session's run, when it was last followed */
} Sweeper;

/* Fails, changing nothing, unless every one of an array of Settings can run. */
bool sweeper_start(Sweeper *sweeper, App *app, const Study *study, GArray *cells, GError **error);

/* Reads its cells in the background. */
void sweeper_open(Sweeper *sweeper, App *app, const StoredSweep *sweep);
bool sweeper_is_opening(const App *app);

void sweeper_update(Sweeper *sweeper, App *app);

/* The cells that have finished are stored as a sweep. */
void sweeper_clear(Sweeper *sweeper);

bool sweeper_is_busy(const Sweeper *sweeper);
Sweep sweeper_sweep(const Sweeper *sweeper);

/* Tests against one of its finished results from now on; with NULL, against the mean. */
void sweeper_set_reference(Sweeper *sweeper, const Result *reference);

/* They are the sweeper's, and are made again only when it has more to show. Its leading quantity
 * stands in for SD. */
const SweepFigures *sweeper_figures(Sweeper *sweeper, const Quantity *quantity);

/* How far it has got. Free with g_free. */
char *sweeper_progress(const Sweeper *sweeper);
