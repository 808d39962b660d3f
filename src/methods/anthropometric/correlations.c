#include "methods/anthropometric/correlations.h"

#include "base/memory.h"
#include "regression/statistics.h"

#include <math.h>

const CorrelateName CORRELATE_NAMES[CORRELATE_COUNT] = {
    {"correlation/elevation", "elevation"},
    {"correlation/azimuth_left", "azimuth, left"},
    {"correlation/azimuth_right", "azimuth, right"},
};

static void correlate(const Grid *grid, Matrix coordinates, Correlate with, double *r)
{
    g_autofree uint32_t *rows = array_new(uint32_t, coordinates.rows);
    g_autofree float *angles_deg = array_new(float, coordinates.rows);
    const size_t size = grid_size(grid), ear_step = with == WITH_ELEVATION ? 1 : EAR_COUNT;
    size_t count = 0;
    for (size_t ear = with == WITH_RIGHT_AZIMUTH; ear < coordinates.rows / size; ear += ear_step) {
        for (size_t direction = 0; direction < size; direction++, count++) {
            rows[count] = (uint32_t)(ear * size + direction);
            angles_deg[count] = (float)(with == WITH_ELEVATION ? grid_elevation_deg(grid, direction)
                                                               : grid_azimuth_deg(grid, direction));
        }
    }
    correlate_columns(&(Points){coordinates, rows, count}, angles_deg, r);
}

Correlations correlations_of(const Grid *grid, Matrix coordinates)
{
    Correlations found = {0};
    for (Correlate with = 0; with < CORRELATE_COUNT; with++)
        correlate(grid, coordinates, with, found.r[with]);
    for (size_t dim = 0; dim < EMBEDDING_DIMS; dim++) {
        const double elevation = found.r[WITH_ELEVATION][dim],
                     azimuth = found.r[WITH_LEFT_AZIMUTH][dim];
        const double stronger = fabs(elevation) >= fabs(azimuth) ? elevation : azimuth;
        found.orientation[dim] = stronger < 0 ? -1 : 1;
        for (size_t with = 0; with < CORRELATE_COUNT; with++)
            found.r[with][dim] *= found.orientation[dim];
    }
    return found;
}
