/* Finding measurements that are not from the direction given. */
#pragma once

#include "audio/fit.h"

/* Fewer cannot be checked against each other. */
enum { MISPLACEMENT_LEAST_TAKES = 3 };

/* Sets aside the most suspect of the sound takes, or of many all that are suspect. False if all
 * fit. */
bool takes_set_aside_misplaced(const Fitter *fitter, Takes *takes, const Head *mean);
