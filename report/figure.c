#include "report/figure.h"

#include "report/figure_marks.h"
#include "report/text.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

/* In points. */
enum {
    PAGE_WIDTH = 960,
    PAGE_HEIGHT = 540,
    PNG_SCALE = 2,
    FONT_SIZE = 13,
    LINE = 20,
    SCALE_BAR = 110
};

static double text_advance(cairo_t *cairo, const char *text)
{
    g_autofree char *printable = text_printable(text);
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, printable, &extents);
    return extents.x_advance;
}

/* `anchor` is 0 for the text's left end at x, and 1 for its right. Returns where it ends. */
static double write_text(cairo_t *cairo, double x, double y, double anchor, const char *text)
{
    g_autofree char *printable = text_printable(text);
    const double advance = text_advance(cairo, text);
    figure_set_ink(cairo, INK_DEFAULT);
    cairo_move_to(cairo, x - anchor * advance, y + 0.35 * FONT_SIZE);
    cairo_show_text(cairo, printable);
    cairo_new_path(cairo);
    return x + (1 - anchor) * advance;
}

static void draw_rule(cairo_t *cairo, double x, double y, double across, double down)
{
    figure_set_colour(cairo, 0xe4e4e4);
    cairo_move_to(cairo, x, y);
    cairo_rel_line_to(cairo, across, down);
    cairo_stroke(cairo);
}

static void draw_axes(const Panel *panel)
{
    cairo_t *cairo = panel->cairo;
    const cairo_rectangle_t box = panel->box;
    Tick ticks[AXIS_MAX_TICKS];
    cairo_set_line_width(cairo, 0.8);
    for (size_t i = 0, count = axis_ticks(&panel->x, (size_t)box.width / 50, ticks); i < count;
         i++) {
        draw_rule(cairo, panel_x(panel, ticks[i].value), box.y, 0, box.height);
        write_text(cairo, panel_x(panel, ticks[i].value), box.y + box.height + 0.6 * LINE, 0.5,
                   ticks[i].text);
    }
    for (size_t i = 0, count = axis_ticks(&panel->y, (size_t)box.height / 30, ticks); i < count;
         i++) {
        draw_rule(cairo, box.x, panel_y(panel, ticks[i].value), box.width, 0);
        write_text(cairo, box.x - 6, panel_y(panel, ticks[i].value), 1, ticks[i].text);
    }
    write_text(cairo, box.x + box.width / 2, box.y + box.height + 1.5 * LINE, 0.5, panel->x.label);
    cairo_save(cairo);
    cairo_translate(cairo, box.x - 2.6 * LINE, box.y + box.height / 2);
    cairo_rotate(cairo, -G_PI_2);
    write_text(cairo, 0, 0, 0.5, panel->y.label);
    cairo_restore(cairo);
    figure_set_ink(cairo, INK_GREY);
    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    cairo_stroke(cairo);
}

static double draw_scale(cairo_t *cairo, const Plot *plot, double x, double y)
{
    g_autofree char *low = scale_end_text(&plot->scale, false),
                    *high = scale_end_text(&plot->scale, true);
    x = write_text(cairo, write_text(cairo, x, y, 0, plot->scale.label) + 8, y, 0, low) + 4;
    for (int i = 0; i < SCALE_BAR; i += 2) {
        figure_set_colour(cairo, figure_scale_colour(plot, (double)i / SCALE_BAR));
        cairo_rectangle(cairo, x + i, y - 5, 2.5, 10);
        cairo_fill(cairo);
    }
    return write_text(cairo, x + SCALE_BAR + 4, y, 0, high) + LINE;
}

/* From the bottom of the cell upwards. Returns the height that it takes. */
static double draw_legend(cairo_t *cairo, const Plot *plot, cairo_rectangle_t cell)
{
    const double left = cell.x + LINE, bottom = cell.y + cell.height;
    double x = left, y = bottom - 0.5 * LINE;
    if (plot->scale.label)
        x = draw_scale(cairo, plot, x, y);
    for (size_t i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        if (!series->name)
            continue;
        if (x > left && x + LINE + text_advance(cairo, series->name) > cell.x + cell.width) {
            x = left;
            y -= LINE;
        }
        figure_set_ink(cairo, series->ink);
        cairo_set_line_width(cairo, 1.3);
        figure_draw_symbol(cairo, series->symbol, x + 4, y);
        x = write_text(cairo, x + 14, y, 0, series->name) + LINE;
    }
    return x > left ? bottom - y + 0.5 * LINE : 0;
}

static void draw_plot(cairo_t *cairo, const Plot *plot, cairo_rectangle_t cell)
{
    const double legend = draw_legend(cairo, plot, cell);
    Panel panel = {.cairo = cairo,
                   .box = {cell.x + 3.4 * LINE, cell.y + 1.8 * LINE, cell.width - 4.2 * LINE,
                           MAX(cell.height - 4 * LINE - legend, LINE)}};
    plot_frame(plot, panel.box.width / panel.box.height, &panel.x, &panel.y);
    cairo_save(cairo);
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
    cairo_set_font_size(cairo, FONT_SIZE * MIN(1.2, (cell.width - LINE) /
                                                        MAX(text_advance(cairo, plot->title), 1)));
    write_text(cairo, cell.x + cell.width / 2, cell.y + LINE, 0.5, plot->title);
    cairo_restore(cairo);
    if (!plot->hides_axes)
        draw_axes(&panel);
    figure_draw_data(&panel, plot);
}

static void draw_page(cairo_t *cairo, const GPtrArray *plots, const char *stamp)
{
    const size_t columns = plots->len == 4 ? 2 : MIN(plots->len, 3),
                 rows = (plots->len + columns - 1) / columns;
    figure_set_colour(cairo, 0xffffff);
    cairo_paint(cairo);
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cairo, FONT_SIZE);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    const double width = PAGE_WIDTH / (double)columns, height = (PAGE_HEIGHT - LINE) / (double)rows;
    for (size_t i = 0; i < plots->len; i++) {
        const size_t row = i / columns, column = i % columns;
        draw_plot(cairo, plots->pdata[i],
                  (cairo_rectangle_t){(double)column * width, (double)row * height, width, height});
    }
    write_text(cairo, PAGE_WIDTH - 0.8 * LINE, PAGE_HEIGHT - 0.6 * LINE, 1, stamp);
}

static cairo_status_t collect(void *bytes, const unsigned char *data, unsigned size)
{
    g_byte_array_append(bytes, data, size);
    return CAIRO_STATUS_SUCCESS;
}

GByteArray *figure_render(const GPtrArray *plots, const char *stamp, FigureFormat format)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cairo_surface_t *surface =
        format == FIGURE_SVG
            ? cairo_svg_surface_create_for_stream(collect, bytes, PAGE_WIDTH, PAGE_HEIGHT)
        : format == FIGURE_PDF
            ? cairo_pdf_surface_create_for_stream(collect, bytes, PAGE_WIDTH, PAGE_HEIGHT)
            : cairo_image_surface_create(CAIRO_FORMAT_RGB24, PNG_SCALE * PAGE_WIDTH,
                                         PNG_SCALE * PAGE_HEIGHT);
    cairo_t *cairo = cairo_create(surface);
    if (format == FIGURE_PNG)
        cairo_scale(cairo, PNG_SCALE, PNG_SCALE);
    draw_page(cairo, plots, stamp);
    bool is_drawn = cairo_status(cairo) == CAIRO_STATUS_SUCCESS;
    cairo_destroy(cairo);
    if (format == FIGURE_PNG)
        is_drawn &=
            cairo_surface_write_to_png_stream(surface, collect, bytes) == CAIRO_STATUS_SUCCESS;
    cairo_surface_finish(surface);
    is_drawn &= cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS;
    cairo_surface_destroy(surface);
    /* Nothing of cairo's is alive now, and its font caches would look like leaks. */
    cairo_debug_reset_static_data();
    return is_drawn ? g_steal_pointer(&bytes) : NULL;
}
