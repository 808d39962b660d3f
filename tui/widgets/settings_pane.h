/* The pane in which settings are changed. Its lines come from the table of settings. */
#pragma once

#include "tui/view.h"

typedef struct SettingsPane {
    const Setting *setting; /* under the cursor; NULL for the first */
    size_t row, column;     /* within a set of flags */
    int scroll;
    int rows_beside; /* blank lines after each chosen method, as the table has further rows */
} SettingsPane;

extern const Action SETTINGS_ACTIONS[];

void settings_pane_draw(App *app, const Canvas *canvas, Rect rect);

/* New texts on the line under the cursor: what it is for, and the same at length. */
char *settings_pane_hint(App *app);
char *settings_pane_explain(App *app);
