/* The pane in which settings are changed. Its lines come from the table of settings. */
#pragma once

#include "tui/view.h"

typedef struct SettingsPane {
    size_t cursor;
    int scroll;
} SettingsPane;

extern const Action SETTINGS_ACTIONS[];

void settings_pane_draw(App *app, const Canvas *canvas, Rect rect);

/* What the line under the cursor is for. */
const char *settings_pane_help(App *app);
