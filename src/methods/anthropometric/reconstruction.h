/* From places in a fold's embedding back to heads. Each function sets only some of their bins. */
#pragma once

#include "methods/anthropometric/reduction.h"

extern const Setting SETTING_REBUILD_K;

/* Sets the sub-band in hand from `coordinates`, [listener, ear and direction][dimension]: by the
 * embedding's own inverse, or else from the nearest training points. */
bool reconstruct_heads(const Call *call, Matrix coordinates, const Heads *out, GError **error);

/* The same from points like the fold's. What their kind leaves out comes from the training
 * subjects' mean. */
bool heads_from_points(const Call *call, Matrix points_db, const Heads *out, GError **error);

/* Calls `set` with each sub-band in hand, and puts the training subjects' mean outside them all. */
typedef bool SubBandFunc(const Call *call, const void *context, const Heads *out, GError **error);
bool heads_by_sub_bands(const Call *call, SubBandFunc *set, const void *context, const Heads *out,
                        GError **error);
