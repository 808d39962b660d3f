/* A grid of characters that views draw on. It knows nothing of curses, and clips all drawing. */
#pragma once

#include "report/plot.h"
#include "report/table.h"
#include "tui/rectangles.h"

enum { STYLE_BOLD = 1 << 0, STYLE_REVERSE = 1 << 1, STYLE_PICTURE = 1 << 2 };

typedef struct Style {
    uint8_t ink, background, flags;
} Style;

Style style_of(Tone tone);

typedef struct Glyph {
    gunichar character; /* 0 under the right half of a wide one */
    Style style;
} Glyph;

/* What the terminal can show. */
typedef struct Display {
    bool is_ascii;
    int colours; /* 0, 8 or 256 */
} Display;

/* A plot that is to be drawn in pixels, on those characters of `rect` that still have
 * STYLE_PICTURE when the canvas is shown. */
typedef struct Picture {
    Rect rect;
    Plot *plot;
    bool is_colour_bar; /* only the colours of its scale */
} Picture;

typedef struct Canvas {
    Rect area;
    Display display;
    Glyph *glyphs;
    GArray *buttons;
    GArray *pictures; /* of Picture; NULL where plots are drawn as text */
} Canvas;

Canvas *canvas_new(int width, int height, Display display);
void canvas_free(Canvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Canvas, canvas_free)

/* One narrow character, or its stand-in on an ASCII display. */
void canvas_put(const Canvas *canvas, int x, int y, gunichar character, Style style);
void canvas_fill(const Canvas *canvas, Rect rect, gunichar character, Style style);

/* The columns that it takes on this display, where ASCII spells out degrees. */
int canvas_text_width(const Canvas *canvas, const char *text);

/* Writes at the left of `line` and cuts what it used off it. Text that does not fit ends
 * in dots. */
void canvas_write(const Canvas *canvas, Rect *line, Style style, const char *text);
void canvas_print(const Canvas *canvas, Rect *line, Tone tone, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The same at the right. */
void canvas_write_right(const Canvas *canvas, Rect *line, Style style, const char *text);

/* Wraps the text at the top of `area`, and cuts those rows off it. */
void canvas_paragraph(const Canvas *canvas, Rect *area, Tone tone, const char *text);
int paragraph_height(const char *text, int width);

/* Draws a pane's title on a rule, and returns the area below it. */
Rect canvas_pane(const Canvas *canvas, Rect rect, const char *title, bool has_focus);

/* Cuts at least `rows` off the bottom of `area` for a paragraph. */
void canvas_caption(const Canvas *canvas, Rect *area, int rows, const char *text);

void canvas_bar(const Canvas *canvas, Rect *line, int width, double fraction);

/* For a canvas that has `pictures`. It keeps a reference to the plot. */
void canvas_add_picture(const Canvas *canvas, Rect rect, const Plot *plot, bool is_colour_bar);

/* A click in `rect` is to count as `key`. */
void canvas_add_button(const Canvas *canvas, Rect rect, int key);
int canvas_key_at(const Canvas *canvas, int x, int y);
