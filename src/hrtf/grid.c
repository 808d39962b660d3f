#include "hrtf/grid.h"

#include <glib.h>
#include <math.h>

const char *const EAR_NAMES[EAR_COUNT] = {"left", "right"};

Direction direction_from_interaural(double azimuth_deg, double elevation_deg)
{
    const double azimuth = azimuth_deg * G_PI / 180, elevation = elevation_deg * G_PI / 180;
    return (Direction){cos(azimuth) * cos(elevation), -sin(azimuth), cos(azimuth) * sin(elevation)};
}

Grid grid_full(void)
{
    Grid grid = {GRID_MAX_AZIMUTHS,
                 GRID_MAX_ELEVATIONS,
                 {-80, -65, -55, -45, -40, -35, -30, -25, -20, -15, -10, -5, 0,
                  5,   10,  15,  20,  25,  30,  35,  40,  45,  55,  65,  80},
                 {0}};
    for (size_t i = 0; i < GRID_MAX_ELEVATIONS; i++)
        grid.elevations_deg[i] = -45 + 5.625 * (double)i;
    return grid;
}

Direction *grid_directions(const Grid *grid)
{
    Direction *directions = g_new(Direction, grid_size(grid));
    for (size_t i = 0; i < grid_size(grid); i++)
        directions[i] =
            direction_from_interaural(grid_azimuth_deg(grid, i), grid_elevation_deg(grid, i));
    return directions;
}
