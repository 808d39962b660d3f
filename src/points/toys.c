#include "points/toys.h"

#include "base/random.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

static bool swiss_roll(double length, double width, double *point)
{
    /* The square root spreads the points evenly, since the outer turns are longer. */
    const double turn = 1.5 * G_PI * sqrt(1 + 8 * length);
    point[0] = turn * cos(turn);
    point[1] = turn * sin(turn);
    point[2] = 16 * (width - 0.5);
    point[3] = (turn * hypot(1, turn) + asinh(turn)) / 2;
    return true;
}

static bool holed_roll(double length, double width, double *point)
{
    swiss_roll(length, width, point);
    point[2] *= 1.25;
    return fabs(length - 0.5) > 0.15 || fabs(width - 0.5) > 0.25;
}

static bool s_curve(double length, double width, double *point)
{
    const double turn = 3 * G_PI * (length - 0.5), radius = 6;
    point[0] = radius * sin(turn);
    point[1] = radius * copysign(1 - cos(turn), turn);
    point[2] = 16 * (width - 0.5);
    point[3] = radius * turn;
    return true;
}

/* Gently bent, with half of its points on the first seventh. */
static bool uneven_sheet(double length, double width, double *point)
{
    const double share = (length < 0.5 ? 2 * length : 12 * length - 5) / 7;
    const double turn = share - 0.5, radius = 50;
    point[0] = radius * sin(turn);
    point[1] = 16 * (width - 0.5);
    point[2] = radius * (1 - cos(turn));
    point[3] = radius * share;
    return true;
}

static bool helix(double length, double width, double *point)
{
    const double turn = 6 * G_PI * length, radius = 10, rise = 1;
    point[0] = radius * cos(turn);
    point[1] = rise * (turn - 3 * G_PI) + (width - 0.5);
    point[2] = radius * sin(turn);
    point[3] = hypot(radius, rise) * turn;
    return true;
}

/* Without its caps and one slice. Even heights spread the points evenly, as Archimedes knew. */
static bool severed_sphere(double length, double width, double *point)
{
    const double turn = 1.72 * G_PI * length, radius = 12, height = 1.76 * (width - 0.5);
    point[0] = radius * sqrt(1 - height * height) * cos(turn);
    point[1] = radius * sqrt(1 - height * height) * sin(turn);
    point[2] = radius * height;
    point[3] = radius * turn;
    return true;
}

static const double CLUSTER_SCATTERS[] = {0.3, 0.3, 1.8};

static bool clusters(double length, G_GNUC_UNUSED double width, double *point)
{
    static const double centres[][4] = {{-14, -2, 0, 1}, {-13, 2, 0, 2}, {10, 0, 0, 3}};
    memcpy(point, centres[MIN((size_t)(3 * length), 2)], sizeof *centres);
    return true;
}

static bool circle(double length, double width, double *point)
{
    const double turn = 2 * G_PI * length, radius = 12;
    point[0] = radius * cos(turn);
    point[1] = radius * sin(turn);
    point[2] = 0.5 * (width - 0.5);
    point[3] = radius * turn;
    return true;
}

static double blob(double along, double across)
{
    return exp(-(along * along + across * across) / 2);
}

/* A body with a head at one end. It turns by a third of a circle, and moves sideways. */
static double turning_figure(double length, double width, double x, double y)
{
    const double turn = 2 * G_PI / 3 * (length - 0.5), right = x - 0.42 * (width - 0.5);
    const double along = right * sin(turn) + y * cos(turn),
                 across = right * cos(turn) - y * sin(turn);
    return fmax(blob(along / 0.55, across / 0.17), blob((along - 0.55) / 0.22, across / 0.24));
}

static double moving_spot(double length, double width, double x, double y)
{
    return blob((x - 1.5 * (length - 0.5)) / 0.2, (y - 1.2 * (width - 0.5)) / 0.2);
}

static const Toy TOYS[] = {
    {{"swiss-roll", "Swiss roll",
      "A rolled-up sheet. No flat shadow shows both its length and its width"},
     swiss_roll,
     .has_ends = true},
    {{"s-curve", "S-curve", "A bent sheet, which nearly every method flattens"},
     s_curve,
     .has_ends = true},
    {{"helix", "Helix", "A coiled line, which needs only one dimension"}, helix, .has_ends = true},
    {{"holed-roll", "Roll with a hole", "Geodesics go round the hole, so Isomap widens it"},
     holed_roll,
     .has_ends = true},
    {{"severed-sphere", "Severed sphere",
      "It curves both ways, so no flat map keeps its distances"},
     severed_sphere,
     .has_ends = true},
    {{"uneven", "Uneven density", "Half of the points crowd at one end, which t-SNE and UMAP hide"},
     uneven_sheet,
     .has_ends = true,
     .groups = 2,
     .group_noun = "half"},
    {{"clusters", "Clusters", "Two tight and close, one wide and far; no graph connects them"},
     clusters,
     .groups = G_N_ELEMENTS(CLUSTER_SCATTERS),
     .group_noun = "cluster",
     .scatters = CLUSTER_SCATTERS},
    {{"circle", "Circle", "It has one dimension, but d = 1 must fold it or tear it"},
     circle,
     .is_loop = true},
    {{"pictures", "Pictures", "Small pictures of one figure, which turns and moves sideways"},
     .picture = turning_figure,
     .varies = {"turn", "shift"}},
    {{"spot", "Moving spot",
      "Pictures of one spot at random places: a surface of exactly two dimensions"},
     .picture = moving_spot,
     .varies = {"x", "y"}},
};

const Toy *toy_at(size_t index)
{
    return CHOICE_AT(TOYS, index);
}

static Matrix paint(const Toy *toy, size_t count, double noise, gsl_rng *random, float *along,
                    float *across)
{
    enum { SIDE = TOY_PICTURE_SIDE, BRIGHTEST = 10 };
    const Matrix points = matrix_new(count, (size_t)SIDE * SIDE);
    for (size_t i = 0; i < count; i++) {
        along[i] = (float)(((double)i + gsl_rng_uniform(random)) / (double)count);
        across[i] = (float)gsl_rng_uniform(random);
        for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
            const div_t place = div(pixel, SIDE);
            const double x = (2.0 * place.rem + 1) / SIDE - 1,
                         y = 1 - (2.0 * place.quot + 1) / SIDE;
            matrix_row(points, i)[pixel] =
                (float)(BRIGHTEST * toy->picture(along[i], across[i], x, y) +
                        (noise > 0 ? noise * gsl_ran_ugaussian(random) : 0));
        }
    }
    return points;
}

Matrix toy_points(const Toy *toy, size_t count, double noise, uint64_t seed, float *along,
                  float *across)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    if (toy->picture)
        return paint(toy, count, noise, random, along, across);
    const Matrix points = matrix_new(count, 3);
    for (size_t i = 0; i < count; i++) {
        double point[4], length = ((double)i + gsl_rng_uniform(random)) / (double)count;
        double scatter = noise;
        if (toy->scatters) {
            const size_t group = toy_group(toy, i, count);
            length = ((double)group + 0.5) / (double)toy->groups;
            scatter = hypot(noise, toy->scatters[group]);
        }
        do
            across[i] = (float)gsl_rng_uniform(random);
        while (!toy->surface(length, across[i], point));
        for (size_t dim = 0; dim < 3; dim++)
            matrix_row(points, i)[dim] = (float)(point[dim] + scatter * gsl_ran_ugaussian(random));
        along[i] = (float)point[3];
    }
    return points;
}
