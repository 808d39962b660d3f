/* An order of points that keeps near points together. */
#pragma once

#include "base/matrix.h"

/* The rows of `coordinates` in k-d order, split on the first VEC_LANES columns until runs are at
 * most `leaf_size` long. Every run but the last is full. Free with g_free. */
uint32_t *kd_order(Matrix coordinates, size_t leaf_size);

/* How many of `count` points, more than one leaf's worth, go to the first half of a split. */
size_t kd_split(size_t count, size_t leaf_size);
