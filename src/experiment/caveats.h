/* What to know in reading a study, such as who was left out. */
#pragma once

#include "experiment/result.h"

/* Whether the method is trained on this feature, and home and tested subjects have it alike. */
bool can_use_feature(const Experiment *experiment, const Method *method, size_t feature);

/* Sentences for the user, ending with NULL. Free with g_strfreev. */
char **experiment_caveats(const Experiment *experiment);

/* The same for each subject whose error is far above the others', even by the best method. */
char **result_doubts(const Result *result);
