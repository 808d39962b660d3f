#include "base/control_group.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

size_t kernel_figure(const char *folder, const char *name, const char *label, size_t otherwise)
{
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
    if (!found)
        return otherwise;
    const char *digits = found + strlen(label);
    digits += strspn(digits, " \t");
    /* No limit is written "max" or -1. */
    return g_ascii_isdigit(*digits) ? g_ascii_strtoull(digits, NULL, 10) : otherwise;
}

typedef size_t LimitFunc(const char *folder, bool is_version_2);

static size_t memory_limit_in(const char *folder, bool is_version_2)
{
    if (!is_version_2)
        return kernel_figure(folder, "memory.limit_in_bytes", "", SIZE_MAX);
    /* Above memory.high a process is not killed, but slowed almost to a stop. */
    const size_t most = kernel_figure(folder, "memory.max", "", SIZE_MAX),
                 high = kernel_figure(folder, "memory.high", "", SIZE_MAX);
    return MIN(most, high);
}

static size_t room_in(const char *folder, bool is_version_2)
{
    const size_t limit = memory_limit_in(folder, is_version_2);
    if (limit == SIZE_MAX)
        return limit;
    /* Cached files do not count, since the kernel gives them up. */
    const size_t used =
        kernel_figure(folder, "memory.stat", is_version_2 ? "anon " : "total_rss ", 0);
    return limit - MIN(used, limit);
}

static size_t processors_in(const char *folder, bool is_version_2)
{
    const size_t quota_us =
        kernel_figure(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", "", 0);
    const size_t period_us = is_version_2 ? kernel_figure(folder, "cpu.max", " ", 0)
                                          : kernel_figure(folder, "cpu.cfs_period_us", "", 0);
    return quota_us && period_us ? (quota_us + period_us - 1) / period_us : SIZE_MAX;
}

/* A container sees its own group at the top of the mount, where the walk ends. */
static size_t least_of_ancestors(const char *mount, char *group, bool is_version_2,
                                 LimitFunc *limit_in)
{
    size_t least = SIZE_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *folder = g_build_filename(mount, group, NULL);
        const size_t limit = limit_in(folder, is_version_2);
        least = MIN(least, limit);
    }
    return least;
}

static size_t least_limit(const char *root, const char *controller, LimitFunc *limit_in)
{
    g_autofree char *path = g_build_filename(root, "proc/self/cgroup", NULL), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return SIZE_MAX;
    size_t least = SIZE_MAX;
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line; line++) {
        /* number:controllers:group, with no controllers in version 2 */
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) != 3)
            continue;
        g_auto(GStrv) controllers = g_strsplit(fields[1], ",", 0);
        const bool is_version_2 = !*controllers;
        if (!is_version_2 && !g_strv_contains((const char *const *)controllers, controller))
            continue;
        g_autofree char *mount =
            g_build_filename(root, "sys/fs/cgroup", is_version_2 ? "" : controller, NULL);
        const size_t limit = least_of_ancestors(mount, fields[2], is_version_2, limit_in);
        least = MIN(least, limit);
    }
    return least;
}

size_t control_group_room(const char *root)
{
    return least_limit(root, "memory", room_in);
}

size_t control_group_processors(const char *root)
{
    return least_limit(root, "cpu", processors_in);
}
