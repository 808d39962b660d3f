/* Reading a listener's measurements. */
#pragma once

#include "audio/examination.h"
#include "methods/training_set.h"

enum { MEASURED_MAX_FILES = 2000 };

typedef struct Measured {
    GPtrArray *files;   /* the paths of all that was read */
    GPtrArray *remarks; /* on reading it */
    RawTakes *raw;      /* until they are examined, which gives the rest */
    Examination *examination;
    Head *mean; /* of the subjects that they were compared with */
} Measured;

/* `path` is a SOFA or .mat file, or a CSV with the columns file, azimuth and elevation, which lists
 * stereo impulse responses relative to itself. */
Measured *measured_read(const char *path, const Work *work, GError **error);
void measured_free(Measured *measured);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measured, measured_free)

/* `real` is the value of personal_everyone's request. */
bool measured_examine(Measured *measured, const TrainingSet *real, const Work *work,
                      GError **error);
