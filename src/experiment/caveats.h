/* What to know in reading study 1, such as that a measure plays less of a part than it seems to. */
#pragma once

#include "experiment/experiment.h"

/* Whether the method is trained on this measure, and home and tested subjects have it alike. */
bool can_use_measure(const Experiment *experiment, const Method *method, size_t measure);

/* Sentences for the user, ending with NULL. Free with g_strfreev. */
char **experiment_caveats(const Experiment *experiment);
