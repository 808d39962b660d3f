/* Reading a listener's measurements. */
#pragma once

#include "audio/examination.h"
#include "engine/run.h"

enum { MEASURED_MAX_FILES = 2000 };

typedef struct Measured {
    Examination *examination;
    GPtrArray *files;   /* the paths of all that was read */
    GPtrArray *remarks; /* on reading it */
} Measured;

/* For a Measured. `path` is a SOFA or .mat file, or a CSV with the columns file, azimuth and
 * elevation, which lists stereo impulse responses relative to itself. `staged` gives the subjects
 * to compare with; see personal_everyone. Files can change, so each `reading` reads them anew. */
Request measured_request(Settings staged, const char *path, unsigned reading);
