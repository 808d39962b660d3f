/* The saved runs: one file each, in the XDG state folder. Any number of programs may share it. */
#pragma once

#include "experiment/result.h"

/* NULL if there is none, or it cannot be read, or an external method could give other figures. */
Result *store_find(const Experiment *experiment);

bool store_save(const Result *result, GError **error);

/* The whole run with this id. */
Result *store_read(const char *id, GError **error);

/* A new array of the ids of all runs, in no order; and the file of one. */
GPtrArray *store_ids(void);
char *store_path(const char *id);

/* The runs that make up one sweep. */
typedef struct StoredSweep {
    int64_t started_at_us; /* a cell that was saved before this is also a run in its own right */
    GStrv cells;           /* their ids */
    char *varied;          /* the names of the settings that differ, with commas between */
} StoredSweep;

/* Records an array of stored Result as one sweep, unless that has been done. */
bool store_save_sweep(const GPtrArray *results, int64_t started_at_us, GError **error);

/* A new array of those that can be read. */
GPtrArray *store_sweeps(void);

/* The id of the run that others are compared with, or NULL. */
char *store_baseline(void);
bool store_set_baseline(const char *id, GError **error);

/* Stores a name for the run or sweep with this id. An empty one takes it away. */
bool store_set_name(const char *id, const char *name, GError **error);

/* A new table of those names, by id. */
GHashTable *store_names(void);
