#include "base/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

bool fail_to_write(const char *path, int cause, GError **error)
{
    return fail(error, ERROR_OUTPUT, "cannot write %s: %s", path, g_strerror(cause));
}

/* The last part is kept as it is, even if it is a link. */
static char *resolve_folder(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *real = realpath(folder, NULL);
    return real ? g_build_filename(real, name, NULL) : g_strdup(path);
}

static bool names_descriptor(const char *resolved)
{
    return g_regex_match_simple("^/(dev|proc/\\d+(/task/\\d+)?)/fd/\\d{1,9}$", resolved,
                                G_REGEX_RAW, 0);
}

char *path_follow_links(const char *path)
{
    char *end = resolve_folder(path);
    for (int links = 0; links < MAX_LINKS && !names_descriptor(end); links++) {
        g_autofree char *link = g_file_read_link(end, NULL);
        if (!link)
            break;
        g_autofree char *folder = g_path_get_dirname(end);
        g_autofree char *next =
            g_build_filename(g_path_is_absolute(link) ? "" : folder, link, NULL);
        g_free(end);
        end = resolve_folder(next);
    }
    return end;
}

/* The descriptor of this process that `path` names, or -1. */
static int own_descriptor(const char *path)
{
    if (g_str_equal(path, "-"))
        return STDOUT_FILENO;
    g_autofree char *end = path_follow_links(path);
    g_autofree char *process = g_strdup_printf("/proc/%ld/", (long)getpid());
    if (!names_descriptor(end) ||
        !(g_str_has_prefix(end, process) || g_str_has_prefix(end, "/dev")))
        return -1;
    return (int)strtol(strrchr(end, '/') + 1, NULL, 10);
}

bool stream_is_named(const char *path)
{
    g_autofree char *end = path_follow_links(path);
    struct stat status;
    return g_str_equal(path, "-") || names_descriptor(end) ||
           (stat(path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode)));
}

bool stream_check(const char *path, GError **error)
{
    const int descriptor = own_descriptor(path);
    if (descriptor < 0)
        return access(path, W_OK) == 0 || fail_to_write(path, errno, error);
    /* One that closes on exec was not inherited: we opened it for something else. */
    const bool is_inherited = fcntl(descriptor, F_GETFD) == 0;
    return (is_inherited && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) ||
           fail(error, ERROR_OUTPUT,
                "cannot write %s: it is not open for writing; redirect it, or name a file", path);
}

bool descriptor_write(int descriptor, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(descriptor, (const char *)data + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool stream_append(const char *path, const void *data, size_t size, GError **error)
{
    if (!stream_check(path, error))
        return false;
    if (fflush(stdout) != 0)
        return fail_to_write("the output", errno, error);
    /* A copy shares its position with the original. Without O_NONBLOCK, a pipe that nobody reads
     * would be waited for without end. */
    const int own = own_descriptor(path);
    const int descriptor =
        own >= 0 ? fcntl(own, F_DUPFD_CLOEXEC, 0)
                 : open(path, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0 && errno == ENXIO)
        return fail(error, ERROR_OUTPUT,
                    "cannot write %s: nothing reads it; start the reader first", path);
    if (descriptor < 0)
        return fail_to_write(path, errno, error);
    /* Only a regular file has an end to go to. */
    lseek(descriptor, 0, SEEK_END);
    const bool is_written =
        descriptor_write(descriptor, data, size) || fail_to_write(path, errno, error);
    close(descriptor);
    return is_written;
}
