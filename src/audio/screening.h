/* Checking a listener's measurements against real ears and against each other. */
#pragma once

#include "audio/equipment.h"

/* Gives a verdict to each sound take that does not fit, going by the bins below `end_bin`. The
 * takes must have their places. Fails, naming `source`, if none is left or the set is not from a
 * head. *misfit is that of the rest, as in fit.h. */
bool takes_screen(Takes *takes, const Population *population, size_t end_bin, const char *source,
                  double *misfit, GError **error);

/* Fails with the commonest fault if no take is sound. */
bool takes_require_sound(const Takes *takes, const char *source, GError **error);
