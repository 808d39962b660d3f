/* Lengths as 16-bit counts of a unit, where that is accurate enough. */
#pragma once

#include "manifold/graph/geodesic.h"

enum { ROUNDING_LEAST_NODES = 16384 };

/* Sets the unit and rounds every length to it, unless the graph is small, is not connected, or has
 * many edges of less than 64 units. */
void geodesics_round(Geodesics *geodesics);
