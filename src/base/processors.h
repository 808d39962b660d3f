/* How many threads can compute at once. */
#pragma once

#include "base/error.h"

/* The processors that this process may use, by its affinity mask and its control group. */
size_t processors_available(void);

/* OpenBLAS's serial build gives wrong figures if two threads are in it at once. */
bool processors_share_blas(void);

/* Call it once, before any other thread starts. Under a limit on address space it takes what one
 * thread needs in order to compute, or fails. */
bool processors_prepare(GError **error);

/* How many of the `wanted` workers can compute at once: at least one. If more than one, the thread
 * that starts them can compute beside them. The address space that they need is taken now, so that
 * memory_available tells the truth. */
size_t processors_claim(size_t wanted);

/* Keeps OpenBLAS from starting threads of its own for the calling thread. Each thread that computes
 * must call it, one at a time. */
void processors_confine_blas(void);
