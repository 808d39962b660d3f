#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT: for the affinity mask */
#endif

#include "base/processors.h"

#include "base/control_group.h"
#include "base/memory.h"
#include "config.h"

#include <cblas.h>
#include <sched.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* OpenBLAS's buffer, and a stack of the usual size. */
static const size_t THREAD_BYTES = (size_t)(128 + 8) << 20;

/* A second worker is no use if it takes the room that the data needs. */
enum { ROOM_OVER_THREADS = 3 };

/* More threads would wait for the allocator's lock. */
enum { MOST_SHARING_A_HEAP = 8 };

/* With less, the gaps that kept memory leaves could matter. */
static const size_t PLENTY_BYTES = (size_t)4 << 30;

size_t processors_available(void)
{
    size_t count = g_get_num_processors();
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = (size_t)CPU_COUNT(&allowed);
#endif
    const size_t quota = control_group_processors("/");
    return MIN(count, quota);
}

bool processors_share_blas(void)
{
    return openblas_get_parallel() != OPENBLAS_SEQUENTIAL;
}

#ifdef HAVE_BLAS_MEMORY_ALLOC
/* OpenBLAS maps a buffer for each thread that is in it at once, keeps them, and tries for ever if
 * there is no room. Its headers do not declare these, and not every build exports them. */
void *blas_memory_alloc(int position);
void blas_memory_free(void *buffer);

static void map_blas_buffers(size_t count)
{
    g_autoptr(GPtrArray) buffers = g_ptr_array_new_with_free_func(blas_memory_free);
    while (buffers->len < count)
        g_ptr_array_add(buffers, blas_memory_alloc(0));
}
#else
static void map_blas_buffers(G_GNUC_UNUSED size_t count)
{
}
#endif

bool processors_prepare(GError **error)
{
    processors_confine_blas();
    if (memory_address_room() == SIZE_MAX) {
        if (processors_available() <= MOST_SHARING_A_HEAP && memory_available() >= PLENTY_BYTES)
            memory_keep_freed();
        return true;
    }
#ifdef M_ARENA_MAX
    /* Each thread's own arena would take 64 MB. */
    mallopt(M_ARENA_MAX, 1);
#endif
    if (!memory_require(THREAD_BYTES, "starting", "raise ulimit -v or -d", error))
        return false;
    map_blas_buffers(1);
    return true;
}

size_t processors_claim(size_t wanted)
{
    if (!processors_share_blas())
        return 1;
    const size_t room = memory_address_room();
    if (room == SIZE_MAX)
        return wanted;
    const size_t affordable = room / ROOM_OVER_THREADS / THREAD_BYTES;
    const size_t count = MIN(wanted, affordable);
    if (count <= 1)
        return 1;
    map_blas_buffers(count + 1);
    return count;
}

void processors_confine_blas(void)
{
    /* The OpenMP build keeps this for each thread. */
    openblas_set_num_threads(1);
}
