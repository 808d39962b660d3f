/* Points to embed, from a toy manifold or a CSV file, as a stage. */
#pragma once

#include "datasets/csv/point_file.h"
#include "engine/stage.h"
#include "points/toys.h"

typedef struct PointSet {
    const Toy *toy; /* one of these two */
    PointFile *file;
    const char *name;

    /* As in PointFile. A toy has no remainders. */
    Matrix points, remainders;
    double scale;

    float *along, *across; /* where a toy's points truly are on it */
    size_t label_count;    /* its columns are its labels, and then its coordinates */
} PointSet;

extern const Setting SETTING_SHAPE, SETTING_FILE, SETTING_POINTS, SETTING_NOISE, SETTING_HEADER,
    SETTING_COLUMNS, SETTING_LABELS, SETTING_STANDARDIZE;

/* Any text that changes when the file does, so that it is read again. */
extern const Setting SETTING_FILE_VERSION;

/* With that of the file as it is now, if the shape is the file. */
Settings with_file_version(Settings settings);

#define POINT_FILE_SETTINGS &SETTING_HEADER, &SETTING_COLUMNS, &SETTING_LABELS, &SETTING_STANDARDIZE
#define POINT_SET_SETTINGS                                                                         \
    &SETTING_SHAPE, &SETTING_FILE, &SETTING_POINTS, &SETTING_NOISE, &SETTING_SEED,                 \
        POINT_FILE_SETTINGS, &SETTING_FILE_VERSION

extern const Stage STAGE_POINT_SET;

/* The shape that stands for the file. */
#define SHAPE_FILE "file"

/* NULL for the file. */
const Toy *toy_of(Settings settings);

size_t point_set_columns(const PointSet *set);

/* Free both texts with g_free. A file's values are as it has them, and NAN if they are
 * no number. */
char *point_set_column_name(const PointSet *set, size_t column);
char *point_set_text(const PointSet *set, size_t row, size_t column);
double point_set_value(const PointSet *set, size_t row, size_t column);

/* The first with this heading in any letter case, or else with this number in the file; SIZE_MAX if
 * there is none. */
size_t point_set_find_column(const PointSet *set, const char *text);

/* What that finds the column by. Free with g_free. */
char *point_set_column_handle(const PointSet *set, size_t column);

enum { NEAREST_MOST = 10 };

/* A row's true neighbours, the nearest first. */
typedef struct Nearest {
    size_t row, count;
    uint32_t rows[NEAREST_MOST];
} Nearest;

/* Of SETTING_ROW, from 0, or of the last row if there are fewer. */
extern const Stage STAGE_NEAREST;
extern const Setting SETTING_ROW;
