/* Diffuse-field equalization (Møller, Applied Acoustics 36, 1992), and the rule of libmysofa's
 * mysofa_loudness, by which ffmpeg and mpv give one pair of responses unit energy. */
#include "audio/levelling.h"

#include "audio/equipment.h"
#include "audio/loudspeakers.h"
#include "audio/sphere.h"
#include "hrtf/decibels.h"

#include <math.h>

enum { BISECTIONS = 20 };
static const float HEADROOM_DB = 0.5F;

/* ffmpeg takes off 3 dB for each channel. So a mono sound loses 3 dB, and bass that both channels
 * of a stereo one share loses none; this much is given back to both. */
static const double MAKE_UP_DB = 1, STEREO_LOSS_DB = 6;

/* The spectra are drawn towards a flat one this far beyond the level wanted. The further it is, the
 * more of their shape they keep, and the more the bass moves. */
static const double OVERSHOOT_DB = 3;
static const double LEAST_REACH_DEG = 15, MOST_REACH_DEG = 45;

KERNEL void head_equalize(const Head *head, const Head *sphere)
{
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (size_t bin = 0; bin < head->spectra_db.stride; bin += VEC_LANES) {
            Vec power = {0};
            for (size_t i = 0; i < sphere->count; i++)
                power += power_of(vec_load(head_spectrum(sphere, ear, i) + bin));
            const Vec field_db = decibels_of(power / (float)sphere->count);
            for (size_t i = 0; i < head->count; i++) {
                float *levels_db = head_spectrum(head, ear, i) + bin;
                vec_store(levels_db, vec_load(levels_db) - field_db);
            }
        }
    }
}

/* A blend of a spectrum with a flat one. */
typedef struct Easing {
    float flat_db, share;
} Easing;

static float eased_db(float level_db, Easing easing)
{
    return level_db + easing.share * (easing.flat_db - level_db);
}

/* Of white noise from a direction, over both ears. */
static double noise_level_db(const Head *head, size_t direction, Easing easing)
{
    double power = 0;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (size_t bin = 0; bin < head->spectra_db.cols; bin++)
            power += pow(10, eased_db(head_spectrum(head, ear, direction)[bin], easing) / 10);
    }
    return 10 * log10(power / (double)(EAR_COUNT * head->spectra_db.cols));
}

/* Players add the angles in single precision, and take the first of equals. */
static size_t players_reference(const Direction *directions, size_t count)
{
    size_t reference = 0;
    float least_deg = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const float sum_deg = (float)direction_azimuth_deg(directions[i]) +
                              (float)direction_elevation_deg(directions[i]);
        if (sum_deg < least_deg) {
            least_deg = sum_deg;
            reference = i;
        }
    }
    return reference;
}

double players_gain_db(const Responses *responses)
{
    const size_t reference = players_reference(responses->directions, responses->direction_count);
    const double energy = responses_energy(responses, EAR_LEFT, reference) +
                          responses_energy(responses, EAR_RIGHT, reference);
    return stereo_gain_db(responses) - 10 * log10(energy / EAR_COUNT) - STEREO_LOSS_DB;
}

/* The level is convex in the share, so it crosses the one wanted once. */
static Easing easing_to(const Head *head, size_t direction, double wanted_db)
{
    const bool is_quiet = noise_level_db(head, direction, (Easing){0}) < wanted_db;
    Easing easing = {.flat_db = (float)(wanted_db + (is_quiet ? OVERSHOOT_DB : -OVERSHOOT_DB))};
    float low = 0, high = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        easing.share = (low + high) / 2;
        if ((noise_level_db(head, direction, easing) < wanted_db) == is_quiet)
            low = easing.share;
        else
            high = easing.share;
    }
    return easing;
}

void head_level_for_players(const Head *head)
{
    const size_t reference = players_reference(head->directions, head->count),
                 ahead = direction_nearest(head->directions, head->count, (Direction){.x = 1});
    /* Music is mostly bass, which is at 0 dB from every direction. */
    const double wanted_db = fmin(noise_level_db(head, ahead, (Easing){0}), 0) - MAKE_UP_DB;
    const Easing full = easing_to(head, reference, wanted_db);
    const Direction centre = head->directions[reference];
    const double depth_deg = -direction_elevation_deg(centre),
                 reach = CLAMP(depth_deg, LEAST_REACH_DEG, MOST_REACH_DEG) * G_PI / 180;
    const double slope_us = head_itd_slope_us(head);
    for (size_t i = 0; i < head->count; i++) {
        const double angle = direction_angle(centre, head->directions[i]);
        if (angle >= reach)
            continue;
        const Easing easing = {.flat_db = full.flat_db,
                               .share = full.share * (float)(1 + cos(G_PI * angle / reach)) / 2};
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            float *spectrum_db = head_spectrum(head, ear, i);
            for (size_t bin = 0; bin < head->spectra_db.cols; bin++)
                spectrum_db[bin] = eased_db(spectrum_db[bin], easing);
        }
        /* Time differences in a deep shadow are erratic, which the new level would lay bare. */
        head->itds_us[i] +=
            easing.share * (float)(slope_us * head->directions[i].y - head->itds_us[i]);
    }
}

void head_leave_headroom(const Head *head)
{
    const Matrix spectra_db = head->spectra_db;
    float loudest_db = -INFINITY;
    for (size_t row = 0; row < spectra_db.rows; row++) {
        for (size_t bin = 0; bin < spectra_db.cols; bin++)
            loudest_db = MAX(loudest_db, matrix_row(spectra_db, row)[bin]);
    }
    head_colour(head, -(loudest_db + HEADROOM_DB), NULL);
}
