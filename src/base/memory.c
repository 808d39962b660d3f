#include "base/memory.h"

#include "base/control_group.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#define CACHE_LINE ((size_t)64)
#define HUGE_PAGE ((size_t)2 << 20)

/* No freed block will hold this much, so keeping those would only raise the peak. */
#define VAST_BYTES ((size_t)512 << 20)

/* Address space for what no estimate counts: libraries' own buffers, and gaps in the heap. */
#define ADDRESS_MARGIN ((size_t)24 << 20)

void memory_prefer_huge_pages(G_GNUC_UNUSED void *memory, G_GNUC_UNUSED size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (skipped < bytes)
        madvise((char *)memory + skipped, bytes - skipped, MADV_HUGEPAGE);
#endif
}

void *memory_allocate(size_t count, size_t size, bool zeroed)
{
    size_t bytes = 0;
    void *memory = NULL;
    const bool countable = g_size_checked_mul(&bytes, MAX(count, 1), size);
    const bool is_large = bytes >= 2 * HUGE_PAGE;
    if (bytes >= VAST_BYTES)
        memory_return_freed();
    /* As with g_malloc, failure is fatal: memory_require is the polite check. */
    if (!countable || posix_memalign(&memory, is_large ? HUGE_PAGE : CACHE_LINE, bytes) != 0)
        g_error("failed to allocate %zu items of %zu bytes", count, size);
    if (is_large)
        memory_prefer_huge_pages(memory, bytes);
    return zeroed ? memset(memory, 0, bytes) : memory;
}

void memory_keep_freed(void)
{
#ifdef __GLIBC__
    /* Only the main arena can hold large blocks without mapping each anew. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
#endif
}

void memory_return_freed(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static size_t room_under_rlimit(int resource, const char *usage_label)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return SIZE_MAX;
    const size_t used =
        kernel_figure("/proc/self", "status", usage_label, 0) * 1024 + ADDRESS_MARGIN;
    return limit.rlim_cur - MIN(used, limit.rlim_cur);
}

size_t memory_address_room(void)
{
    const size_t whole = room_under_rlimit(RLIMIT_AS, "VmSize:");
    const size_t data = room_under_rlimit(RLIMIT_DATA, "VmData:");
    return MIN(whole, data);
}

size_t memory_available(void)
{
    /* macOS has no /proc, and is held to the whole of its memory. */
    const size_t whole_kb =
        (size_t)sysconf(_SC_PHYS_PAGES) * ((size_t)sysconf(_SC_PAGESIZE) / 1024);
    const size_t rooms[] = {
        kernel_figure("/proc", "meminfo", "MemAvailable:", whole_kb) * 1024,
        control_group_room("/"),
        memory_address_room(),
    };
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < G_N_ELEMENTS(rooms); i++)
        least = MIN(least, rooms[i]);
    return least;
}

bool memory_require(size_t bytes, const char *what, const char *remedy, GError **error)
{
    const size_t available = memory_available();
    return bytes <= available ||
           fail(error, ERROR_MEMORY, "%s needs about %.2f GB of memory and %.2f GB is free; %s",
                what, (double)bytes / 1e9, (double)available / 1e9, remedy);
}
