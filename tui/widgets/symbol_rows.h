/* Which row a symbol goes in. Rounding alone would part two near values that straddle a border. */
#pragma once

#include "tui/canvas.h"

typedef struct Placed {
    double group; /* symbols that are read against each other have the same */
    double row;   /* with its fraction */
    int column;
    unsigned order; /* of drawing */
    Glyph glyph;
} Placed;

/* Gives near symbols of a group one row, the nearest first, in an array of Placed. None moves by
 * more than a quarter of a row, and none passes another. */
void symbols_share_rows(GArray *symbols);
