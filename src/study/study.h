/* Study 1: personalizing HRTFs from anthropometry (Grijalva et al. 2016), cross-validated. */
#pragma once

#include "engine/run.h"

size_t study_subject_count(const Dataset *dataset, const Settings *settings);

/* The most that any fold trains on. */
size_t study_training_count(const Dataset *dataset, const Settings *settings);

/* Whether the settings suit each other and the data. */
bool study_check(const Dataset *dataset, const Settings *settings, GError **error);

/* The fold, reduction and shape of one condition. */
Job study_embedding_job(size_t condition, size_t fold);

/* An array of Job, one for each fold and condition; NULL if that check fails. */
GArray *study_jobs(const Dataset *dataset, const Settings *settings, GError **error);

/* Starts those, unless memory is short. */
Run *study_start(Engine *engine, const Settings *settings, GError **error);
