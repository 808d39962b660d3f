#include "tui/widgets/plot_widget.h"

#include "report/annotations.h"
#include "tui/widgets/axes_widget.h"
#include "tui/widgets/raster.h"
#include "tui/widgets/tiles_widget.h"

enum { LEAST_ROWS = 3, LEAST_COLUMNS = 6 };

/* Legend entries flow from left to right and on to the next line. In an area of no height they are
 * only counted. */
typedef struct Flow {
    const Canvas *canvas;
    Rect area, line;
    int rows;
} Flow;

/* With room for a text and so many more characters. */
static Rect next_entry(Flow *flow, const char *text, int more)
{
    const int width = canvas_text_width(flow->canvas, text) + more;
    if (flow->rows == 0 || width > flow->line.width) {
        flow->line = rect_cut_top(&flow->area, 1);
        flow->rows++;
    }
    const Rect entry = rect_cut_left(&flow->line, width);
    rect_cut_left(&flow->line, 2);
    return entry;
}

static Glyph ramp_glyph(Display display, const Plot *plot, double share)
{
    if (plot->tiles)
        return (Glyph){share < 0.5 ? '-' : '+', tile_style(display, share)};
    return scale_glyph(display, plot, share);
}

static void flow_text(Flow *flow, const char *key, const char *text)
{
    Rect entry = next_entry(flow, text, (int)strlen(key));
    canvas_print(flow->canvas, &entry, TONE_PLAIN, "%s%s", key, text);
}

static void flow_scale(Flow *flow, const Plot *plot)
{
    const Axis *scale = &plot->scale;
    g_autofree char *low = scale_end_text(scale, false), *high = scale_end_text(scale, true);
    Rect entry = next_entry(flow, low, (int)text_width(high) + RAMP_INKS + 2);
    canvas_print(flow->canvas, &entry, TONE_PLAIN, "%s ", low);
    if (flow->canvas->pictures)
        canvas_add_picture(flow->canvas, rect_cut_left(&entry, RAMP_INKS), plot, true);
    for (int i = 0; i < RAMP_INKS && !flow->canvas->pictures; i++) {
        const Glyph glyph = ramp_glyph(flow->canvas->display, plot, (i + 0.5) / RAMP_INKS);
        canvas_fill(flow->canvas, rect_cut_left(&entry, 1), glyph.character, glyph.style);
    }
    canvas_print(flow->canvas, &entry, TONE_PLAIN, " %s", high);
}

/* Text of few colours cannot match those of the pixels, so there the key is a picture too. */
static void draw_key(const Canvas *canvas, Rect rect, LegendEntry key)
{
    if (canvas->pictures && canvas->display.colours < 256 && key.ink != INK_DEFAULT) {
        g_autoptr(Plot) sample = plot_new(g_strdup(key.name), "", "");
        const Symbol symbol = key.symbol == SYMBOL_NONE ? SYMBOL_DISC : key.symbol;
        series_add(plot_add_inked(sample, NULL, MARK_SYMBOLS, symbol, key.ink), 0, 0, 0);
        sample->hides_axes = true;
        canvas_add_picture(canvas, rect, sample, false);
        return;
    }
    canvas_fill(canvas, rect_cut_left(&rect, 1),
                key.mark == MARK_DOTS ? dot_character(key.symbol) : symbol_character(key.symbol),
                (Style){.ink = key.ink});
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
        Rect entry = next_entry(&flow, key.name, 2);
        draw_key(canvas, rect_cut_left(&entry, 2), key);
        canvas_write(canvas, &entry, style_of(TONE_PLAIN), key.name);
    }
    return flow.rows;
}

/* Cuts it off the bottom of `area`. If it would take more than a third, it ends in dots. */
static void draw_legend(const Canvas *canvas, Rect *area, const Plot *plot)
{
    const int needed = flow_legend(canvas, (Rect){.width = area->width}, plot);
    Rect room = rect_cut_bottom(area, MIN(needed, area->height / 3));
    if (room.height < needed) {
        Rect corner = rect_cut_right(&room, 1);
        canvas_fill(canvas, rect_cut_bottom(&corner, 1), U'…', style_of(TONE_FAINT));
    }
    flow_legend(canvas, room, plot);
}

/* What does not fit on the rule goes on below it. Returns the area that is left. */
static Rect draw_titles(const Canvas *canvas, Rect rect, const Plot *plot, const char *subtitle,
                        bool has_focus)
{
    g_autofree char *title = text_printable(plot->title);
    g_autoptr(GPtrArray) lines = text_wrap(title, (size_t)MAX(rect.width - 3, 1));
    const char *first = lines->len > 0 ? lines->pdata[0] : "";
    Rect area = canvas_pane(canvas, rect, first, has_focus);
    rect_cut_left(&area, 1);
    canvas_paragraph(canvas, &area, TONE_STRONG,
                     title + strlen(first) + strspn(title + strlen(first), " "));
    if (!subtitle)
        return area;
    Rect rule = rect_cut_top(&rect, 1);
    rect_cut_left(&rule, (int)text_width(plot->title) + 3);
    if ((int)text_width(subtitle) + 2 <= rule.width)
        canvas_print(canvas, &rule, TONE_PLAIN, " %s ", subtitle);
    else
        canvas_paragraph(canvas, &area, TONE_PLAIN, subtitle);
    return area;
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
    if (is_empty(plot) || area.height < LEAST_ROWS || area.width < LEAST_COLUMNS)
        return;
    if (canvas->pictures) {
        canvas_add_picture(canvas, area, plot, false);
        return;
    }
    const TextAxes axes = axes_lay_out(area, plot);
    if (axes.data.height < 2 || axes.data.width < LEAST_COLUMNS)
        return;
    if (plot->tiles)
        tiles_draw(canvas, axes.data, plot);
    else
        raster_draw(canvas, axes.data, plot, &axes.x, &axes.y);
    if (!plot->hides_axes)
        axes_draw(canvas, area, &axes);
}

/* Plots in one row start level, whatever their titles take, so that their scales can be compared.
 */
static void level_tops(const Rect *cells, Rect *areas, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            if (cells[j].y == cells[i].y)
                rect_cut_top(&areas[i], areas[j].y - areas[i].y);
        }
    }
}

void plot_widget_draw(const Canvas *canvas, Rect rect, const Plot *plot, bool has_focus)
{
    Rect area = draw_titles(canvas, rect, plot, plot->subtitle, has_focus);
    draw_legend(canvas, &area, plot);
    draw_data(canvas, area, plot);
}

void plot_widget_draw_all(const Canvas *canvas, Rect rect, const GPtrArray *plots, bool has_focus)
{
    const bool shares_legend = plots_share_legend(plots);
    const char *subtitle = plots_shared_subtitle(plots);
    /* Two plots have room for it under their titles. More would wrap it, so it is said once. */
    const bool says_once = subtitle && plots->len > 2;
    if (says_once)
        canvas_caption(canvas, &rect, 1, subtitle);
    Rect above = rect;
    rect_cut_left(&above, 1);
    if (shares_legend)
        draw_legend(canvas, &above, plots->pdata[0]);
    rect.height = above.height;
    g_autofree Rect *cells = g_new(Rect, plots->len), *areas = g_new(Rect, plots->len);
    layout_grid(rect, plots->len, cells);
    for (size_t i = 0; i < plots->len; i++) {
        const Plot *plot = plots->pdata[i];
        areas[i] =
            draw_titles(canvas, cells[i], plot, says_once ? NULL : plot->subtitle, has_focus);
    }
    level_tops(cells, areas, plots->len);
    for (size_t i = 0; i < plots->len; i++) {
        if (!shares_legend)
            draw_legend(canvas, &areas[i], plots->pdata[i]);
        draw_data(canvas, areas[i], plots->pdata[i]);
    }
}
