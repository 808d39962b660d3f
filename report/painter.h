/* Colours and text for what cairo draws. Text has one size, in whose terms all else is measured; a
 * page is scaled whole. */
#pragma once

#include "report/palette.h"
#include "report/text.h"

#include <cairo.h>
#include <stdbool.h>

enum { FIGURE_FONT = 13, FIGURE_LINE = 18, FIGURE_PAD = 6 };

#define PAPER_WHITE 0xffffffU

typedef struct Painter {
    cairo_t *cairo;
    uint32_t background;
    double pixel;      /* on a screen, the size of one; 0 in a file */
    void *text_setter; /* a PangoLayout */
} Painter;

/* For a surface with `scale` of its own units to one of ours. It paints the background. */
Painter painter_new(cairo_surface_t *surface, double scale, uint32_t background);

/* One that only measures. */
Painter painter_for_measuring(void);

void painter_clear(Painter *painter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Painter, painter_clear)

/* As 0xRRGGBB. The default ink is whichever of black and white shows on the background. */
uint32_t painter_colour(const Painter *painter, Ink ink);
uint32_t painter_map_colour(const Painter *painter, ColourMap map, double share);
void painter_set_colour(const Painter *painter, uint32_t rgb, double opacity);
void painter_set_ink(const Painter *painter, Ink ink);

void painter_set_bold(const Painter *painter, bool is_bold);

/* The context is a Painter. */
TextMeasure painter_text_width;

/* In the current colour, centred on y. `anchor` is 0 for the text's left end at x, and 1 for its
 * right. */
void painter_write(const Painter *painter, double x, double y, double anchor, const char *text);

/* Wraps the text, which may be NULL, to the room's width and writes it from the top in the default
 * ink, each line as nearly centred on `centre` as stays inside. The second only measures. Both
 * return the height. */
double painter_paragraph(const Painter *painter, cairo_rectangle_t room, double centre,
                         const char *text);
double painter_paragraph_height(const Painter *painter, double width, const char *text);
