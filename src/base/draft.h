/* A new file beside its target, for a library to write. It takes the target's place when committed,
 * and is removed otherwise. */
#pragma once

#include "base/error.h"

typedef struct Draft {
    char *path, *target;
    int descriptor;
    GList link; /* among the drafts that are on the disk */
} Draft;

/* Fails now if the disk has no room for `bytes`, or if the target is a stream (see base/stream.h).
 * A link is followed, not replaced. */
Draft *draft_new(const char *target, size_t bytes, GError **error);
bool draft_commit(Draft *draft, GError **error);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* Fails now if draft_new would; for use before long work. It leaves nothing on the disk. */
bool draft_check(const char *target, GError **error);

/* Anything else that must not outlast the process. */
typedef struct Leftover {
    void (*remove)(void *data); /* it must be safe in a signal handler */
    void *data;
    GList link;
} Leftover;

/* It must stay where it is until it is dropped. */
void leftover_add(Leftover *leftover);
void leftover_drop(Leftover *leftover);

/* Removes every thread's drafts and leftovers, for a process that is about to end: any further use
 * of a draft waits for ever. It is safe in a signal handler, if that blocks other signals. */
void draft_abandon_all(void);
