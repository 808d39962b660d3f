/* A mono sound that can be played more than once: an audio file, or bursts of noise. */
#pragma once

#include "base/error.h"

typedef struct Sound Sound;

/* Any format that libsndfile reads; the channels are mixed. */
Sound *sound_open(const char *path, GError **error);
Sound *sound_of_bursts(double seconds, int rate_hz);
void sound_free(Sound *sound);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sound, sound_free)

int sound_rate_hz(const Sound *sound);
size_t sound_length(const Sound *sound);

void sound_rewind(Sound *sound);

/* The next `count` samples, with silence past the end. */
bool sound_read(Sound *sound, float *samples, size_t count, GError **error);
