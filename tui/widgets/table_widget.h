/* A table in a pane that scrolls. */
#pragma once

#include "tui/canvas.h"

typedef struct Scroll {
    int row, column;
    int selected; /* a row from 1 that is marked and kept in sight, or 0 */
} Scroll;

/* Arrows and page keys. Drawing brings it back in range. */
void scroll_by_key(Scroll *scroll, int key);

/* With its title and notes. */
int table_widget_height(const Table *table, int width);

void table_widget_draw(const Canvas *canvas, Rect rect, const Table *table, Scroll *scroll,
                       bool has_focus);
