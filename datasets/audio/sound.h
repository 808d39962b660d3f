/* A sound to be read from start to end: an audio file, or bursts of noise. */
#pragma once

#include "base/error.h"

typedef struct Sound Sound;

/* Any format that libsndfile reads, from a file or a pipe. "-" is standard input. */
Sound *sound_open(const char *path, GError **error);
Sound *sound_of_bursts(double seconds, int rate_hz);
void sound_free(Sound *sound);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sound, sound_free)

int sound_rate_hz(const Sound *sound);
size_t sound_channels(const Sound *sound);

/* In frames, or 0 if the file does not say. */
size_t sound_stated_length(const Sound *sound);

/* How much has been read, from 0 to 1. */
double sound_fraction_read(const Sound *sound);

/* Sets the azimuth of each channel's loudspeaker. Fails if the channels have no such places.
 * *is_guessed says that neither the file nor its format tells them. */
bool sound_loudspeakers(const Sound *sound, double *azimuths_deg, bool *is_guessed, GError **error);

/* Makes the sound mono: the mean of its channels, or the loudest alone if they cancel each other,
 * and then sets *is_cancelling. To be called before any is read. */
bool sound_mix_down(Sound *sound, bool *is_cancelling, GError **error);

/* The next `wanted` frames, [frame][channel], with silence past the end. *count is how many came
 * before that. Fails if the file is empty, truncated or damaged. */
bool sound_read(Sound *sound, float *frames, size_t wanted, size_t *count, GError **error);
