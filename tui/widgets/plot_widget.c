#include "tui/widgets/plot_widget.h"

#include "report/text.h"
#include "tui/widgets/raster.h"

enum { TICK_LABEL_WIDTH = 6, LEAST_ROWS = 3, LEAST_COLUMNS = 12 };

/* Legend entries flow from left to right and on to the next line. Without a canvas this only
 * measures. */
typedef struct Flow {
    const Canvas *canvas;
    Rect area, line;
    int rows;
} Flow;

static Rect next_entry(Flow *flow, size_t width)
{
    if (flow->rows == 0 || (int)width > flow->line.width) {
        flow->line = rect_cut_top(&flow->area, 1);
        flow->rows++;
    }
    const Rect entry = rect_cut_left(&flow->line, (int)width);
    rect_cut_left(&flow->line, 2);
    return entry;
}

static void flow_scale(Flow *flow, const Plot *plot)
{
    const Axis *scale = &plot->scale;
    g_autofree char *low = scale_end_text(scale, false), *high = scale_end_text(scale, true);
    Rect entry = next_entry(flow, text_width(scale->label) + text_width(low) + text_width(high) +
                                      RAMP_INKS + 3);
    if (!flow->canvas)
        return;
    canvas_print(flow->canvas, &entry, TONE_PLAIN, "%s %s ", scale->label, low);
    for (int i = 0; i < RAMP_INKS; i++) {
        const Glyph glyph =
            scale_glyph(flow->canvas->display, plot->heat.data, (i + 0.5) / RAMP_INKS);
        canvas_fill(flow->canvas, rect_cut_left(&entry, 1), glyph.character, glyph.style);
    }
    canvas_print(flow->canvas, &entry, TONE_PLAIN, " %s", high);
}

static int flow_legend(const Canvas *canvas, Rect area, const Plot *plot)
{
    Flow flow = {.canvas = canvas, .area = area};
    if (plot->scale.label)
        flow_scale(&flow, plot);
    for (size_t i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        Rect entry = series->name ? next_entry(&flow, text_width(series->name) + 2) : (Rect){0};
        if (series->name && canvas) {
            canvas_fill(canvas, rect_cut_left(&entry, 1), symbol_character(series->symbol),
                        (Style){.ink = series->ink});
            canvas_print(canvas, &entry, TONE_PLAIN, " %s", series->name);
        }
    }
    return flow.rows;
}

static void draw_y_axis(const Canvas *canvas, Rect margin, const Axis *axis)
{
    const Style faint = style_of(TONE_FAINT);
    const Rect rule = rect_cut_right(&margin, 1);
    canvas_fill(canvas, rule, U'│', faint);
    Tick ticks[AXIS_MAX_TICKS];
    for (size_t i = 0, count = axis_ticks(axis, (size_t)margin.height * 2 / 3, ticks); i < count;
         i++) {
        const int row = (int)((1 - axis_share(axis, ticks[i].value)) * margin.height);
        Rect line = {margin.x, margin.y + CLAMP(row, 0, margin.height - 1), margin.width, 1};
        canvas_put(canvas, rule.x, line.y, U'┤', faint);
        canvas_fill(canvas, line, ' ', faint);
        canvas_write_right(canvas, &line, faint, ticks[i].text);
    }
}

/* `margin` is the rule and the line of numbers below it. */
static void draw_x_axis(const Canvas *canvas, Rect margin, const Axis *axis)
{
    const Style faint = style_of(TONE_FAINT);
    const Rect rule = rect_cut_top(&margin, 1);
    canvas_fill(canvas, rule, U'─', faint);
    canvas_put(canvas, rule.x - 1, rule.y, U'└', faint);
    Tick ticks[AXIS_MAX_TICKS];
    for (size_t i = 0, count = axis_ticks(axis, (size_t)rule.width / 6, ticks); i < count; i++) {
        const int column =
            rule.x + MIN((int)(axis_share(axis, ticks[i].value) * rule.width), rule.width - 1);
        const int width = (int)text_width(ticks[i].text);
        canvas_put(canvas, column, rule.y, U'┬', faint);
        rect_cut_left(&margin, MIN(column - width / 2 - margin.x, margin.width - width));
        if (margin.width >= width)
            canvas_write(canvas, &margin, faint, ticks[i].text);
        rect_cut_left(&margin, 1);
    }
}

void plot_widget_draw(const Canvas *canvas, Rect rect, const Plot *plot, bool has_focus)
{
    Rect area = canvas_pane(canvas, rect, plot->title, has_focus);
    rect_cut_left(&area, 1);
    const int legend_rows = MIN(flow_legend(NULL, area, plot), area.height / 4);
    flow_legend(canvas, rect_cut_bottom(&area, legend_rows), plot);
    const int margin = plot->hides_axes ? 0 : 1;
    Rect labels = rect_cut_bottom(&area, margin), x_margin = rect_cut_bottom(&area, 2 * margin);
    const Rect y_margin = rect_cut_left(&area, TICK_LABEL_WIDTH * margin);
    rect_cut_left(&x_margin, TICK_LABEL_WIDTH);
    if (area.height < LEAST_ROWS || area.width < LEAST_COLUMNS)
        return;
    Axis x, y;
    plot_frame(plot, area.width / (2.0 * area.height), &x, &y);
    raster_draw(canvas, area, plot, &x, &y);
    if (plot->hides_axes)
        return;
    g_autofree char *x_label = g_strconcat(" ", plot->x.label, " →", NULL);
    canvas_write_right(canvas, &labels, style_of(TONE_FAINT), x_label);
    canvas_print(canvas, &labels, TONE_FAINT, "↑ %s", plot->y.label);
    draw_y_axis(canvas, y_margin, &y);
    draw_x_axis(canvas, x_margin, &x);
}

void plot_widget_draw_all(const Canvas *canvas, Rect rect, const GPtrArray *plots, bool has_focus)
{
    g_autofree Rect *cells = g_new(Rect, plots->len);
    layout_grid(rect, plots->len, cells);
    for (size_t i = 0; i < plots->len; i++)
        plot_widget_draw(canvas, cells[i], plots->pdata[i], has_focus);
}
