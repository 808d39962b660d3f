/* A table in a pane that scrolls. */
#pragma once

#include "tui/canvas.h"

typedef struct Scroll {
    int row, column;
    int selected; /* a row from 1 that is marked and kept in sight, or 0 */
    int cell;     /* the column of a cursor on one figure of that row, or 0 */
    /* Where the user put that cursor. While no figure is there, it waits on the nearest one. */
    int wanted_row, wanted_cell;
} Scroll;

/* Arrows and page keys. Drawing brings it back in range. */
void scroll_by_key(Scroll *scroll, int key);

/* Moves the cursor to the next cell with a link in the key's direction; with PRESS_NONE, to the one
 * nearest to where it is wanted. Returns its link, or NULL if the table has none. The table then
 * scrolls. */
const FigureLink *table_cursor_move(Scroll *scroll, const Table *table, int key);

/* That all of its columns need. */
int table_widget_width(const Table *table);

/* With its title and notes. */
int table_widget_height(const Table *table, int width);

void table_widget_draw(const Canvas *canvas, Rect rect, const Table *table, Scroll *scroll,
                       bool has_focus);
