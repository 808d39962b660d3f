/* A finished result as one versioned JSON document; docs/files.md describes it. Every version that
 * was ever released stays readable. */
#pragma once

#include "base/json.h"
#include "experiment/result.h"

/* Raise it whenever a method's figures change, so that older runs are listed but not reused. */
enum { METHODS_REVISION = 3 };

/* Of the experiment's data files and of the methods' revision. */
char *saved_run_fingerprint(const Experiment *experiment);

/* What a run with these inputs is stored under. */
char *saved_run_id(const Study *study, Settings settings, const char *fingerprint);

bool saved_run_write(const Result *result, const char *path, GError **error);
Result *saved_run_read(const char *path, GError **error);

/* All but the figures, of which it has only a summary: each row's mean by each error, as a tally of
 * one value. That is quick for version 2, which keeps the summary at the start of the file. */
Result *saved_run_read_head(const char *path, GError **error);

/* Whether a method's figures may have changed since it was saved. */
bool saved_run_is_outdated(const Result *result);

/* Its name, its subjects and whether it is simulated. */
json_t *result_dataset_as_json(const Result *result);

json_t *result_seconds_as_json(const Result *result);

/* Sets the figures from those of version 1. False if anything is missing or has the wrong size. */
bool saved_run_read_figures_1(const json_t *figures, Result *result);
