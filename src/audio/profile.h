/* All that is predicted of a listener: spectra and time differences at some directions. */
#pragma once

#include "hrtf/spectrum.h"

typedef struct Profile {
    size_t count;
    Direction *directions;
    Matrix spectra_db; /* [ear and direction][bin] */
    Matrix itds_us;    /* [direction][1] */
} Profile;

/* Copies the directions. The rest is zero. */
Profile *profile_new(const Direction *directions, size_t count);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

Profile *profile_of(const Responses *responses);

INLINE Matrix profile_ear(const Profile *profile, Ear ear)
{
    return matrix_rows(profile->spectra_db, ear * profile->count, profile->count);
}

/* Interpolated to rings 5 degrees apart, each with evenly spaced azimuths from 0, and one point at
 * each pole. Where the profile has no directions, as far below, the nearest are blended. */
Profile *profile_on_sphere(const Profile *profile);

/* Divides by the power average over the sphere and both ears, which leaves what depends on
 * direction. */
void profile_equalize(const Profile *profile);
