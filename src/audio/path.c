#include "audio/path.h"

#include <math.h>

Direction path_direction(const Path *path, double time_s)
{
    double azimuth_deg = path->azimuth_deg, elevation_deg = path->elevation_deg;
    if (path->kind == PATH_AROUND)
        azimuth_deg += 360 * time_s / path->period_s;
    if (path->kind == PATH_OVER) {
        const double there_and_back = 1 - fabs(2 * fmod(time_s / path->period_s, 1) - 1);
        elevation_deg += (180 - 2 * elevation_deg) * there_and_back;
    }
    return direction_from_spherical(azimuth_deg, elevation_deg);
}

Miss paths_worst_miss(const Path *paths, size_t count, double seconds, const Responses *responses)
{
    enum { STEPS = 360 };
    Miss worst = {0};
    for (const Path *path = paths; path < paths + count; path++) {
        for (int step = 0; step <= (path->kind == PATH_STILL ? 0 : STEPS); step++) {
            const double time_s = fmin(seconds, path->period_s) * step / STEPS;
            Miss miss = {.wanted = path_direction(path, time_s)};
            miss.nearest = responses->directions[direction_nearest(
                responses->directions, responses->direction_count, miss.wanted)];
            miss.angle_deg = direction_angle(miss.wanted, miss.nearest) * 180 / G_PI;
            if (miss.angle_deg > worst.angle_deg)
                worst = miss;
        }
    }
    return worst;
}
