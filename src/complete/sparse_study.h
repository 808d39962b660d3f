/* Study 2: a whole set from a few measurements (Romigh), leaving one subject out. A task's part is
 * the test subject. */
#pragma once

#include "complete/database.h"
#include "complete/method.h"
#include "engine/run.h"

bool sparse_check(const Dataset *dataset, const Settings *settings, GError **error);

/* An array of Job, one for each method and subject; NULL if the settings are refused. */
GArray *sparse_jobs(const Dataset *dataset, const Settings *settings, GError **error);

/* Queues every job of sparse_jobs. */
Run *sparse_start(Engine *engine, const Settings *settings, GError **error);

/* For each count, the test subject's mean distortion over the scored directions that were not
 * measured. */
typedef struct SparseScore {
    double sd_db[MAX_COUNTS];
} SparseScore;

extern const Stage STAGE_SPARSE_SCORE;

/* The test subject at every direction of the dataset, for the highest count. */
typedef struct Preview {
    char *label; /* the subject and the method */
    bool is_leaked;
    GArray *measured;
    Matrix truth_db, guess_db; /* heads, in the dataset's order */
} Preview;

extern const Stage STAGE_PREVIEW;

/* A GArray of directions in the order to measure a new listener, planned on all subjects. */
extern const Stage STAGE_PLAN;
