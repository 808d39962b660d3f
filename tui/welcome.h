/* The first screen on a machine with no data: it offers the download or the simulated cohort. */
#pragma once

#include "hrtf/dataset.h"
#include "tui/terminal.h"

/* NULL if the user quits. The simulated cohort has `simulated_subjects`. */
Dataset *welcome_choose_data(Terminal *terminal, const char *mirror, size_t simulated_subjects);
