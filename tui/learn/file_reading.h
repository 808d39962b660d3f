/* A file of points that a task reads for the engine, following the settings. */
#pragma once

#include "datasets/point_file.h"
#include "engine/task.h"

typedef struct FileReading {
    Task *task;
    const char *path; /* with `options` and `fitted`: what was last asked for */
    Settings options;
    const char *fitted;

    const char *name; /* of the PointTable; NULL until it is registered */
    GError *error;
} FileReading;

/* Fails unless it is a plain file, which can be read again. Not for the drawing thread. */
bool file_reading_check(const char *path, GError **error);

/* Starts again if it is asked for something else. `fitted` is NULL, or the name of the table whose
 * columns the file must have. The texts live for ever. */
void file_reading_follow(FileReading *reading, Engine *engine, const char *path, Settings settings,
                         const char *fitted);

/* Stops a reading that is under way, as a failure. */
void file_reading_cancel(FileReading *reading);

/* The file is then read again when it is next asked for. */
void file_reading_clear(FileReading *reading);
