/* From places in a fold's embedding back to whole heads. */
#pragma once

#include "methods/anthropometric/reduction.h"

/* Sets the spectra of `out` from `coordinates`, [listener, ear and direction][dimension]: by the
 * embedding's own inverse, or else from the nearest training points. */
bool reconstruct_heads(const Call *call, Matrix coordinates, const Heads *out, GError **error);

/* The same from points like the fold's. What those leave out comes from the training subjects'
 * mean. */
bool heads_from_points(const Call *call, Matrix points_db, const Heads *out, GError **error);
