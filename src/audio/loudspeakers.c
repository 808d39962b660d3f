#include "audio/loudspeakers.h"

#include <math.h>

double stereo_gain_db(const Responses *responses)
{
    double energy = 0;
    for (int side = -1; side <= 1; side += 2) {
        const size_t direction =
            direction_nearest(responses->directions, responses->direction_count,
                              direction_from_spherical(side * LOUDSPEAKER_FRONT_DEG, 0));
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            energy += responses_energy(responses, ear, direction);
    }
    return 10 * log10(energy / EAR_COUNT);
}
