/* Where to measure. */
#pragma once

#include "complete/completion.h"

/* The problem's directions, as an array of uint32_t, in the order that tells most about all of
 * them. It reads the training subjects alone. */
GArray *plan_measurements(const Completion *training);
