/* The tone and the level of a set for listening. Each function changes the head in place. */
#pragma once

#include "hrtf/head.h"

/* Divides each ear by its power average over `sphere`, the same head from head_on_sphere, which
 * leaves what depends on direction. The two may be one. */
void head_equalize(const Head *head, const Head *sphere);

/* Players scale a whole set by its response of least azimuth plus elevation, which the body
 * shadows. This eases the spectra of an equalized head round that direction, and below the horizon,
 * towards the level at which players keep the loudness of their input. */
void head_level_for_players(const Head *head);

/* What ffmpeg and mpv, with their default options, do to the level of stereo noise. */
double players_gain_db(const Responses *responses);

/* Moves the level to where no frequency from any direction is amplified. */
void head_leave_headroom(const Head *head);
