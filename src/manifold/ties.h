/* Neighbours that are just as near as a point's last. Counts and pixels have many, and which of
 * them a search keeps depends on the order of the rows. */
#pragma once

#include "manifold/graph/adjacency.h"
#include "manifold/graph/neighbours.h"

/* Adds arcs to them, at most as many again as each point has listed, to arcs that lead to the
 * listed neighbours. It does nothing unless ties are common. Fails only if cancelled. */
bool ties_add(Adjacency *arcs, const Neighbours *neighbours, const Work *work, GError **error);
