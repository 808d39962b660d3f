/* The interaural grid that study 1 works on. */
#pragma once

#include "hrtf/direction.h"

enum { GRID_MAX_AZIMUTHS = 25, GRID_MAX_ELEVATIONS = 50 };

/* Directions are numbered with elevation changing fastest. Azimuths are symmetric about zero. */
typedef struct Grid {
    size_t azimuth_count, elevation_count;
    double azimuths_deg[GRID_MAX_AZIMUTHS], elevations_deg[GRID_MAX_ELEVATIONS];
} Grid;

/* The full grid, which is the one that CIPIC measured. */
Grid grid_full(void);

/* About a tenth of its directions, evenly spread; and of a grid that was thinned once, a third. */
Grid grid_thinned(const Grid *grid);

/* The elevations of the full grid that some measured directions cover at every azimuth. It has none
 * if they cover too few. */
Grid grid_covered_by(const Direction *directions, size_t count);

INLINE size_t grid_size(const Grid *grid)
{
    return grid->azimuth_count * grid->elevation_count;
}

INLINE double grid_azimuth_deg(const Grid *grid, size_t direction)
{
    return grid->azimuths_deg[direction / grid->elevation_count];
}

INLINE double grid_elevation_deg(const Grid *grid, size_t direction)
{
    return grid->elevations_deg[direction % grid->elevation_count];
}

/* The same elevation at the opposite azimuth. */
INLINE size_t grid_mirror(const Grid *grid, size_t direction)
{
    const size_t azimuth = direction / grid->elevation_count;
    return (grid->azimuth_count - 1 - azimuth) * grid->elevation_count +
           direction % grid->elevation_count;
}

/* Every direction of the grid. Free with g_free. */
Direction *grid_directions(const Grid *grid);

/* The direction nearest to straight ahead. */
size_t grid_ahead(const Grid *grid);
