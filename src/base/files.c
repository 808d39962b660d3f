#include "base/files.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

GString *file_read(const char *path, size_t max_bytes, size_t growth, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rb");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0)
        return fail_null(error, ERROR_DATA, "cannot read %s: %s", path, g_strerror(errno));
    const size_t room = memory_available() / growth, limit = MIN(max_bytes, room);
    g_autoptr(GString) text = g_string_new(NULL);
    char chunk[1 << 16];
    while (MAX(text->len, (size_t)status.st_size) <= limit && !feof(file) && !ferror(file))
        g_string_append_len(text, chunk, (gssize)fread(chunk, 1, sizeof chunk, file));
    if (ferror(file))
        return fail_null(error, ERROR_DATA, "cannot read %s: %s", path, g_strerror(errno));
    if (MAX(text->len, (size_t)status.st_size) > limit)
        return fail_null(error, ERROR_DATA, "%s is larger than %s %zu MB", path,
                         limit < max_bytes ? "the free memory allows, which is" : "the limit of",
                         limit / 1000000);
    return g_steal_pointer(&text);
}

static bool fail_to_write(const char *path, int cause, GError **error)
{
    return fail(error, ERROR_OUTPUT, "cannot write %s: %s", path, g_strerror(cause));
}

Draft *draft_new(const char *target, size_t bytes, GError **error)
{
    struct stat status;
    const bool exists = stat(target, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return fail_null(error, ERROR_OUTPUT, "cannot write %s: it is not a regular file", target);
    g_autoptr(Draft) draft = g_new0(Draft, 1);
    draft->target = exists ? realpath(target, NULL) : g_canonicalize_filename(target, NULL);
    g_autofree char *path = g_strconcat(draft->target, ".part-XXXXXX", NULL);
    draft->descriptor = exists && access(target, W_OK) != 0
                            ? -1
                            : g_mkstemp_full(path, O_RDWR | O_CLOEXEC,
                                             exists ? (int)(status.st_mode & 0777) : 0666);
    draft->path = draft->descriptor < 0 ? NULL : g_steal_pointer(&path);
    const int cause = !draft->path ? errno
                      : bytes      ? posix_fallocate(draft->descriptor, 0, (off_t)bytes)
                                   : 0;
    if (cause == 0 && ftruncate(draft->descriptor, 0) == 0)
        return g_steal_pointer(&draft);
    fail_to_write(target, cause ? cause : errno, error);
    return NULL;
}

bool draft_commit(Draft *draft, GError **error)
{
    if (fsync(draft->descriptor) != 0 || rename(draft->path, draft->target) != 0)
        return fail_to_write(draft->target, errno, error);
    g_clear_pointer(&draft->path, g_free);
    return true;
}

void draft_free(Draft *draft)
{
    if (draft->path)
        unlink(draft->path);
    if (draft->descriptor >= 0)
        close(draft->descriptor);
    g_free(draft->path);
    g_free(draft->target);
    g_free(draft);
}

bool file_write(const char *path, const void *data, size_t size, GError **error)
{
    g_autoptr(Draft) draft = draft_new(path, 0, error);
    for (ssize_t done = 0; draft && size > 0;
         size -= (size_t)done, data = (const char *)data + done) {
        done = write(draft->descriptor, data, size);
        if (done < 0)
            return fail_to_write(path, errno, error);
    }
    return draft && draft_commit(draft, error);
}

bool file_is_same(const char *path, const char *other)
{
    struct stat first, second;
    return path && other && stat(path, &first) == 0 && stat(other, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool file_make_folder_for(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_mkdir_with_parents(folder, 0777) == 0 ||
           fail(error, ERROR_OUTPUT, "cannot make the folder %s: %s", folder, g_strerror(errno));
}
