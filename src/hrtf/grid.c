#include "hrtf/grid.h"

#include "hrtf/matching.h"

#include <glib.h>

/* A direction is covered if one was measured this near, and it is not below the lowest. */
enum { COVERING_DEG = 12, LEAST_ELEVATIONS = 8 };

/* The first keeps the azimuths symmetric. */
enum { AZIMUTH_THINNING = 3, ELEVATION_THINNING = 4 };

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

Grid grid_thinned(const Grid *grid)
{
    /* The steps keep the azimuths symmetric. */
    const bool is_thin = grid->azimuth_count < GRID_MAX_AZIMUTHS;
    Grid thin = {0};
    for (size_t i = 0; i < grid->azimuth_count; i += is_thin ? 2 : AZIMUTH_THINNING)
        thin.azimuths_deg[thin.azimuth_count++] = grid->azimuths_deg[i];
    for (size_t i = 0; i < grid->elevation_count; i += is_thin ? 2 : ELEVATION_THINNING)
        thin.elevations_deg[thin.elevation_count++] = grid->elevations_deg[i];
    return thin;
}

Direction *grid_directions(const Grid *grid)
{
    Direction *directions = g_new(Direction, grid_size(grid));
    for (size_t i = 0; i < grid_size(grid); i++)
        directions[i] =
            direction_from_interaural(grid_azimuth_deg(grid, i), grid_elevation_deg(grid, i));
    return directions;
}

Grid grid_covered_by(const Direction *directions, size_t count)
{
    Grid grid = grid_full();
    g_autofree Direction *wanted = grid_directions(&grid);
    g_autofree uint32_t *matches =
        directions_match(directions, count, wanted, grid_size(&grid), COVERING_DEG);
    double lowest = 1;
    for (size_t i = 0; i < count; i++)
        lowest = MIN(lowest, directions[i].z);
    /* The longest run of elevations with no gap. */
    size_t best_first = 0, best_count = 0;
    for (size_t elevation = 0, first = 0; elevation < grid.elevation_count; elevation++) {
        for (size_t i = elevation; i < grid_size(&grid); i += grid.elevation_count) {
            if (matches[i] == UNMATCHED || wanted[i].z < lowest - 1e-3)
                first = elevation + 1;
        }
        if (elevation + 1 - first > best_count) {
            best_first = first;
            best_count = elevation + 1 - first;
        }
    }
    grid.elevation_count = best_count >= LEAST_ELEVATIONS ? best_count : 0;
    for (size_t i = 0; i < grid.elevation_count; i++)
        grid.elevations_deg[i] = grid.elevations_deg[best_first + i];
    return grid;
}

size_t grid_ahead(const Grid *grid)
{
    g_autofree Direction *directions = grid_directions(grid);
    return direction_nearest(directions, grid_size(grid), (Direction){1, 0, 0});
}
