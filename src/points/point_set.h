/* Points to embed, from a toy manifold or a registered PointTable, as a stage. */
#pragma once

#include "engine/stage.h"
#include "manifold/distance.h"
#include "points/item.h"
#include "points/toys.h"

typedef struct PointSet {
    const PointTable *table;
    const Toy *toy; /* NULL for a file, and for a part of a toy */

    /* The table's coordinates, standardized or with their origin if need be, and views of them. */
    const ScaledPoints *scaled;
    Matrix points, remainders;

    DistanceKind metric;
    Points measured; /* as distance_of_pair needs them */
    double unit;     /* what a distance of 1 is in the file's units */

    ItemKind items;
    float *along, *across; /* where a toy's points truly are on it */

    PointTable *own_table;
    ScaledPoints own_scaled;
    Matrix unit_rows;
    GPtrArray *remarks; /* of a file; see point_remarks.h */
} PointSet;

extern const Setting SETTING_SHAPE, SETTING_POINTS, SETTING_NOISE, SETTING_STANDARDIZE;

/* The name that the engine has a file's PointTable under. */
extern const Setting SETTING_POINT_TABLE;

/* A text for selection_matching, which leaves only those points. */
extern const Setting SETTING_ONLY;

/* Of those: all, the ones that are held out, or the others. */
extern const Setting SETTING_PART;
#define PART_ALL ""
#define PART_TRAINING "training"
#define PART_TEST "test"

#define POINT_SET_SETTINGS                                                                         \
    &SETTING_SHAPE, &SETTING_POINT_TABLE, &SETTING_POINTS, &SETTING_NOISE, &SETTING_SEED,          \
        &SETTING_STANDARDIZE, &SETTING_POINT_METRIC, &SETTING_ONLY, &SETTING_PART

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

/* A GArray of uint32_t: the points that SETTING_FIND matches, as for selection_matching. */
extern const Stage STAGE_FOUND;
extern const Setting SETTING_FIND;
