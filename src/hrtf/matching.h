/* Pairing the directions of two lists. */
#pragma once

#include "hrtf/direction.h"

#define UNMATCHED UINT32_MAX

/* For each of `wanted`, the nearest of `known`, and the first of equals; UNMATCHED if that is more
 * than `tolerance_deg` away. Free with g_free. */
uint32_t *directions_match(const Direction *known, size_t known_count, const Direction *wanted,
                           size_t wanted_count, double tolerance_deg);
