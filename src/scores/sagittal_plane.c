/* The geometry of Baumgartner, Majdak and Laback's model (J. Acoust. Soc. Am. 136, 2014). A natural
 * cubic spline and a von Mises blur are both linear, so each is one matrix for a plane. */
#include "scores/sagittal_plane.h"

#include <gsl/gsl_interp.h>
#include <math.h>

const double PLANE_LATERALS_DEG[MOST_PLANES] = {-20, 0, 20};

enum { FEWEST_MEMBERS = 4 };
static const double HALF_WIDTH_DEG = 5, SCATTER_DEG = 17, RADIANS_PER_DEG = G_PI / 180;

/* Grids put directions exactly on the limits, where rounding error must not decide. */
static double rounded_deg(double angle_deg)
{
    return rint(angle_deg * 1e6) / 1e6;
}

static void find_members(SagittalPlane *plane, const Direction *directions, size_t count)
{
    struct {
        bool is_taken;
        uint32_t direction;
        double off_deg, polar_deg;
    } slots[PLANE_MOST_MEMBERS] = {{0}};
    const double plane_y = sin(plane->lateral_deg * RADIANS_PER_DEG);
    for (uint32_t i = 0; i < count; i++) {
        const Direction direction = directions[i];
        /* Sines differ by less than their angles, so this spares most of the arcsines. */
        if (fabs(direction.y - plane_y) > HALF_WIDTH_DEG * RADIANS_PER_DEG)
            continue;
        const double off_deg =
            rounded_deg(fabs(asin(direction.y) / RADIANS_PER_DEG - plane->lateral_deg));
        double polar_deg = rounded_deg(atan2(direction.z, direction.x) / RADIANS_PER_DEG);
        if (polar_deg < POLAR_FIRST_DEG)
            polar_deg += 360;
        const size_t slot = (size_t)((polar_deg - POLAR_FIRST_DEG) / POLAR_STEP_DEG + 0.5);
        if (off_deg > HALF_WIDTH_DEG || (slots[slot].is_taken && slots[slot].off_deg <= off_deg))
            continue;
        slots[slot].is_taken = true;
        slots[slot].direction = i;
        slots[slot].off_deg = off_deg;
        slots[slot].polar_deg = polar_deg;
    }
    for (size_t slot = 0; slot < PLANE_MOST_MEMBERS; slot++) {
        if (!slots[slot].is_taken)
            continue;
        plane->members[plane->count] = slots[slot].direction;
        plane->polars_deg[plane->count++] = slots[slot].polar_deg;
    }
}

/* A row is the spline through one at that member and zero at the others. */
static Matrix spline_matrix(const double *polars_deg, size_t count)
{
    const Matrix spline = matrix_new(count, POLAR_ANSWERS);
    gsl_interp *curve = gsl_interp_alloc(gsl_interp_cspline, count);
    gsl_interp_accel place = {0};
    for (size_t member = 0; member < count; member++) {
        double values[PLANE_MOST_MEMBERS] = {0};
        values[member] = 1;
        gsl_interp_init(curve, polars_deg, values, count);
        for (size_t answer = 0; answer < POLAR_ANSWERS; answer++) {
            const double answer_deg = polar_answer_deg(answer);
            if (answer_deg < polars_deg[0] || answer_deg > polars_deg[count - 1])
                continue;
            const double weight = gsl_interp_eval(curve, polars_deg, values, answer_deg, &place);
            /* The far tails would bring denormal numbers, which are slow. */
            matrix_row(spline, member)[answer] = fabs(weight) > 1e-10 ? (float)weight : 0;
        }
    }
    gsl_interp_free(curve);
    return spline;
}

static Matrix blur_matrix(double lateral_deg)
{
    const Matrix blur = matrix_new(POLAR_ANSWERS, POLAR_ANSWERS);
    const double scatter = SCATTER_DEG * RADIANS_PER_DEG / cos(lateral_deg * RADIANS_PER_DEG);
    for (size_t steps = 0; steps < POLAR_ANSWERS; steps++) {
        const double angle = (double)steps * POLAR_STEP_DEG * RADIANS_PER_DEG;
        const float weight = (float)exp((cos(angle) - 1) / (scatter * scatter));
        for (size_t meant = 0; meant < POLAR_ANSWERS; meant++)
            matrix_row(blur, meant)[(meant + steps) % POLAR_ANSWERS] = weight;
    }
    return blur;
}

SagittalPlane *sagittal_plane_new(const Direction *directions, size_t count, double lateral_deg)
{
    g_autoptr(SagittalPlane) plane = g_new0(SagittalPlane, 1);
    plane->lateral_deg = lateral_deg;
    find_members(plane, directions, count);
    if (plane->count < FEWEST_MEMBERS)
        return NULL;
    plane->spline = spline_matrix(plane->polars_deg, plane->count);
    plane->blur = blur_matrix(lateral_deg);
    return g_steal_pointer(&plane);
}

void sagittal_plane_free(SagittalPlane *plane)
{
    matrix_clear(&plane->spline);
    matrix_clear(&plane->blur);
    g_free(plane);
}

size_t sagittal_planes_among(const Direction *directions, size_t count, SagittalPlane **planes)
{
    size_t found = 0;
    for (size_t i = 0; i < MOST_PLANES; i++) {
        SagittalPlane *plane = sagittal_plane_new(directions, count, PLANE_LATERALS_DEG[i]);
        if (plane)
            planes[found++] = plane;
    }
    return found;
}
