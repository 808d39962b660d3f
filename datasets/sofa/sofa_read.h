/* Reading SOFA files of head-related impulse responses. Any thread may call these.
 *
 * It is all done with netCDF. libmysofa refuses some valid files and misreads others in silence. */
#pragma once

#include "hrtf/responses.h"

enum {
    SOFA_MAX_DIRECTIONS = 100000,
    SOFA_MAX_LENGTH = 16384,
    SOFA_MAX_MEGABYTES = 2000,
    SOFA_LEAST_RATE_HZ = 8000,
    SOFA_MOST_RATE_HZ = 384000
};

/* A repeated direction is kept once, a silent one is dropped, and a file that is mirrored left to
 * right is put right. The remark says what was done. */
Responses *sofa_read(const char *path, GError **error);

/* Only the rate and the directions, as stored; the responses have no samples. */
Responses *sofa_read_header(const char *path, GError **error);
