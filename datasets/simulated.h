/* A cohort made by a small structural model from seeded body measurements, for machines without
 * real data. Its figures show how the methods behave and say nothing about real ears. */
#pragma once

#include "hrtf/dataset.h"

enum { SIMULATED_SUBJECTS = 35 };

/* The same subjects every time; a longer cohort begins with a shorter one. */
Dataset *simulated_open(size_t subject_count);
