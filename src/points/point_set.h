/* Points to embed, from a toy manifold or a registered PointTable, as a stage. */
#pragma once

#include "engine/stage.h"
#include "points/point_table.h"
#include "points/toys.h"

typedef struct PointSet {
    const PointTable *table;
    const Toy *toy; /* NULL for a file */

    /* The table's coordinates, standardized if that is asked for, and views of them. */
    const ScaledPoints *scaled;
    Matrix points, remainders;

    float *along, *across; /* where a toy's points truly are on it */

    PointTable *own_table;
    ScaledPoints own_scaled;
    GPtrArray *remarks; /* of a file; see point_remarks.h */
} PointSet;

extern const Setting SETTING_SHAPE, SETTING_POINTS, SETTING_NOISE, SETTING_STANDARDIZE;

/* The name that the engine has a file's PointTable under. */
extern const Setting SETTING_POINT_TABLE;

#define POINT_SET_SETTINGS                                                                         \
    &SETTING_SHAPE, &SETTING_POINT_TABLE, &SETTING_POINTS, &SETTING_NOISE, &SETTING_SEED,          \
        &SETTING_STANDARDIZE

extern const Stage STAGE_POINT_SET;

/* The shape that stands for the file. */
#define SHAPE_FILE "file"

/* NULL for the file. */
const Toy *toy_of(Settings settings);

enum { NEAREST_MOST = 10 };

/* A point's true neighbours, the nearest first. */
typedef struct Nearest {
    size_t row, count;
    uint32_t rows[NEAREST_MOST];
} Nearest;

/* Of SETTING_ROW, from 0, or of the last point if there are fewer. */
extern const Stage STAGE_NEAREST;
extern const Setting SETTING_ROW;
