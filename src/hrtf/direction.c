#include "hrtf/direction.h"

#include <glib.h>
#include <math.h>

static const double RADIANS_PER_DEGREE = G_PI / 180;

const char *const EAR_NAMES[EAR_COUNT] = {"left", "right"};

Direction direction_from_interaural(double azimuth_deg, double elevation_deg)
{
    const double azimuth = azimuth_deg * RADIANS_PER_DEGREE,
                 elevation = elevation_deg * RADIANS_PER_DEGREE;
    return (Direction){cos(azimuth) * cos(elevation), -sin(azimuth), cos(azimuth) * sin(elevation)};
}

Direction direction_from_spherical(double azimuth_deg, double elevation_deg)
{
    const double azimuth = azimuth_deg * RADIANS_PER_DEGREE,
                 elevation = elevation_deg * RADIANS_PER_DEGREE;
    return (Direction){cos(azimuth) * cos(elevation), sin(azimuth) * cos(elevation),
                       sin(elevation)};
}

/* Rounding gives back the angle that the direction was made from, and never 360 or -0. */
static double tidy_degrees(double radians)
{
    return round(radians / RADIANS_PER_DEGREE * 1e9) / 1e9 + 0.0;
}

double direction_azimuth_deg(Direction direction)
{
    const double azimuth_deg =
        hypot(direction.x, direction.y) < 1e-9 ? 0 : tidy_degrees(atan2(direction.y, direction.x));
    return azimuth_deg < 0 ? azimuth_deg + 360 : azimuth_deg;
}

double direction_elevation_deg(Direction direction)
{
    return tidy_degrees(atan2(direction.z, hypot(direction.x, direction.y)));
}

double direction_angle(Direction a, Direction b)
{
    const double cosine = direction_cosine(a, b);
    return acos(CLAMP(cosine, -1, 1));
}

size_t direction_nearest(const Direction *directions, size_t count, Direction wanted)
{
    size_t nearest = 0;
    double closest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double cosine = direction_cosine(directions[i], wanted);
        if (cosine > closest) {
            closest = cosine;
            nearest = i;
        }
    }
    return nearest;
}

bool direction_is_same(Direction a, Direction b)
{
    return direction_cosine(a, b) > cos(0.1 * RADIANS_PER_DEGREE);
}
