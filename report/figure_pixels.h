/* A plot as pixels for a screen, drawn as in figures but without its title and legend. */
#pragma once

#include "report/plot.h"

#include <cairo.h>

typedef struct PixelSpace {
    int width, height;
    int line_height; /* of the screen's own text, which the plot's is to match */
    uint32_t background;
} PixelSpace;

/* Both return a new RGB24 image. */
cairo_surface_t *plot_as_pixels(const Plot *plot, PixelSpace space);
cairo_surface_t *colour_bar_as_pixels(const Plot *plot, PixelSpace space);

/* It differs if those pixels would. */
uint64_t plot_digest(const Plot *plot);

/* Adds some bytes to a digest. It is quick, and no defence against an attacker. */
uint64_t digest_add(uint64_t digest, const void *bytes, size_t size);
