/* What ? shows: this view and what is under the cursor in plain words, and then the keys. */
#pragma once

#include "tui/view.h"

typedef struct Help {
    bool is_open;
    int scroll;
    int keys_row; /* where the keys began when it was last drawn */
} Help;

/* While it is open. Any other key closes it, and does what it always does. */
extern const Action HELP_ACTIONS[];

void help_open(App *app, void *state, int key);
void help_draw(App *app, const Canvas *canvas, Rect body);
