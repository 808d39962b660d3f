#include "report/figure_legend.h"

#include "report/annotations.h"
#include "report/figure_marks.h"
#include "report/figure_text.h"

#include <math.h>

enum { KEY_WIDTH = 16, ENTRY_GAP = 14, RAMP_WIDTH = 80 };

typedef struct Flow {
    cairo_t *cairo;
    cairo_rectangle_t room;
    bool draws;              /* or only measures */
    cairo_rectangle_t entry; /* the latest */
} Flow;

static void next_entry(Flow *flow, double width, double height)
{
    const cairo_rectangle_t last = flow->entry;
    const double x = last.x + last.width + ENTRY_GAP;
    if (last.height == FIGURE_LINE && x + width <= flow->room.x + flow->room.width)
        flow->entry = (cairo_rectangle_t){x, last.y, width, height};
    else
        flow->entry = (cairo_rectangle_t){flow->room.x, last.y + last.height, width, height};
}

/* Leaves `indent` free before the text, for its key. */
static void flow_text(Flow *flow, double indent, const char *text)
{
    const double width = fmin(figure_text_width(flow->cairo, text) + 1, flow->room.width - indent);
    next_entry(flow, indent + width,
               fmax(figure_paragraph_height(flow->cairo, width, text), FIGURE_LINE));
    const cairo_rectangle_t room = {flow->entry.x + indent, flow->entry.y, width, 0};
    if (flow->draws)
        figure_paragraph(flow->cairo, room, room.x, text);
}

static void flow_ramp(Flow *flow, const Plot *plot)
{
    cairo_t *cairo = flow->cairo;
    g_autofree char *low = scale_end_text(&plot->scale, false),
                    *high = scale_end_text(&plot->scale, true);
    const double before = figure_text_width(cairo, low) + 4;
    next_entry(flow, before + RAMP_WIDTH + 4 + figure_text_width(cairo, high), FIGURE_LINE);
    if (!flow->draws)
        return;
    const double x = flow->entry.x + before, y = flow->entry.y + FIGURE_LINE / 2.0;
    figure_write(cairo, flow->entry.x, y, 0, low);
    for (int i = 0; i < RAMP_WIDTH; i += 2) {
        figure_set_colour(cairo, figure_scale_colour(plot, (double)i / RAMP_WIDTH));
        cairo_rectangle(cairo, x + i, y - 5, 2.5, 10);
        cairo_fill(cairo);
    }
    figure_write(cairo, x + RAMP_WIDTH + 4, y, 0, high);
}

static void draw_key(const Flow *flow, LegendEntry entry)
{
    const double x = flow->entry.x + 6, y = flow->entry.y + FIGURE_LINE / 2.0;
    figure_set_ink(flow->cairo, entry.ink);
    if (entry.is_dot)
        figure_draw_dot(flow->cairo, entry.symbol, x, y, 1);
    else
        figure_draw_symbol(flow->cairo, entry.symbol, x, y, 1);
}

static double flow_legend(cairo_t *cairo, const Plot *plot, cairo_rectangle_t room, bool draws)
{
    Flow flow = {.cairo = cairo, .room = room, .draws = draws, .entry = {.y = room.y}};
    if (plot->scale.label)
        flow_text(&flow, 0, plot->scale.label);
    if (plot_has_ramp(plot))
        flow_ramp(&flow, plot);
    if (plot->tile_mark)
        flow_text(&flow, KEY_WIDTH, plot->tile_mark);
    if (plot->tile_mark && draws)
        figure_mark_tile(cairo, (cairo_rectangle_t){flow.entry.x, flow.entry.y + 2, 14, 14});
    g_autoptr(GArray) entries = plot_legend(plot);
    for (size_t i = 0; i < entries->len; i++) {
        const LegendEntry entry = g_array_index(entries, LegendEntry, i);
        flow_text(&flow, KEY_WIDTH, entry.name);
        if (draws)
            draw_key(&flow, entry);
    }
    return flow.entry.y + flow.entry.height - room.y;
}

double figure_legend_height(cairo_t *cairo, const Plot *plot, double width)
{
    return flow_legend(cairo, plot, (cairo_rectangle_t){.width = width}, false);
}

void figure_draw_legend(cairo_t *cairo, const Plot *plot, cairo_rectangle_t room)
{
    flow_legend(cairo, plot, room, true);
}
