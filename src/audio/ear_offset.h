/* A delay between the recordings of the two ears that is the same from every direction, as from two
 * recorders or a sound card whose channels are out of step. It is positive if the left is late. */
#pragma once

#include "audio/equipment.h"

/* Takes one that shows in the onsets out of the samples, and returns it in microseconds. Such a
 * late ear would be cut off with the room. */
double ear_offset_remove_coarse(const RawTakes *raw);

/* Takes what is left out of the time differences of takes that have their places, and returns it.
 * One that the population's own heads show as much of is kept, unless `is_expected`. */
double ear_offset_remove_fine(const Takes *takes, const Population *population, bool is_expected);
