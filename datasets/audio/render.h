/* A sound's channels at places round the head, as a binaural audio file. */
#pragma once

#include "audio/path.h"
#include "base/work.h"
#include "datasets/audio/sound.h"

typedef struct Scene {
    const Responses *responses;
    Sound *sound;
    const Path *paths; /* one for each of its channels */
} Scene;

typedef struct Rendering {
    double seconds;    /* of the sound */
    double lowered_db; /* so that it does not clip */
} Rendering;

/* Fails if render cannot write a file of this name, or if the one there is to be kept. */
bool render_check_target(const char *target, bool is_forced, GError **error);

/* Fails, naming `source`, if the responses are too long to be played. */
bool render_check_length(const Responses *responses, const char *source, GError **error);

/* FLAC if the name says so and otherwise WAV, in 24 bits at the sound's rate, and in constant
 * memory. Noise from the loudest direction keeps its level, unless that would clip. */
bool render(const Scene *scene, const char *target, const Work *work, Rendering *rendering,
            GError **error);
