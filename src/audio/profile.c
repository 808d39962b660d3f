#include "audio/profile.h"

#include "hrtf/interpolation.h"
#include "hrtf/onset.h"

#include <math.h>

enum { RING_STEP_DEG = 5, NEIGHBOURS = 3 };

Profile *profile_new(const Direction *directions, size_t count)
{
    Profile *profile = g_new(Profile, 1);
    *profile = (Profile){count, g_memdup2(directions, count * sizeof *directions),
                         matrix_new(EAR_COUNT * count, SPECTRUM_BINS), matrix_new(count, 1)};
    return profile;
}

void profile_free(Profile *profile)
{
    g_free(profile->directions);
    matrix_clear(&profile->spectra_db);
    matrix_clear(&profile->itds_us);
    g_free(profile);
}

Profile *profile_of(const Responses *responses)
{
    Profile *profile = profile_new(responses->directions, responses->direction_count);
    spectra_of(responses, profile->spectra_db);
    for (size_t i = 0; i < profile->count; i++)
        *matrix_row(profile->itds_us, i) = (float)itd_us(responses, i);
    return profile;
}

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

Profile *profile_on_sphere(const Profile *profile)
{
    g_autoptr(GArray) directions = sphere_directions();
    Profile *sphere = profile_new((const void *)directions->data, directions->len);
    g_autoptr(Interpolation) nearest = interpolation_new(
        profile->directions, profile->count, sphere->directions, sphere->count, NEIGHBOURS);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        interpolation_apply(nearest, profile_ear(profile, ear), profile_ear(sphere, ear));
    /* A time difference follows how far to the side the source is, which blending would lose in a
     * gap. */
    g_auto(Matrix) rest = matrix_copy(profile->itds_us);
    double along = 0, squares = 1e-9;
    for (size_t i = 0; i < profile->count; i++) {
        along += *matrix_row(rest, i) * profile->directions[i].y;
        squares += profile->directions[i].y * profile->directions[i].y;
    }
    for (size_t i = 0; i < profile->count; i++)
        *matrix_row(rest, i) -= (float)(along / squares * profile->directions[i].y);
    interpolation_apply(nearest, rest, sphere->itds_us);
    for (size_t i = 0; i < sphere->count; i++)
        *matrix_row(sphere->itds_us, i) += (float)(along / squares * sphere->directions[i].y);
    return sphere;
}

void profile_equalize(const Profile *profile)
{
    g_autoptr(Profile) sphere = profile_on_sphere(profile);
    float field_db[SPECTRUM_STRIDE] = {0};
    for (size_t bin = 0; bin < SPECTRUM_BINS; bin++) {
        double power = 0;
        for (size_t row = 0; row < sphere->spectra_db.rows; row++)
            power += exp(matrix_row(sphere->spectra_db, row)[bin] * G_LN10 / 10);
        field_db[bin] = (float)(10 * log10(power / (double)sphere->spectra_db.rows));
    }
    for (size_t row = 0; row < profile->spectra_db.rows; row++)
        row_add(matrix_row(profile->spectra_db, row), -1, field_db, SPECTRUM_STRIDE);
}
