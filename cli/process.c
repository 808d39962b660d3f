#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT: for the affinity mask */
#endif

#include "cli/process.h"

#include "base/draft.h"
#include "base/thread.h"
#include "tui/rescue.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __GLIBC__
/* Before main, OpenBLAS starts a thread for each processor that it sees. We never use them, and
 * each maps 128 MB or spins for ever in the attempt. It is too early to set a variable that would
 * tell it not to, so the libraries are shown one processor while they load. */
static cpu_set_t allowed_processors;

static void hide_processors(void)
{
    const int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof allowed_processors, &allowed_processors) != 0)
        return;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(current, &one);
    sched_setaffinity(0, sizeof one, &one);
}

__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(void) = hide_processors;

__attribute__((constructor)) static void show_processors(void)
{
    if (CPU_COUNT(&allowed_processors) > 0)
        sched_setaffinity(0, sizeof allowed_processors, &allowed_processors);
}
#endif

static const int ENDING_SIGNALS[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE,
                                     SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2, 0};

static void end_by_signal(int number)
{
    draft_abandon_all();
    signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    /* The first process of a container is not ended by a signal that it does not handle. */
    _exit(128 + number);
}

static void catch_signals(const int *numbers)
{
    struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = SA_ONSTACK};
    sigfillset(&action.sa_mask);
    for (const int *number = numbers; *number; number++) {
        /* One that is ignored, as under nohup, stays so, and a sanitizer keeps its own. */
        struct sigaction inherited;
        if (sigaction(*number, NULL, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
            sigaction(*number, &action, NULL);
    }
}

/* Estimates refuse most work that will not fit, but other programs take memory too. */
static void log_message(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    /* On the explorer's screen the message would be lost. */
    if (level & G_LOG_LEVEL_ERROR)
        rescue_terminal();
    if (!(level & G_LOG_LEVEL_ERROR) || !strstr(message, "failed to allocate")) {
        g_log_default_handler(domain, level, message, data);
        return;
    }
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    draft_abandon_all();
    fputs("earmap: out of memory; use less data, free some memory, or raise ulimit -v\n", stderr);
    _exit(EXIT_FAILURE);
}

void process_prepare(void)
{
    catch_signals(ENDING_SIGNALS);
    catch_signals(FAULT_SIGNALS);
    /* A limit on file size is then an error that is reported, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    /* libpulse would print over the screen. */
    g_setenv("PULSE_LOG_SYSLOG", "1", false);
    g_log_set_default_handler(log_message, NULL);
}
