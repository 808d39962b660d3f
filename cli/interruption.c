#include "cli/interruption.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

/* A signal handler has no other way to find these. */
static Engine *_Atomic waiting;
static atomic_bool has_come;
static struct sigaction usual;

static void note_interruption(G_GNUC_UNUSED int number)
{
    const int cause = errno;
    has_come = true;
    engine_signal(
        waiting); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it only writes a byte */
    errno = cause;
}

void interruption_defer(Engine *engine)
{
    /* One that is ignored, as in a background job, stays so. */
    if (waiting || sigaction(SIGINT, NULL, &usual) != 0 || usual.sa_handler == SIG_IGN)
        return;
    waiting = engine;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interruption, .sa_flags = SA_RESTART},
              NULL);
}

void interruption_stop_deferring(void)
{
    if (waiting)
        sigaction(SIGINT, &usual, NULL);
    waiting = NULL;
}

bool interruption_has_come(void)
{
    return has_come;
}

void interruption_obey(void)
{
    if (!has_come)
        return;
    fflush(stdout);
    raise(SIGINT);
}
