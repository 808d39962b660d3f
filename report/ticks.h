/* The ticks of an axis. They are always evenly spaced. */
#pragma once

#include "report/plot.h"

enum { AXIS_MAX_TICKS = 64 };

typedef struct Tick {
    double value;
    char text[64];
} Tick;

typedef struct Ticks {
    size_t count;
    Tick at[AXIS_MAX_TICKS];
} Ticks;

/* An axis as a back end draws it, in that back end's unit. */
typedef struct Ruler {
    double length;
    double spacing;       /* what suits numbers */
    double gap;           /* the least between two labels */
    TextMeasure *measure; /* NULL if the labels lie across the axis */
    void *context;
} Ruler;

/* As many round values, or evenly thinned names, as have room for their labels. */
Ticks axis_ticks(const Axis *axis, const Ruler *ruler);

/* The same for a ruler of whole characters, to which ticks would be rounded unevenly. The axis is
 * widened until each tick is in the middle of a character. `cell` is what one character must
 * span, or 0 for as little as will do. */
Ticks axis_snap_ticks(Axis *axis, const Ruler *ruler, double cell);
