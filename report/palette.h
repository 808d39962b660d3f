/* Colours as roles. All but the heat maps' are mid tones that read on light and
 * dark backgrounds. */
#pragma once

#include <stdint.h>

enum { SERIES_INKS = 20, RAMP_INKS = 10, HEAT_INKS = 12, DIVERGING_INKS = 9, GREY_INKS = 12 };

typedef enum {
    INK_DEFAULT,
    INK_GOOD,
    INK_BAD,
    INK_ACCENT,
    INK_GREY,
    INK_SERIES,
    INK_RAMP = INK_SERIES + SERIES_INKS,
    INK_HEAT = INK_RAMP + RAMP_INKS,
    INK_DIVERGING = INK_HEAT + HEAT_INKS,       /* backgrounds for black text: blue, grey, red */
    INK_GREYS = INK_DIVERGING + DIVERGING_INKS, /* from black to white */
    INK_BLACK = INK_GREYS + GREY_INKS,
    INK_COUNT,
} Ink;

typedef struct Colour {
    uint32_t rgb;
    short of_256, of_8; /* what stands for it in text; -1 is the terminal's foreground */
} Colour;

extern const Colour PALETTE[INK_COUNT];

/* One of `count` inks from `first`, for a share from 0 to 1. */
Ink ink_along(Ink first, int count, double share);

/* Inks that blend into a scale of colours, in steps that look equal. */
typedef struct ColourMap {
    Ink first;
    int count;
} ColourMap;

/* The colour at a share from 0 to 1, as 0xRRGGBB. */
uint32_t colour_map_at(ColourMap map, double share);

/* A share of the way from one colour to another. */
uint32_t colour_blend(uint32_t from, uint32_t to, double share);
