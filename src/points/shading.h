/* One column of a PointSet as colours: a few categories, or a scale of numbers. */
#pragma once

#include "points/point_set.h"

enum { SHADING_MOST_CATEGORIES = 20 };

#define BLANK_CATEGORY "(blank)"

typedef struct Shading {
    size_t column;
    char *label;
    float *shades; /* for each row: its category, or else its share of the scale */

    /* NULL for a scale. They are in order if they are few, and otherwise the commonest first. */
    GPtrArray *categories;
    double low, high; /* the ends of a scale */
} Shading;

void shading_free(Shading *shading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shading, shading_free)

/* With none, the first label that has a few categories, or else the first column of numbers. */
extern const Setting SETTING_COLOUR;

/* A colour that is no column: see STAGE_MISPLACEMENT. The stages here then act as with none. */
#define COLOUR_MISPLACEMENT "misplacement"
bool colours_by_misplacement(Settings settings);

extern const Stage STAGE_SHADING;

/* A Shading by the label that puts the points in classes: the colour if it does, or else the first
 * that does. If there is none, it has no categories and no shades. */
extern const Stage STAGE_CLASSES;

/* A new array of each row's category, as quality.h takes them: a blank is no class. */
uint32_t *shading_class_numbers(const Shading *classes, size_t rows);

/* A new array: the shades that the points of another table have by the column of the same name. */
float *shading_extend(const Shading *shading, const PointTable *other);
