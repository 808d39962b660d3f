#include "tui/widgets/pointing_widget.h"

#include "tui/keys.h"

#include <math.h>

enum {
    ROWS = (ANSWER_MOST_POLAR_DEG - ANSWER_LEAST_POLAR_DEG) / ANSWER_POLAR_STEP_DEG + 1,
    SIDE_COLUMNS = ANSWER_MOST_LATERAL_DEG / ANSWER_LATERAL_STEP_DEG,
    LABEL_WIDTH = 18,
    CELL_WIDTH = 2,
    GRID_WIDTH = CELL_WIDTH * (2 * SIDE_COLUMNS + 1),
    RADIUS = ROWS / 2, /* of the side view, in rows; a row is as high as two columns are wide */
    SIDE_VIEW_WIDTH = 4 * RADIUS + 8,
};

static const char *const ROW_NAMES[ROWS] = {
    "ahead, far down", "ahead, down", "ahead",  "ahead, up",    "ahead, far up",   "above",
    "behind, far up",  "behind, up",  "behind", "behind, down", "behind, far down"};

LateralPolar pointer_moved(LateralPolar pointer, int key)
{
    pointer.lateral_deg += ANSWER_LATERAL_STEP_DEG * ((key == PRESS_LEFT) - (key == PRESS_RIGHT));
    pointer.polar_deg += ANSWER_POLAR_STEP_DEG * ((key == PRESS_DOWN) - (key == PRESS_UP));
    return nearest_answer(pointer);
}

static void draw_mark(const Canvas *canvas, int x, int y, bool is_pointer, bool is_target)
{
    Style style = style_of(is_target ? TONE_GOOD : TONE_FAINT);
    gunichar mark = is_target ? 'X' : '.';
    if (is_pointer) {
        style = style_of(TONE_ACCENT);
        style.flags |= STYLE_REVERSE;
        mark = is_target ? 'X' : 'O';
    }
    canvas_put(canvas, x, y, mark, style);
}

static void write_at(const Canvas *canvas, int x, int y, Tone tone, const char *text)
{
    canvas_write(canvas, &(Rect){.x = x, .y = y, .width = (int)strlen(text), .height = 1},
                 style_of(tone), text);
}

void pointing_widget_draw(const Canvas *canvas, Rect area, LateralPolar pointer,
                          const LateralPolar *target)
{
    const bool has_side_view = area.width >= LABEL_WIDTH + GRID_WIDTH + SIDE_VIEW_WIDTH;
    const int left = area.x + MAX(area.width - LABEL_WIDTH - GRID_WIDTH - SIDE_VIEW_WIDTH, 0) / 2;
    const int top = area.y + 1 + MAX(area.height - ROWS - 1, 0) / 2,
              middle = left + LABEL_WIDTH + CELL_WIDTH * SIDE_COLUMNS;
    const int centre = left + LABEL_WIDTH + GRID_WIDTH + SIDE_VIEW_WIDTH / 2 + 2;
    write_at(canvas, left + LABEL_WIDTH, top - 1, TONE_PLAIN, "left      middle    right");
    if (has_side_view) {
        write_at(canvas, centre - 6, top - 1, TONE_PLAIN, "from the side");
        write_at(canvas, centre - 2, top + RADIUS, TONE_STRONG, "(you>");
    }
    for (int row = 0; row < ROWS; row++) {
        const int polar_deg = ANSWER_LEAST_POLAR_DEG + row * ANSWER_POLAR_STEP_DEG;
        const bool has_pointer = pointer.polar_deg == polar_deg,
                   has_target = target && target->polar_deg == polar_deg;
        write_at(canvas, left, top + row, has_pointer ? TONE_STRONG : TONE_PLAIN, ROW_NAMES[row]);
        for (int column = -SIDE_COLUMNS; column <= SIDE_COLUMNS; column++) {
            const int lateral_deg = -column * ANSWER_LATERAL_STEP_DEG;
            draw_mark(canvas, middle + CELL_WIDTH * column, top + row,
                      has_pointer && pointer.lateral_deg == lateral_deg,
                      has_target && target->lateral_deg == lateral_deg);
        }
        if (has_side_view)
            draw_mark(canvas, centre + (int)lround(2 * RADIUS * cos(polar_deg * G_PI / 180)),
                      top + RADIUS - (int)lround((RADIUS - 0.01) * sin(polar_deg * G_PI / 180)),
                      has_pointer, has_target);
    }
}
