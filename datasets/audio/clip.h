/* A short binaural sound in memory, at a level that is safe whatever the responses' own. */
#pragma once

#include "audio/path.h"

/* A clip's peak is under -20 dB of full scale with a gain of up to CLIP_ROVE_DB, and under
 * -2 dB with any. */
#define CLIP_ROVE_DB 2.5
#define CLIP_MOST_GAIN_DB 18.0

typedef struct Clip {
    int rate_hz;
    size_t length;
    float *frames; /* [frame][ear] */
} Clip;

/* Noise bursts from the path, which ramp in and out. At one gain, all clips are equally loud. The
 * responses have passed render_check_length. */
Clip *clip_of_bursts(const Responses *responses, const Path *path, double seconds, double gain_db);
void clip_free(Clip *clip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Clip, clip_free)

void clip_mute(const Clip *clip, Ear ear);

/* Replaces only a file that earmap wrote. */
bool clip_write(const Clip *clip, const char *path, GError **error);
