#include "audio/sphere.h"

#include "hrtf/interpolation.h"

#include <math.h>

enum { RING_STEP_DEG = 5, NEIGHBOURS = 3 };

/* Each direction stands for about the same area. A ring has a multiple of four, so that it holds
 * front, back and both sides. */
static GArray *sphere_directions(void)
{
    GArray *directions = g_array_new(false, false, sizeof(Direction));
    for (int elevation_deg = -90; elevation_deg <= 90; elevation_deg += RING_STEP_DEG) {
        const long count =
            MAX(4 * lround(90.0 / RING_STEP_DEG * cos(elevation_deg * G_PI / 180)), 1);
        for (long i = 0; i < count; i++) {
            const Direction direction =
                direction_from_spherical(360.0 * (double)i / (double)count, elevation_deg);
            g_array_append_val(directions, direction);
        }
    }
    return directions;
}

Head *head_on_sphere(const Head *head)
{
    g_autoptr(GArray) directions = sphere_directions();
    Head *sphere = head_new((const void *)directions->data, directions->len, head->spectra_db.cols);
    g_autoptr(Interpolation) nearest = interpolation_new(
        head->directions, head->count, sphere->directions, sphere->count, NEIGHBOURS);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        interpolation_apply(nearest, head_ear(head, ear), head_ear(sphere, ear));
    /* A time difference follows how far to the side the source is, which blending would lose in a
     * gap. */
    g_autofree float *rest = g_memdup2(head->itds_us, head->count * sizeof(float));
    double along = 0, squares = 1e-9;
    for (size_t i = 0; i < head->count; i++) {
        along += rest[i] * head->directions[i].y;
        squares += head->directions[i].y * head->directions[i].y;
    }
    for (size_t i = 0; i < head->count; i++)
        rest[i] -= (float)(along / squares * head->directions[i].y);
    interpolation_apply_values(nearest, rest, sphere->itds_us);
    for (size_t i = 0; i < sphere->count; i++)
        sphere->itds_us[i] += (float)(along / squares * sphere->directions[i].y);
    return sphere;
}

void head_equalize(const Head *head)
{
    g_autoptr(Head) sphere = head_on_sphere(head);
    float field_db[FULL_BINS] = {0};
    for (size_t bin = 0; bin < head->spectra_db.cols; bin++) {
        double power = 0;
        for (size_t row = 0; row < sphere->spectra_db.rows; row++)
            power += exp(matrix_row(sphere->spectra_db, row)[bin] * G_LN10 / 10);
        field_db[bin] = (float)(10 * log10(power / (double)sphere->spectra_db.rows));
    }
    for (size_t row = 0; row < head->spectra_db.rows; row++)
        row_add(matrix_row(head->spectra_db, row), -1, field_db, head->spectra_db.stride);
}
