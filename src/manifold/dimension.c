/* The maximum-likelihood estimate of dimension (Levina and Bickel 2004), from the nearest
 * neighbours of a few points. */
#include "manifold/dimension.h"

#include "base/random.h"
#include "manifold/ranking.h"

#include <math.h>

enum { NEIGHBOURS = 20 };

bool dimension_estimate(const Points *points, size_t samples, uint64_t seed, const Work *work,
                        double *dimension, GError **error)
{
    samples = MIN(samples, points->count);
    g_autoptr(gsl_rng) random = random_new(seed);
    g_autofree uint32_t *queries = g_new(uint32_t, samples);
    for (size_t i = 0; i < samples; i++)
        queries[i] = (uint32_t)(i * points->count / samples +
                                gsl_rng_uniform_int(random, points->count / samples));
    g_autofree Ranked *nearest = g_new(Ranked, (samples * NEIGHBOURS));
    const Ranking ranking = {.points = *points,
                             .skips_equal = true,
                             .queries = queries,
                             .query_count = samples,
                             .count = NEIGHBOURS,
                             .nearest = nearest};
    const Work quiet = work_quietly(work);
    if (!ranking_run(&ranking, &quiet, error))
        return false;

    double log_ratios = 0, terms = 0;
    for (const Ranked *list = nearest; list < nearest + samples * NEIGHBOURS; list += NEIGHBOURS) {
        size_t last = NEIGHBOURS - 1;
        while (last > 0 && list[last] == RANKED_NONE)
            last--;
        terms += (double)last;
        for (size_t i = 0; i < last; i++)
            log_ratios += 0.5 * log((double)ranked_value(list[last]) / ranked_value(list[i]));
    }
    *dimension = log_ratios > 0 ? terms / log_ratios : 0;
    return true;
}
