#include "tui/widgets/plot_widget.h"

#include "report/annotations.h"
#include "tui/widgets/raster.h"
#include "tui/widgets/tiles_widget.h"

enum { TICK_LABEL_WIDTH = 5, LEAST_ROWS = 3, LEAST_COLUMNS = 12 };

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

static Glyph ramp_glyph(Display display, const Plot *plot, double share)
{
    if (plot->tiles)
        return (Glyph){share < 0.5 ? '-' : '+', tile_style(display, share)};
    return scale_glyph(display, plot->heat.data, share);
}

static void flow_text(Flow *flow, const char *key, const char *text)
{
    Rect entry = next_entry(flow, strlen(key) + text_width(text));
    if (flow->canvas)
        canvas_print(flow->canvas, &entry, TONE_PLAIN, "%s%s", key, text);
}

static void flow_scale(Flow *flow, const Plot *plot)
{
    const Axis *scale = &plot->scale;
    g_autofree char *low = scale_end_text(scale, false), *high = scale_end_text(scale, true);
    Rect entry = next_entry(flow, text_width(low) + text_width(high) + RAMP_INKS + 2);
    if (!flow->canvas)
        return;
    canvas_print(flow->canvas, &entry, TONE_PLAIN, "%s ", low);
    for (int i = 0; i < RAMP_INKS; i++) {
        const Glyph glyph = ramp_glyph(flow->canvas->display, plot, (i + 0.5) / RAMP_INKS);
        canvas_fill(flow->canvas, rect_cut_left(&entry, 1), glyph.character, glyph.style);
    }
    canvas_print(flow->canvas, &entry, TONE_PLAIN, " %s", high);
}

static int flow_legend(const Canvas *canvas, Rect area, const Plot *plot)
{
    Flow flow = {.canvas = canvas, .area = area};
    if (plot->scale.label)
        flow_text(&flow, "", plot->scale.label);
    if (plot_has_ramp(plot))
        flow_scale(&flow, plot);
    if (plot->tile_mark)
        flow_text(&flow, "* ", plot->tile_mark);
    g_autoptr(GArray) entries = plot_legend(plot);
    for (size_t i = 0; i < entries->len; i++) {
        const LegendEntry key = g_array_index(entries, LegendEntry, i);
        Rect entry = next_entry(&flow, text_width(key.name) + 2);
        if (!canvas)
            continue;
        canvas_fill(canvas, rect_cut_left(&entry, 1),
                    key.is_dot ? dot_character(key.symbol) : symbol_character(key.symbol),
                    (Style){.ink = key.ink});
        canvas_print(canvas, &entry, TONE_PLAIN, " %s", key.name);
    }
    return flow.rows;
}

/* Cuts it off the bottom of `area`. If it would take more than a third, it ends in dots. */
static void draw_legend(const Canvas *canvas, Rect *area, const Plot *plot)
{
    const int needed = flow_legend(NULL, *area, plot);
    Rect room = rect_cut_bottom(area, MIN(needed, area->height / 3));
    if (room.height < needed) {
        Rect corner = rect_cut_right(&room, 1);
        canvas_fill(canvas, rect_cut_bottom(&corner, 1), U'…', style_of(TONE_FAINT));
    }
    flow_legend(canvas, room, plot);
}

static size_t y_ticks(const Axis *axis, int rows, Tick *ticks)
{
    return axis_fit_ticks(axis, &(Ruler){.length = rows, .spacing = 1.5, .gap = 1}, ticks);
}

/* With the rule. */
static int y_margin_width(const Plot *plot, Rect area)
{
    Axis x, y;
    plot_frame(plot, area.width / (2.0 * area.height), &x, &y);
    Tick ticks[AXIS_MAX_TICKS];
    int width = 0;
    for (size_t i = 0, count = y_ticks(&y, area.height, ticks); i < count; i++)
        width = MAX(width, (int)text_width(ticks[i].text));
    /* Numbers get some room to spare, so that a moving plot keeps its place. */
    return MIN(MAX(width + 1, plot->tiles ? 0 : TICK_LABEL_WIDTH), area.width / 3);
}

static void draw_y_axis(const Canvas *canvas, Rect margin, const Axis *axis)
{
    const Style faint = style_of(TONE_FAINT);
    const Rect rule = rect_cut_right(&margin, 1);
    canvas_fill(canvas, rule, U'│', faint);
    Tick ticks[AXIS_MAX_TICKS];
    for (size_t i = 0, count = y_ticks(axis, margin.height, ticks); i < count; i++) {
        const int row = (int)((1 - axis_share(axis, ticks[i].value)) * margin.height + 1e-6);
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
    const Ruler ruler = {.length = rule.width, .spacing = 6, .gap = 1, .measure = text_columns};
    for (size_t i = 0, count = axis_fit_ticks(axis, &ruler, ticks); i < count; i++) {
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

/* What does not fit on the rule goes on below it. Returns the area that is left. */
static Rect draw_titles(const Canvas *canvas, Rect rect, const Plot *plot, bool has_focus)
{
    g_autofree char *title = text_printable(plot->title);
    g_autoptr(GPtrArray) lines = text_wrap(title, (size_t)MAX(rect.width - 3, 1));
    const char *first = lines->len > 0 ? lines->pdata[0] : "";
    Rect area = canvas_pane(canvas, rect, first, has_focus);
    rect_cut_left(&area, 1);
    canvas_paragraph(canvas, &area, TONE_STRONG,
                     title + strlen(first) + strspn(title + strlen(first), " "));
    if (!plot->subtitle)
        return area;
    Rect rule = rect_cut_top(&rect, 1);
    rect_cut_left(&rule, (int)text_width(plot->title) + 3);
    if ((int)text_width(plot->subtitle) + 2 <= rule.width)
        canvas_print(canvas, &rule, TONE_PLAIN, " %s ", plot->subtitle);
    else
        canvas_paragraph(canvas, &area, TONE_PLAIN, plot->subtitle);
    return area;
}

/* Both axes' labels as one text, if they do not fit on a line; otherwise NULL. */
static char *crowded_labels(const Plot *plot, int width)
{
    if ((int)(text_width(plot->x.label) + text_width(plot->y.label)) + 5 <= width)
        return NULL;
    return g_strdup_printf("↑ %s; %s →", plot->y.label, plot->x.label);
}

static void draw_labels(const Canvas *canvas, Rect area, const Plot *plot)
{
    g_autofree char *crowded = crowded_labels(plot, area.width),
                    *x_label = g_strconcat(" ", plot->x.label, " →", NULL);
    if (crowded) {
        canvas_paragraph(canvas, &area, TONE_FAINT, crowded);
        return;
    }
    canvas_write_right(canvas, &area, style_of(TONE_FAINT), x_label);
    canvas_print(canvas, &area, TONE_FAINT, "↑ %s", plot->y.label);
}

static bool is_empty(const Plot *plot)
{
    for (size_t i = 0; i < plot->series->len; i++) {
        if (((const Series *)plot->series->pdata[i])->points->len > 0)
            return false;
    }
    return !plot->heat.data && !plot->tiles;
}

static void draw_data(const Canvas *canvas, Rect area, const Plot *plot)
{
    if (is_empty(plot))
        return;
    const int margin = plot->hides_axes ? 0 : 1;
    g_autofree char *crowded = margin ? crowded_labels(plot, area.width) : NULL;
    Rect labels =
        rect_cut_bottom(&area, crowded ? MIN(paragraph_height(crowded, area.width), 2) : margin);
    rect_cut_bottom(&area, 2 * margin);
    if (area.height < LEAST_ROWS || area.width < LEAST_COLUMNS + margin * TICK_LABEL_WIDTH)
        return;
    Rect y_margin = rect_cut_left(&area, margin ? y_margin_width(plot, area) : 0);
    Axis x, y;
    plot_frame(plot, area.width / (2.0 * area.height), &x, &y);
    if (plot->tiles) {
        area = tiles_area(area, plot);
        tiles_draw(canvas, area, plot);
    } else {
        raster_draw(canvas, area, plot, &x, &y);
    }
    if (plot->hides_axes)
        return;
    y_margin.height = area.height;
    labels.y = area.y + area.height + 2;
    const int under_data = area.x + area.width - labels.x;
    g_autofree char *cramped = crowded_labels(plot, under_data);
    if (!cramped)
        labels.width = under_data;
    draw_labels(canvas, labels, plot);
    draw_y_axis(canvas, y_margin, &y);
    draw_x_axis(canvas, (Rect){area.x, area.y + area.height, area.width, 2}, &x);
}

void plot_widget_draw(const Canvas *canvas, Rect rect, const Plot *plot, bool has_focus)
{
    Rect area = draw_titles(canvas, rect, plot, has_focus);
    draw_legend(canvas, &area, plot);
    draw_data(canvas, area, plot);
}

void plot_widget_draw_all(const Canvas *canvas, Rect rect, const GPtrArray *plots, bool has_focus)
{
    const bool shares_legend = plots_share_legend(plots);
    if (shares_legend) {
        Rect area = rect;
        rect_cut_left(&area, 1);
        draw_legend(canvas, &area, plots->pdata[0]);
        rect.height = area.height;
    }
    g_autofree Rect *cells = g_new(Rect, plots->len);
    layout_grid(rect, plots->len, cells);
    for (size_t i = 0; i < plots->len; i++) {
        const Plot *plot = plots->pdata[i];
        if (shares_legend)
            draw_data(canvas, draw_titles(canvas, cells[i], plot, has_focus), plot);
        else
            plot_widget_draw(canvas, cells[i], plot, has_focus);
    }
}
