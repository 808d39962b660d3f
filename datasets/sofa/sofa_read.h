/* Reading SOFA files of head-related impulse responses or transfer functions, with one emitter. Any
 * thread may call these.
 *
 * It is done with netCDF. libmysofa refuses some valid files and misreads others in silence. */
#pragma once

#include "hrtf/responses.h"

enum {
    SOFA_MAX_DIRECTIONS = 100000,
    SOFA_MAX_LENGTH = 1 << 21, /* over ten seconds at 192 kHz */
    SOFA_MAX_DELAY = 16384,
    SOFA_MAX_MEGABYTES = 2000, /* of the file, and of its samples in double precision */
    SOFA_LEAST_RATE_HZ = 8000,
    SOFA_MOST_RATE_HZ = 384000
};

/* The directions are the listener's own, each once, at the farthest distance. What sofa_mend.h and
 * sofa_prune.h list is put right, and the remark says what was done. */
Responses *sofa_read(const char *path, GError **error);

typedef struct SofaHeader {
    Responses *responses; /* with no samples, so with silent directions, and perhaps mirrored */
    size_t length;        /* of the responses in the file */
    bool is_ours;         /* whether earmap wrote it; set even if the rest cannot be read */
    GError *fault;        /* why it is of no use, or NULL */
} SofaHeader;

/* The caller frees the responses and the fault. */
SofaHeader sofa_read_header(const char *path);
