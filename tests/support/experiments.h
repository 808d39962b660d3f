/* Running an experiment inside the test, on a dataset of its own making. */
#pragma once

#include "experiment/result.h"
#include "tests/support/test.h"

/* The study's settings from words such as "folds=4 hidden=8". */
Settings settings_from(const Study *study, const char *words);

/* The engine takes the dataset. */
Experiment experiment_on(Engine *engine, Dataset *dataset, const Study *study, Settings settings);

/* A run that has finished. */
Run *run_to_end(Engine *engine, const Request *requests, size_t count);

Result *result_of_experiment(const Experiment *experiment);
