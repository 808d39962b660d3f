/* The item behind a point. It only decides what is shown, and changes no result. */
#pragma once

#include "points/point_table.h"

typedef enum {
    ITEM_VALUES,  /* columns that have nothing to do with their order */
    ITEM_CURVE,   /* such as a spectrum */
    ITEM_PICTURE, /* square, row after row */
} ItemKind;

ItemKind item_kind_of(const PointTable *table);

/* Of a picture with that many pixels; 0 if it cannot be square. */
size_t item_side(size_t pixels);

/* Whether the points are few, and have a name each. */
bool items_have_names(const PointTable *table);

/* A new text: the first label that tells the points apart, or the heading of the point's own column
 * of distances. NULL if there is neither. */
char *item_name(const PointTable *table, size_t point);
