/* Pango shapes the text, and finds an installed font for each script in it. */
#include "report/painter.h"

#include <math.h>
#include <pango/pangocairo.h>

static PangoLayout *text_setter_new(void)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    /* Without hinting, text measures the same at every scale and in every format. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, false);
    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    return layout;
}

Painter painter_new(cairo_surface_t *surface, double scale, uint32_t background)
{
    const Painter painter = {
        .cairo = cairo_create(surface), .background = background, .text_setter = text_setter_new()};
    painter_set_colour(&painter, background, 1);
    cairo_paint(painter.cairo);
    cairo_scale(painter.cairo, scale, scale);
    cairo_set_line_join(painter.cairo, CAIRO_LINE_JOIN_ROUND);
    painter_set_bold(&painter, false);
    return painter;
}

Painter painter_for_measuring(void)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1);
    const Painter painter = painter_new(surface, 1, PAPER_WHITE);
    cairo_surface_destroy(surface);
    return painter;
}

void painter_clear(Painter *painter)
{
    g_clear_object(&painter->text_setter);
    g_clear_pointer(&painter->cairo, cairo_destroy);
}

static bool is_dark(const Painter *painter)
{
    const uint32_t rgb = painter->background;
    return 0.3 * (rgb >> 16) + 0.6 * (rgb >> 8 & 0xff) + 0.1 * (rgb & 0xff) < 128;
}

uint32_t painter_map_colour(const Painter *painter, ColourMap map, double share)
{
    /* Dots of the darkest colours would be lost on a dark screen. */
    if (map.first == INK_RAMP && is_dark(painter))
        share = 0.2 + 0.8 * share;
    return colour_map_at(map, share);
}

uint32_t painter_colour(const Painter *painter, Ink ink)
{
    if (ink >= INK_RAMP && ink < INK_RAMP + RAMP_INKS)
        return painter_map_colour(painter, (ColourMap){INK_RAMP, RAMP_INKS},
                                  (ink - INK_RAMP + 0.5) / RAMP_INKS);
    return PALETTE[ink].of_256 < 0 && is_dark(painter) ? 0xeeeeee : PALETTE[ink].rgb;
}

void painter_set_colour(const Painter *painter, uint32_t rgb, double opacity)
{
    cairo_set_source_rgba(painter->cairo, (rgb >> 16) / 255.0, (rgb >> 8 & 0xff) / 255.0,
                          (rgb & 0xff) / 255.0, opacity);
}

void painter_set_ink(const Painter *painter, Ink ink)
{
    painter_set_colour(painter, painter_colour(painter, ink), 1);
}

void painter_set_bold(const Painter *painter, bool is_bold)
{
    PangoFontDescription *font =
        pango_font_description_from_string(is_bold ? "sans-serif bold" : "sans-serif");
    pango_font_description_set_absolute_size(font, FIGURE_FONT * PANGO_SCALE);
    pango_layout_set_font_description(painter->text_setter, font);
    pango_font_description_free(font);
}

/* A negative width leaves it on one line. Returns the number of lines. */
static int set_text(const Painter *painter, double width, const char *text)
{
    g_autofree char *printable = text_printable(text ? text : "");
    pango_layout_set_width(painter->text_setter, width < 0 ? -1 : pango_units_from_double(width));
    pango_layout_set_text(painter->text_setter, printable, -1);
    return *printable ? pango_layout_get_line_count(painter->text_setter) : 0;
}

static double line_width(const Painter *painter, int line)
{
    PangoRectangle extents;
    pango_layout_line_get_extents(pango_layout_get_line_readonly(painter->text_setter, line), NULL,
                                  &extents);
    return pango_units_to_double(extents.width);
}

static void show_line(const Painter *painter, int line, double x, double y)
{
    cairo_move_to(painter->cairo, x, y + 0.35 * FIGURE_FONT);
    pango_cairo_show_layout_line(painter->cairo,
                                 pango_layout_get_line_readonly(painter->text_setter, line));
    cairo_new_path(painter->cairo);
}

double painter_text_width(void *context, const char *text)
{
    return set_text(context, -1, text) ? line_width(context, 0) : 0;
}

void painter_write(const Painter *painter, double x, double y, double anchor, const char *text)
{
    if (set_text(painter, -1, text))
        show_line(painter, 0, x - anchor * line_width(painter, 0), y);
}

double painter_paragraph(const Painter *painter, cairo_rectangle_t room, double centre,
                         const char *text)
{
    const int lines = set_text(painter, fmax(room.width, FIGURE_FONT), text);
    painter_set_ink(painter, INK_DEFAULT);
    for (int i = 0; i < lines; i++) {
        const double width = line_width(painter, i);
        show_line(painter, i, fmax(fmin(centre - width / 2, room.x + room.width - width), room.x),
                  room.y + (i + 0.5) * FIGURE_LINE);
    }
    return lines * FIGURE_LINE;
}

double painter_paragraph_height(const Painter *painter, double width, const char *text)
{
    return set_text(painter, fmax(width, FIGURE_FONT), text) * FIGURE_LINE;
}
