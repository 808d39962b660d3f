/* Text in figures. It has one size, in whose terms all else is measured; a page is scaled whole. */
#pragma once

#include "report/text.h"

#include <cairo.h>
#include <stdbool.h>

enum { FIGURE_FONT = 13, FIGURE_LINE = 18, FIGURE_PAD = 6 };

void figure_set_font(cairo_t *cairo, bool is_bold);

/* The context is a cairo_t. */
TextMeasure figure_text_width;

/* Centred on y. `anchor` is 0 for the text's left end at x, and 1 for its right. */
void figure_write(cairo_t *cairo, double x, double y, double anchor, const char *text);

/* Wraps the text, which may be NULL, to the room's width and writes it from the top, each line as
 * nearly centred on `centre` as stays inside. The second only measures. Both return the height. */
double figure_paragraph(cairo_t *cairo, cairo_rectangle_t room, double centre, const char *text);
double figure_paragraph_height(cairo_t *cairo, double width, const char *text);
