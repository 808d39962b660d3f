#include "base/thread.h"

#include <glib.h>
#include <signal.h>

enum { SPARE_STACK_BYTES = 64 << 10, STACK_BYTES = 8 << 20 };

const int FAULT_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS, 0};

/* False if the thread has one already, as it does under a sanitizer. */
static bool set_spare_stack(void *memory)
{
    stack_t earlier;
    return sigaltstack(NULL, &earlier) == 0 && (earlier.ss_flags & SS_DISABLE) &&
           sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = SPARE_STACK_BYTES}, NULL) == 0;
}

void thread_prepare_main(void)
{
    static char memory[SPARE_STACK_BYTES];
    set_spare_stack(memory);
}

typedef struct Start {
    void (*func)(void *context);
    void *context;
} Start;

static void *begin(void *data)
{
    const Start start = *(Start *)data;
    g_free(data);
    char memory[SPARE_STACK_BYTES];
    const bool is_set = set_spare_stack(memory);
    start.func(start.context);
    if (is_set)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE, .ss_size = SPARE_STACK_BYTES}, NULL);
    return NULL;
}

bool thread_start(pthread_t *thread, void (*func)(void *context), void *context)
{
    /* A new thread inherits this mask. A fault whose signal is blocked runs no handler. */
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (const int *fault = FAULT_SIGNALS; *fault; fault++)
        sigdelset(&blocked, *fault);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);

    /* The default is half a megabyte on macOS. */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    Start *start = g_memdup2(&(Start){func, context}, sizeof *start);
    const bool has_started = pthread_create(thread, &attributes, begin, start) == 0;
    if (!has_started)
        g_free(start);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return has_started;
}
