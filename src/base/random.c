#include "base/random.h"

#include <gsl/gsl_randist.h>

/* The SplitMix64 mixer, so that near seeds give unrelated streams. */
uint64_t random_stream(uint64_t seed, uint64_t stream)
{
    uint64_t mixed = seed + (stream + 1) * 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
}

gsl_rng *random_new(uint64_t seed)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    gsl_rng_set(random, (uint32_t)random_stream(seed, 0));
    return random;
}

uint32_t *random_permutation(gsl_rng *random, size_t count)
{
    uint32_t *order = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    if (count > 1)
        gsl_ran_shuffle(random, order, count, sizeof *order);
    return order;
}
