#include "datasets/toys.h"

#include "base/random.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* From shares of its length and its width to a point and, last, the distance along it. */
typedef void Surface(double length, double width, double *point);

static void swiss_roll(double length, double width, double *point)
{
    /* The square root spreads the points evenly, since the outer turns are longer. */
    const double turn = 1.5 * G_PI * sqrt(1 + 8 * length);
    point[0] = turn * cos(turn);
    point[1] = turn * sin(turn);
    point[2] = 16 * (width - 0.5);
    point[3] = (turn * hypot(1, turn) + asinh(turn)) / 2;
}

static void s_curve(double length, double width, double *point)
{
    const double turn = 3 * G_PI * (length - 0.5), radius = 6;
    point[0] = radius * sin(turn);
    point[1] = radius * copysign(1 - cos(turn), turn);
    point[2] = 16 * (width - 0.5);
    point[3] = radius * turn;
}

static void helix(double length, double width, double *point)
{
    const double turn = 6 * G_PI * length, radius = 10, rise = 1;
    point[0] = radius * cos(turn);
    point[1] = rise * (turn - 3 * G_PI) + (width - 0.5);
    point[2] = radius * sin(turn);
    point[3] = hypot(radius, rise) * turn;
}

Matrix toy_points(ToyShape shape, size_t count, double noise, uint64_t seed, float *along)
{
    static Surface *const surfaces[] = {
        [TOY_SWISS_ROLL] = swiss_roll, [TOY_S_CURVE] = s_curve, [TOY_HELIX] = helix};
    g_autoptr(gsl_rng) random = random_new(seed);
    const Matrix points = matrix_new(count, 3);
    for (size_t i = 0; i < count; i++) {
        double point[4];
        const double length = ((double)i + gsl_rng_uniform(random)) / (double)count;
        surfaces[shape](length, gsl_rng_uniform(random), point);
        for (size_t dim = 0; dim < 3; dim++)
            matrix_row(points, i)[dim] = (float)(point[dim] + noise * gsl_ran_ugaussian(random));
        along[i] = (float)point[3];
    }
    return points;
}
