/* An image in few colours, and parts of it in the two protocols that terminals have for pixels. */
#pragma once

#include "tui/rectangles.h"

#include <cairo.h>
#include <glib.h>
#include <stdint.h>

enum { BITMAP_MOST_COLOURS = 96 };

typedef struct Bitmap Bitmap;

/* Takes an RGB24 image. Unless `is_opaque`, its background is left to the terminal. */
Bitmap *bitmap_new(cairo_surface_t *image, uint32_t background, bool is_opaque, int most_colours);
void bitmap_free(Bitmap *bitmap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bitmap, bitmap_free)

/* Parts are in pixels, and lie inside the image. */
uint64_t bitmap_digest(const Bitmap *bitmap, Rect part);

/* Both draw at the cursor. A kitty image fills so many columns of one row, and replaces any other
 * with its number. */
void bitmap_append_sixel(const Bitmap *bitmap, Rect part, GString *out);
void bitmap_append_kitty(const Bitmap *bitmap, Rect part, unsigned number, int columns,
                         GString *out);
