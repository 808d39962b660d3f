/* Seeded generators. */
#pragma once

#include <glib.h>
#include <gsl/gsl_rng.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_rng, gsl_rng_free)

/* A seed for one of many independent streams under `seed`, such as a fold's. */
uint64_t random_stream(uint64_t seed, uint64_t stream);

gsl_rng *random_new(uint64_t seed);

/* The numbers below `count` in random order. Free with g_free. */
uint32_t *random_permutation(gsl_rng *random, size_t count);
