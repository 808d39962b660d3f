#include "tui/rescue.h"

#include "base/thread.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { MOST_FAULT_SIGNALS = 8 };

static struct termios shell_modes;
static char restoring[256];
static atomic_bool is_armed;
static bool has_handlers;
static struct sigaction earlier_actions[MOST_FAULT_SIGNALS];

void rescue_note_modes(void)
{
    tcgetattr(STDIN_FILENO, &shell_modes);
}

void rescue_terminal(void)
{
    if (!atomic_exchange(&is_armed, false))
        return;
    G_GNUC_UNUSED const ssize_t written = write(STDOUT_FILENO, restoring, strlen(restoring));
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &shell_modes);
    /* If another thread has crashed, the main one may be about to draw. */
    close(STDOUT_FILENO);
}

static void remove_handlers(void)
{
    for (size_t i = 0; FAULT_SIGNALS[i]; i++)
        sigaction(FAULT_SIGNALS[i], &earlier_actions[i], NULL);
}

/* The crash then goes on as it would have. A faulty instruction faults again when this returns,
 * which gives a debugger its true address; any other signal has to be raised anew. */
static void rescue_and_crash(int number, siginfo_t *info, G_GNUC_UNUSED void *context)
{
    rescue_terminal();
    remove_handlers();
    if (number != SIGSEGV || (info->si_code != SEGV_MAPERR && info->si_code != SEGV_ACCERR))
        raise(number);
}

void rescue_arm(const char *sequence)
{
    is_armed = false;
    g_strlcpy(restoring, sequence, sizeof restoring);
    is_armed = true;
    if (has_handlers)
        return;
    has_handlers = true;
    thread_prepare_main();
    struct sigaction action = {.sa_sigaction = rescue_and_crash,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; FAULT_SIGNALS[i]; i++)
        sigaction(FAULT_SIGNALS[i], &action, &earlier_actions[i]);
}

void rescue_disarm(void)
{
    is_armed = false;
    if (has_handlers)
        remove_handlers();
    has_handlers = false;
}
