/* The pictures on the screen, cut into strips one character high. Only strips that have changed are
 * sent, a few at a time, and one that text has covered is erased. */
#pragma once

#include "tui/canvas.h"

typedef enum { GRAPHICS_AUTO, GRAPHICS_SIXEL, GRAPHICS_KITTY, GRAPHICS_TEXT } GraphicsMode;

/* How pictures are made for this terminal. */
typedef struct PixelFormat {
    GraphicsMode protocol;
    int cell_width, cell_height, colours;
    uint32_t background;
    bool is_opaque; /* the terminal's own background is not known */
} PixelFormat;

typedef struct Strips Strips;

Strips *strips_new(PixelFormat format);

/* Appends what erases them all. */
void strips_free(Strips *strips, GString *out);

/* Makes them those of the canvas, and appends what erases the others. */
void strips_follow(Strips *strips, const Canvas *canvas, GString *out);

bool strips_are_sent(const Strips *strips);

/* Draws one plot that is not drawn yet. False if all are. */
bool strips_draw_next(Strips *strips);

/* Once they are: appends changed strips of about so many bytes, and at least one. */
void strips_append(Strips *strips, size_t bytes, GString *out);
