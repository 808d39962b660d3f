/* t-SNE's sums over all pairs of points, in about n log n steps. */
#pragma once

#include "base/matrix.h"
#include "base/work.h"

enum { REPULSION_MAX_DIMS = 3 };

typedef struct Repulsion Repulsion;

/* A tree of the points. The order, which is as below, must outlive it. */
Repulsion *repulsion_new(Matrix positions, const uint32_t *order);
void repulsion_free(Repulsion *repulsion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repulsion, repulsion_free)

size_t repulsion_bytes(size_t count);

/* Fills `order` with the points in an order that keeps near ones together. The sums are right with
 * any order, and quick with one that was made when the points were about where they are. */
void repulsion_order(Matrix positions, uint32_t *order);

/* With w = 1 / (1 + |y_i - y_j|^2), sets each row of `forces` to the sum of w^2 (y_i - y_j), and
 * returns the sum of w over all i and j that differ. They are exact for a few hundred points, and
 * good to a few percent for more. The work must not be one that can be cancelled. */
double repulsion_sum(const Repulsion *repulsion, const Work *work, Matrix forces);

/* The same two sums for one more point, in as many dimensions. Any threads may ask at once. */
float repulsion_at(const Repulsion *repulsion, const float *position, float *force);
