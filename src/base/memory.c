#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define CACHE_LINE ((size_t)64)
#define HUGE_PAGE ((size_t)2 << 20)

void *memory_allocate(size_t count, size_t size, bool zeroed)
{
    size_t bytes = 0;
    void *memory = NULL;
    const bool countable = g_size_checked_mul(&bytes, MAX(count, 1), size);
    const bool is_large = bytes >= 2 * HUGE_PAGE;
    /* As with g_malloc, failure is fatal: memory_require is the polite check. */
    if (!countable || posix_memalign(&memory, is_large ? HUGE_PAGE : CACHE_LINE, bytes) != 0)
        g_error("out of memory for %zu items of %zu bytes", count, size);
#ifdef MADV_HUGEPAGE
    if (is_large)
        madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return zeroed ? memset(memory, 0, bytes) : memory;
}

/* The number after `label` in a kernel status file, times `unit`; `otherwise` if there is none. */
static size_t read_figure(const char *path, const char *label, size_t unit, size_t otherwise)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return otherwise;
    const char *found = strstr(text, label);
    if (!found)
        return otherwise;
    char *end = NULL;
    const char *digits = found + strlen(label);
    const size_t figure = g_ascii_strtoull(digits, &end, 10);
    return end == digits ? otherwise : figure * unit;
}

static size_t room(size_t limit, size_t used)
{
    return limit > used ? limit - used : 0;
}

static size_t room_under_rlimit(int resource, const char *usage_label)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return SIZE_MAX;
    return room(limit.rlim_cur, read_figure("/proc/self/status", usage_label, 1024, 0));
}

/* A limit may sit on any ancestor of our group, as a batch scheduler's does. */
static size_t room_in_control_group(void)
{
    g_autofree char *groups = NULL;
    if (!g_file_get_contents("/proc/self/cgroup", &groups, NULL, NULL) || !strstr(groups, "0::/"))
        return SIZE_MAX;
    char *group = strstr(groups, "0::/") + strlen("0::");
    group[strcspn(group, "\n")] = '\0';
    size_t least = SIZE_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *limit = g_strconcat("/sys/fs/cgroup", group, "/memory.max", NULL);
        g_autofree char *usage = g_strconcat("/sys/fs/cgroup", group, "/memory.stat", NULL);
        const size_t left =
            room(read_figure(limit, "", 1, SIZE_MAX), read_figure(usage, "anon ", 1, 0));
        least = MIN(least, left);
    }
    return least;
}

size_t memory_available(void)
{
    const size_t rooms[] = {
        read_figure("/proc/meminfo", "MemAvailable:", 1024, SIZE_MAX),
        room_in_control_group(),
        room_under_rlimit(RLIMIT_AS, "VmSize:"),
        room_under_rlimit(RLIMIT_DATA, "VmData:"),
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
