#include "report/figure_legend.h"

#include "report/annotations.h"
#include "report/figure_dots.h"
#include "report/ticks.h"

#include <math.h>

enum { KEY_WIDTH = 26, ENTRY_GAP = 14 };
enum { BAR_WIDTH = 280, LEAST_BAR_WIDTH = 180, BAR_HEIGHT = 12, BAR_TIP = 9, BAR_SHADES = 128 };

typedef struct LegendFlow {
    const Painter *painter;
    cairo_rectangle_t room;
    bool draws;              /* or only measures */
    cairo_rectangle_t entry; /* the latest */
} LegendFlow;

static double room_on_line(const LegendFlow *flow)
{
    if (flow->entry.height != FIGURE_LINE)
        return 0;
    return flow->room.x + flow->room.width - (flow->entry.x + flow->entry.width + ENTRY_GAP);
}

static void next_entry(LegendFlow *flow, double width, double height)
{
    const cairo_rectangle_t last = flow->entry;
    if (width <= room_on_line(flow))
        flow->entry = (cairo_rectangle_t){last.x + last.width + ENTRY_GAP, last.y, width, height};
    else
        flow->entry = (cairo_rectangle_t){flow->room.x, last.y + last.height, width, height};
}

/* Leaves `indent` free before the text, for its key. */
static void flow_text(LegendFlow *flow, double indent, const char *text)
{
    const double width =
        fmin(painter_text_width((void *)flow->painter, text) + 1, flow->room.width - indent);
    next_entry(flow, indent + width,
               fmax(painter_paragraph_height(flow->painter, width, text), FIGURE_LINE));
    const cairo_rectangle_t room = {flow->entry.x + indent, flow->entry.y, width, 0};
    if (flow->draws)
        painter_paragraph(flow->painter, room, room.x, text);
}

void figure_draw_colours(const Painter *painter, const Plot *plot, cairo_rectangle_t bar)
{
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, BAR_SHADES, 1);
    uint32_t *pixels = (void *)cairo_image_surface_get_data(image);
    for (int i = 0; pixels && i < BAR_SHADES; i++)
        pixels[i] = figure_scale_colour(painter, plot, (i + 0.5) / BAR_SHADES);
    figure_draw_image(painter, image, bar);
}

/* An end is pointed if values lie beyond it. */
static void draw_tips(const Painter *painter, const Plot *plot, cairo_rectangle_t bar)
{
    for (int end = 0; end < 2; end++) {
        if (!plot->scale.is_exceeded[end])
            continue;
        painter_set_colour(painter, figure_scale_colour(painter, plot, end), 1);
        cairo_move_to(painter->cairo, bar.x + end * bar.width, bar.y);
        cairo_rel_line_to(painter->cairo, end ? BAR_TIP : -BAR_TIP, bar.height / 2);
        cairo_line_to(painter->cairo, bar.x + end * bar.width, bar.y + bar.height);
        cairo_fill_preserve(painter->cairo);
        painter_set_ink(painter, INK_DEFAULT);
        cairo_stroke(painter->cairo);
    }
}

static void flow_colour_bar(LegendFlow *flow, const Plot *plot)
{
    const Painter *painter = flow->painter;
    const double room =
        room_on_line(flow) >= LEAST_BAR_WIDTH ? room_on_line(flow) : flow->room.width;
    next_entry(flow, fmin(room, BAR_WIDTH), 2 * FIGURE_LINE);
    if (!flow->draws)
        return;
    const cairo_rectangle_t entry = flow->entry, bar = {entry.x + BAR_TIP, entry.y + 3,
                                                        entry.width - 2 * BAR_TIP, BAR_HEIGHT};
    cairo_set_line_width(painter->cairo, 0.6);
    figure_draw_colours(painter, plot, bar);
    draw_tips(painter, plot, bar);
    painter_set_ink(painter, INK_DEFAULT);
    cairo_rectangle(painter->cairo, bar.x, bar.y, bar.width, bar.height);
    const Ticks ticks =
        axis_ticks(&plot->scale, &(Ruler){bar.width, 32, 7, painter_text_width, (void *)painter});
    for (size_t i = 0; i < ticks.count; i++) {
        const double x = bar.x + axis_share(&plot->scale, ticks.at[i].value) * bar.width;
        cairo_move_to(painter->cairo, x, bar.y + bar.height);
        cairo_rel_line_to(painter->cairo, 0, 3);
        cairo_stroke(painter->cairo);
        painter_paragraph(painter,
                          (cairo_rectangle_t){entry.x, entry.y + FIGURE_LINE, entry.width, 0}, x,
                          ticks.at[i].text);
    }
}

static void draw_key(const LegendFlow *flow, LegendEntry entry)
{
    cairo_t *cairo = flow->painter->cairo;
    const double x = flow->entry.x + KEY_WIDTH / 2.0 - 2, y = flow->entry.y + FIGURE_LINE / 2.0;
    painter_set_ink(flow->painter, entry.ink);
    if (entry.mark == MARK_LINE) {
        cairo_set_line_width(cairo, 1.6);
        cairo_move_to(cairo, flow->entry.x, y);
        cairo_rel_line_to(cairo, KEY_WIDTH - 4, 0);
        cairo_stroke(cairo);
    }
    if (entry.mark == MARK_DOTS)
        figure_draw_dot(cairo, entry.symbol, x, y, 1);
    else
        figure_draw_symbol(cairo, entry.symbol, x, y, 1);
}

static double flow_legend(const Painter *painter, const Plot *plot, cairo_rectangle_t room,
                          bool draws)
{
    LegendFlow flow = {.painter = painter, .room = room, .draws = draws, .entry = {.y = room.y}};
    if (plot->scale.label)
        flow_text(&flow, 0, plot->scale.label);
    if (plot_has_ramp(plot))
        flow_colour_bar(&flow, plot);
    if (plot->tile_mark)
        flow_text(&flow, KEY_WIDTH, plot->tile_mark);
    if (plot->tile_mark && draws)
        figure_mark_tile(painter, (cairo_rectangle_t){flow.entry.x + 6, flow.entry.y + 2, 14, 14});
    g_autoptr(GArray) entries = plot_legend(plot);
    for (size_t i = 0; i < entries->len; i++) {
        const LegendEntry entry = g_array_index(entries, LegendEntry, i);
        flow_text(&flow, KEY_WIDTH, entry.name);
        if (draws)
            draw_key(&flow, entry);
    }
    return flow.entry.y + flow.entry.height - room.y;
}

double figure_legend_height(const Painter *painter, const Plot *plot, double width)
{
    return flow_legend(painter, plot, (cairo_rectangle_t){.width = width}, false);
}

void figure_draw_legend(const Painter *painter, const Plot *plot, cairo_rectangle_t room)
{
    flow_legend(painter, plot, room, true);
}
