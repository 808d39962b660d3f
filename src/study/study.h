/* Study 1: personalizing HRTFs from anthropometry (Grijalva et al. 2016), cross-validated. */
#pragma once

#include "engine/run.h"

size_t study_subject_count(const Dataset *dataset, const Settings *settings);

/* The most that any fold trains on. */
size_t study_training_count(const Dataset *dataset, const Settings *settings);

/* Whether the settings suit each other, the data and this machine's memory. */
bool study_check(const Engine *engine, const Settings *settings, GError **error);

/* The fold, reduction and shape of one condition. */
Job study_embedding_job(size_t condition, size_t fold);

/* One job for each fold and condition. NULL if study_check fails. */
Run *study_start(Engine *engine, const Settings *settings, GError **error);
