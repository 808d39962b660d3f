/* Colours as roles. All but the heat map's are mid tones that read on light and dark backgrounds.
 */
#pragma once

#include <stdint.h>

enum { SERIES_INKS = 8, RAMP_INKS = 10, HEAT_INKS = 12 };

typedef enum {
    INK_DEFAULT,
    INK_GOOD,
    INK_BAD,
    INK_ACCENT,
    INK_GREY,
    INK_SERIES,
    INK_RAMP = INK_SERIES + SERIES_INKS,
    INK_HEAT = INK_RAMP + RAMP_INKS,
    INK_COUNT = INK_HEAT + HEAT_INKS,
} Ink;

typedef struct Colour {
    uint32_t rgb;
    short of_256, of_8; /* the nearest that terminals have; -1 is their own foreground */
} Colour;

extern const Colour PALETTE[INK_COUNT];

/* One of `count` inks from `first`, for a share from 0 to 1. */
Ink ink_along(Ink first, int count, double share);
