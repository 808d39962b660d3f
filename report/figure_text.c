#include "report/figure_text.h"

#include <math.h>

void figure_set_font(cairo_t *cairo, bool is_bold)
{
    /* Without hinting, text measures the same at every scale and in every format. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(cairo, options);
    cairo_font_options_destroy(options);
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                           is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cairo, FIGURE_FONT);
}

double figure_text_width(void *context, const char *text)
{
    g_autofree char *printable = text_printable(text);
    cairo_text_extents_t extents;
    cairo_text_extents(context, printable, &extents);
    return extents.x_advance;
}

void figure_write(cairo_t *cairo, double x, double y, double anchor, const char *text)
{
    g_autofree char *printable = text_printable(text);
    cairo_set_source_rgb(cairo, 0, 0, 0);
    cairo_move_to(cairo, x - anchor * figure_text_width(cairo, text), y + 0.35 * FIGURE_FONT);
    cairo_show_text(cairo, printable);
    cairo_new_path(cairo);
}

double figure_paragraph(cairo_t *cairo, cairo_rectangle_t room, double centre, const char *text)
{
    g_autoptr(GPtrArray) lines =
        text_wrap_by(text ? text : "", room.width, figure_text_width, cairo);
    for (unsigned i = 0; i < lines->len; i++) {
        const double width = figure_text_width(cairo, lines->pdata[i]);
        figure_write(cairo, fmax(fmin(centre - width / 2, room.x + room.width - width), room.x),
                     room.y + (i + 0.5) * FIGURE_LINE, 0, lines->pdata[i]);
    }
    return (double)lines->len * FIGURE_LINE;
}

double figure_paragraph_height(cairo_t *cairo, double width, const char *text)
{
    g_autoptr(GPtrArray) lines = text_wrap_by(text ? text : "", width, figure_text_width, cairo);
    return (double)lines->len * FIGURE_LINE;
}
