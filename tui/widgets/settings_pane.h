/* The pane in which settings are changed. Its lines come from the table of settings. */
#pragma once

#include "tui/view.h"

enum { MOST_BOXES_BESIDE = 32 };

/* A table with a row beside each of the boxes that begin the pane. Its view sets this as it draws.
 */
typedef struct TableBeside {
    size_t box_count;                    /* 0 if there is no such table */
    int further_rows[MOST_BOXES_BESIDE]; /* that it has after each of those */
    int scroll;
} TableBeside;

typedef struct SettingsPane {
    const Setting *setting; /* under the cursor; NULL for the first */
    size_t row, column;     /* within a set of flags */
    int scroll;
    TableBeside beside;
} SettingsPane;

extern const Action SETTINGS_ACTIONS[];

void settings_pane_draw(App *app, const Canvas *canvas, Rect rect);

/* New texts on the line under the cursor: what it is for, and the same at length. */
char *settings_pane_hint(App *app);
char *settings_pane_explain(App *app);
