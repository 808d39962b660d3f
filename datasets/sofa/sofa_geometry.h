/* Where a SOFA file's sources are, as its listener sees them. */
#pragma once

#include "datasets/sofa/sofa_file.h"
#include "hrtf/direction.h"

/* Sets a direction and a distance for each measurement, from the places of the source and its
 * emitter, and the listener's place, view and up. Any of those may vary by measurement. */
bool sofa_geometry_read(const SofaFile *file, Direction *directions, double *distances_m);

/* Whether ReceiverPosition has the right ear first. Many files say so wrongly. */
bool sofa_geometry_lists_right_first(const SofaFile *file);
