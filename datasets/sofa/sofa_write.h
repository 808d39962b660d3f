/* Writing SOFA files that players accept. */
#pragma once

#include "base/files.h"
#include "hrtf/responses.h"

/* Short texts about the set. */
typedef struct SofaNotes {
    const char *database, *comment;
    const char *record; /* optional: how a prediction was made, in ASCII under 900 bytes */
} SofaNotes;

/* As SimpleFreeFieldHRIR, for the caller to commit. Players mishandle Data.Delay, so any delay must
 * be in the samples. Fails unless libmysofa reads the same responses back. */
Draft *sofa_draft(const Responses *responses, const SofaNotes *notes, const char *path,
                  GError **error);

/* In a build that cannot make that check, a remark that says so; otherwise NULL. */
extern const char *const SOFA_PROOF_SKIPPED;

/* Whether a file is a SOFA file that earmap wrote. */
bool sofa_is_ours(const char *path);

/* The record of its notes, as new text; NULL if it has none, or cannot be read. */
char *sofa_record(const char *path, bool *is_ours);
