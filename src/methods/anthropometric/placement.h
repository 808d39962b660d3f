/* Where a fold's embedding would put subjects who took no part in it, by their own spectra. */
#pragma once

#include "methods/anthropometric/reduction.h"

/* `points_db` is from points_of_heads. Sets a row for each point. */
bool place_points(const Call *call, Matrix points_db, Embedding *placed, GError **error);
