/* One column of a PointSet as colours: a few categories, or a scale of numbers. */
#pragma once

#include "points/point_set.h"

enum { SHADING_MOST_CATEGORIES = 20 };

typedef struct Shading {
    size_t column;
    char *label;
    float *shades; /* for each row: its category, or else its share of the scale */

    /* NULL for a scale. They are in order if they are few, and otherwise the commonest first. */
    GPtrArray *categories;
    double low, high; /* the ends of a scale */
} Shading;

/* With none, the first label that has a few categories, or else the first column of numbers. */
extern const Setting SETTING_COLOUR;

extern const Stage STAGE_SHADING;
