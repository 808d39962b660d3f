/* Colours as roles. All but the heat maps' are mid tones that read on light and
 * dark backgrounds. */
#pragma once

#include <stdint.h>

enum { SERIES_INKS = 20, RAMP_INKS = 10, HEAT_INKS = 12, DIVERGING_INKS = 9 };

typedef enum {
    INK_DEFAULT,
    INK_GOOD,
    INK_BAD,
    INK_ACCENT,
    INK_GREY,
    INK_SERIES,
    INK_RAMP = INK_SERIES + SERIES_INKS,
    INK_HEAT = INK_RAMP + RAMP_INKS,
    INK_DIVERGING = INK_HEAT + HEAT_INKS, /* backgrounds for black text: blue, grey, red */
    INK_BLACK = INK_DIVERGING + DIVERGING_INKS,
    INK_COUNT,
} Ink;

typedef struct Colour {
    uint32_t rgb;
    short of_256, of_8; /* the nearest that terminals have; -1 is their own foreground */
} Colour;

extern const Colour PALETTE[INK_COUNT];

/* One of `count` inks from `first`, for a share from 0 to 1. */
Ink ink_along(Ink first, int count, double share);
