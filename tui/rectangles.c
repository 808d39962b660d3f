#include "tui/rectangles.h"

#include <glib.h>

enum { SETTINGS_WIDTH = 21, GUTTER = 2, LEAST_CELL_WIDTH = 26, MOST_COLUMNS = 3 };

bool rect_contains(Rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

Rect rect_cut_top(Rect *rect, int height)
{
    const Rect strip = {rect->x, rect->y, rect->width, CLAMP(height, 0, rect->height)};
    rect->y += strip.height;
    rect->height -= strip.height;
    return strip;
}

Rect rect_cut_bottom(Rect *rect, int height)
{
    height = CLAMP(height, 0, rect->height);
    rect->height -= height;
    return (Rect){rect->x, rect->y + rect->height, rect->width, height};
}

Rect rect_cut_left(Rect *rect, int width)
{
    const Rect strip = {rect->x, rect->y, CLAMP(width, 0, rect->width), rect->height};
    rect->x += strip.width;
    rect->width -= strip.width;
    return strip;
}

Rect rect_cut_right(Rect *rect, int width)
{
    width = CLAMP(width, 0, rect->width);
    rect->width -= width;
    return (Rect){rect->x + rect->width, rect->y, width, rect->height};
}

Rect rect_centred(Rect outer, int width, int height)
{
    width = MIN(width, outer.width);
    height = MIN(height, outer.height);
    return (Rect){outer.x + (outer.width - width) / 2, outer.y + (outer.height - height) / 2, width,
                  height};
}

ScreenLayout layout_screen(int width, int height, bool shows_settings)
{
    ScreenLayout layout = {.is_too_small = width < LAYOUT_MIN_WIDTH || height < LAYOUT_MIN_HEIGHT,
                           .body = {0, 0, width, height}};
    if (layout.is_too_small)
        return layout;
    layout.tabs = rect_cut_top(&layout.body, 1);
    layout.keys = rect_cut_bottom(&layout.body, 1);
    layout.hint = rect_cut_bottom(&layout.body, 1);
    if (shows_settings) {
        layout.settings = rect_cut_left(&layout.body, SETTINGS_WIDTH);
        rect_cut_left(&layout.body, width >= LAYOUT_WIDE ? GUTTER : 1);
    }
    return layout;
}

static void grant(Rect *pane, int wanted, int *spare)
{
    const int rows = CLAMP(wanted - pane->height, 0, *spare);
    pane->height += rows;
    *spare -= rows;
}

void layout_stack(Rect *area, const Demand *demands, size_t count, size_t favourite, Rect *panes)
{
    int spare = area->height;
    for (size_t i = 0; i < count; i++) {
        panes[i].height = 0;
        grant(&panes[i], demands[i].least, &spare);
    }
    if (favourite < count)
        grant(&panes[favourite], demands[favourite].wanted, &spare);
    for (size_t i = 0; i < count; i++)
        grant(&panes[i], demands[i].wanted, &spare);
    for (size_t i = 0; i < count; i++)
        panes[i] = rect_cut_top(area, panes[i].height);
}

void layout_grid(Rect area, size_t count, Rect *cells)
{
    /* Four and eight make two full rows, which leaves more for each than rows of three. */
    int most = (int)MIN(count, MOST_COLUMNS);
    if (count == 4 || ((count == 7 || count == 8) && area.width >= LAYOUT_WIDE))
        most = ((int)count + 1) / 2;
    const int columns = MAX(MIN(area.width / LEAST_CELL_WIDTH, most), 1);
    const int rows = ((int)count + columns - 1) / columns;
    Rect line = {0};
    for (int i = 0; i < (int)count; i++) {
        if (i % columns == 0)
            line = rect_cut_top(&area, area.height / (rows - i / columns));
        const int left = columns - i % columns;
        cells[i] = rect_cut_left(&line, (line.width - (left - 1) * GUTTER) / left);
        rect_cut_left(&line, GUTTER);
    }
}
