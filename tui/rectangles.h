/* From sizes to rectangles, with no drawing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Rect {
    int x, y, width, height;
} Rect;

bool rect_contains(Rect rect, int x, int y);

/* These cut a strip off the rectangle, or all of it if it is smaller, and return the strip. */
Rect rect_cut_top(Rect *rect, int height);
Rect rect_cut_bottom(Rect *rect, int height);
Rect rect_cut_left(Rect *rect, int width);
Rect rect_cut_right(Rect *rect, int width);

Rect rect_centred(Rect outer, int width, int height);

enum { LAYOUT_MIN_WIDTH = 64, LAYOUT_MIN_HEIGHT = 18, LAYOUT_WIDE = 120 };

typedef struct ScreenLayout {
    bool is_too_small;
    Rect tabs, settings, body, hint, keys;
} ScreenLayout;

ScreenLayout layout_screen(int width, int height, bool shows_settings);

typedef struct Demand {
    int least, wanted;
} Demand;

/* Stacks panes from the top, and cuts them off `area`. Rows go first to each pane's least, then to
 * what the favourite wants, then to the others in order. A pane may end up with none. */
void layout_stack(Rect *area, const Demand *demands, size_t count, size_t favourite, Rect *panes);

/* Equal cells, row by row, side by side where there is room. */
void layout_grid(Rect area, size_t count, Rect *cells);
