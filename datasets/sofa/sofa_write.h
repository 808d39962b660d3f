/* Writing SOFA files that players accept. */
#pragma once

#include "hrtf/responses.h"

/* Short texts about the set. */
typedef struct SofaNotes {
    const char *database, *comment;
} SofaNotes;

/* As SimpleFreeFieldHRIR. Players mishandle Data.Delay, so any delay must be in the samples. The
 * file is read back, and `path` is replaced only by one that gives the same responses. */
bool sofa_write(const Responses *responses, const SofaNotes *notes, const char *path,
                GError **error);
