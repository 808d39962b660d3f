/* An anthropometry table in a MATLAB file with CIPIC's variables: id, X, D and theta. */
#pragma once

#include "base/error.h"
#include "hrtf/anthropometry.h"

typedef struct MeasuredSubject {
    int id;
    Anthropometry measures;
} MeasuredSubject;

/* An array of MeasuredSubject by rising id. */
GArray *anthro_mat_read(const char *path, GError **error);
