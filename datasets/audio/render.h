/* A sound at a place round the head, as a binaural WAV file. */
#pragma once

#include "base/work.h"
#include "datasets/audio/sound.h"
#include "hrtf/responses.h"

typedef enum {
    PATH_STILL,
    PATH_AROUND, /* to the left, at its elevation */
    PATH_OVER,   /* up, over the head, down behind, and back the same way */
} PathKind;

typedef struct Path {
    PathKind kind;
    double azimuth_deg, elevation_deg; /* where it starts, by SOFA's angles */
    double period_s;
} Path;

/* In 24 bits at the sound's rate, and in constant memory. Noise from the loudest direction keeps
 * its level, unless that would clip; *gain_db is how much lower it then is. */
bool render(const Responses *responses, Sound *sound, const Path *path, const char *target,
            const Work *work, double *gain_db, GError **error);
