/* Starting a thread. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* The signals that a crash raises, ending with 0. */
extern const int FAULT_SIGNALS[];

/* The thread leaves all signals to the main thread but those of its own faults. It has a spare
 * stack for their handlers, in case its own has overflowed. False if it cannot be started. */
bool thread_start(pthread_t *thread, void (*func)(void *context), void *context);

/* Gives the main thread such a stack. */
void thread_prepare_main(void);
