#include "tui/widgets/axes_widget.h"

#include "tui/widgets/tiles_widget.h"

/* A character is about twice as high as wide. */
enum { CELL_ASPECT = 2, NUMBER_WIDTH = 5, LEAST_ROWS_WITH_RULE = 12, LEAST_ROWS_WITH_NAMES = 6 };

static void find_ticks(TextAxes *axes, const Plot *plot)
{
    if (plot->tiles)
        axes->data = tiles_area(axes->data, plot);
    const double width = MAX(axes->data.width, 1), height = MAX(axes->data.height, 1);
    const Ruler across = {.length = width, .spacing = 6, .gap = 1, .measure = text_columns},
                up = {.length = height, .spacing = 2, .gap = 1};
    /* The spare character is the one that snapping needs. */
    plot_frame(plot, MAX(width - 1, 1) / CELL_ASPECT / MAX(height - 1, 1), &axes->x, &axes->y);
    axes->x_ticks.count = axes->y_ticks.count = 0;
    if (!plot->tiles)
        axes->y_ticks = axis_snap_ticks(&axes->y, &up, 0);
    const double column =
        plot->keeps_shape ? (axes->y.max - axes->y.min) / height / CELL_ASPECT : 0;
    if (!plot->tiles && (axes->y_ticks.count > 0 || !plot->keeps_shape))
        axes->x_ticks = axis_snap_ticks(&axes->x, &across, column);
    if (axes->y_ticks.count == 0)
        axes->y_ticks = axis_ticks(&axes->y, &up);
    if (axes->x_ticks.count > 0)
        return;
    if (plot->keeps_shape) {
        axes->x.min = (axes->x.min + axes->x.max - column * width) / 2;
        axes->x.max = axes->x.min + column * width;
    }
    axes->x_ticks = axis_ticks(&axes->x, &across);
}

/* With the rule. */
static int margin_width(const Ticks *ticks)
{
    int width = 0;
    for (size_t i = 0; i < ticks->count; i++)
        width = MAX(width, (int)text_width(ticks->at[i].text));
    return width + 1;
}

TextAxes axes_lay_out(Rect area, const Plot *plot)
{
    TextAxes axes = {.data = area, .has_rule = area.height >= LEAST_ROWS_WITH_RULE};
    if (plot->hides_axes) {
        plot_frame(plot, area.width / (double)CELL_ASPECT / area.height, &axes.x, &axes.y);
        return axes;
    }
    const bool has_names = area.height >= LEAST_ROWS_WITH_NAMES;
    rect_cut_top(&area, has_names && *plot->y.label);
    rect_cut_bottom(&area, 1 + axes.has_rule + (has_names && *plot->x.label));
    /* Numbers get some room to spare, so that a moving plot keeps its place. */
    for (int margin = 0, wanted = plot->tiles ? 1 : NUMBER_WIDTH; margin < wanted;) {
        margin = wanted;
        axes.data = area;
        rect_cut_left(&axes.data, margin);
        find_ticks(&axes, plot);
        wanted = MIN(margin_width(&axes.y_ticks), area.width / 3);
    }
    return axes;
}

static void draw_y_axis(const Canvas *canvas, Rect area, const TextAxes *axes)
{
    const Style faint = style_of(TONE_FAINT);
    const Rect data = axes->data;
    canvas_fill(canvas, (Rect){data.x - 1, data.y, 1, data.height}, U'│', faint);
    for (size_t i = 0; i < axes->y_ticks.count; i++) {
        const Tick *tick = &axes->y_ticks.at[i];
        const int row = (int)((1 - axis_share(&axes->y, tick->value)) * data.height + 1e-6);
        Rect line = {area.x, data.y + CLAMP(row, 0, data.height - 1), data.x - 1 - area.x, 1};
        canvas_put(canvas, data.x - 1, line.y, U'┤', faint);
        canvas_write_right(canvas, &line, faint, tick->text);
    }
    Rect above = rect_cut_top(&area, data.y - area.y);
    canvas_print(canvas, &above, TONE_FAINT, "↑ %s", axes->y.label);
}

static void draw_x_axis(const Canvas *canvas, Rect area, const TextAxes *axes)
{
    const Style faint = style_of(TONE_FAINT);
    const Rect data = axes->data;
    rect_cut_top(&area, data.y + data.height - area.y);
    const Rect rule = rect_cut_top(&area, axes->has_rule);
    canvas_fill(canvas, (Rect){data.x, rule.y, data.width, rule.height}, U'─', faint);
    canvas_fill(canvas, (Rect){data.x - 1, rule.y, 1, rule.height}, U'└', faint);
    Rect numbers = rect_cut_top(&area, 1), name = rect_cut_top(&area, 1);
    for (size_t i = 0; i < axes->x_ticks.count; i++) {
        const Tick *tick = &axes->x_ticks.at[i];
        const int column =
            data.x +
            MIN((int)(axis_share(&axes->x, tick->value) * data.width + 1e-6), data.width - 1);
        const int width = (int)text_width(tick->text);
        canvas_fill(canvas, (Rect){column, rule.y, 1, rule.height}, U'┬', faint);
        rect_cut_left(&numbers, MIN(column - width / 2 - numbers.x, numbers.width - width));
        if (numbers.width >= width)
            canvas_write(canvas, &numbers, faint, tick->text);
        rect_cut_left(&numbers, 1);
    }
    const int width = canvas_text_width(canvas, axes->x.label) + 2;
    rect_cut_left(&name, MIN(data.x + (data.width - width) / 2 - name.x, name.width - width));
    if (*axes->x.label)
        canvas_print(canvas, &name, TONE_FAINT, "%s →", axes->x.label);
}

void axes_draw(const Canvas *canvas, Rect area, const TextAxes *axes)
{
    draw_y_axis(canvas, area, axes);
    draw_x_axis(canvas, area, axes);
}
