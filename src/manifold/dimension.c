#include "manifold/dimension.h"

#include "base/random.h"
#include "base/rank.h"

#include <math.h>

/* So few queries are quicker by brute force than by building a tree; a group's fit in the cache. */
enum { NEIGHBOURS = 20, CAPACITY = 4 * NEIGHBOURS, GROUP_SIZE = 24 };

typedef struct Probe {
    const float *point;
    float cutoff;
    size_t count;
    Ranked nearest[CAPACITY];
} Probe;

typedef struct Survey {
    const Points *points;
    Probe *probes;
} Survey;

static void keep_nearest(Probe *probe)
{
    rank_sort(probe->nearest, probe->count);
    probe->count = MIN(probe->count, NEIGHBOURS);
    if (probe->count == NEIGHBOURS)
        probe->cutoff = ranked_value(probe->nearest[NEIGHBOURS - 1]);
}

KERNEL static void probe_group(void *context, size_t first, size_t end)
{
    const Survey *survey = context;
    const Points points = *survey->points;
    for (size_t i = 0; i < points.count; i++) {
        const float *point = points_at(&points, i);
        for (Probe *probe = survey->probes + first; probe < survey->probes + end; probe++) {
            const float squared = squared_distance(probe->point, point, points.matrix.stride);
            if (squared >= probe->cutoff || squared == 0)
                continue;
            probe->nearest[probe->count++] = ranked(squared, i);
            if (probe->count == CAPACITY)
                keep_nearest(probe);
        }
    }
}

bool dimension_estimate(const Points *points, size_t samples, uint64_t seed, const Work *work,
                        double *dimension, GError **error)
{
    samples = MIN(samples, points->count);
    g_autoptr(gsl_rng) random = random_new(seed);
    g_autofree Probe *probes = g_new0(Probe, samples);
    for (size_t i = 0; i < samples; i++) {
        const size_t offset = gsl_rng_uniform_int(random, points->count / samples);
        probes[i].point = points_at(points, i * points->count / samples + offset);
        probes[i].cutoff = INFINITY;
    }
    Survey survey = {points, probes};
    if (!work_for_ranges(work, samples, GROUP_SIZE, probe_group, &survey, error))
        return false;

    double log_ratios = 0, terms = 0;
    for (Probe *probe = probes; probe < probes + samples; probe++) {
        keep_nearest(probe);
        terms += (double)MAX(probe->count, 1) - 1;
        for (size_t j = 0; j + 1 < probe->count; j++)
            log_ratios += 0.5 * log((double)ranked_value(probe->nearest[probe->count - 1]) /
                                    ranked_value(probe->nearest[j]));
    }
    *dimension = log_ratios > 0 ? terms / log_ratios : 0;
    return true;
}
