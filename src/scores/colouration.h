/* How far a direction's timbre is from that of a diffuse field. The localization model does not
 * hear it, and rewards any exaggeration. */
#pragma once

#include "hrtf/head.h"

/* [direction][band up to 16 kHz]: one ear's levels, once it is equalized for its own mean power
 * over all directions, and less their mean. `filters` are the auditory ones of the head's band. */
Matrix colouration_levels_db(const Head *head, Ear ear, Matrix filters);

/* The standard deviation of one direction's levels. */
double colouration_at(Matrix levels_db, size_t direction);

/* That of straight ahead, as a mean of the ears; NAN if the head has no direction near there. */
double colouration_ahead_db(const Head *head, Matrix filters);
