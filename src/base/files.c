#include "base/files.h"

#include "base/memory.h"
#include "base/stream.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

enum { READ_BYTES = 1 << 16 };

GString *file_read(const char *path, size_t max_bytes, size_t growth, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rb");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0)
        return fail_null(error, ERROR_DATA, "cannot read %s: %s", path, g_strerror(errno));
    const size_t room = memory_available() / growth, limit = MIN(max_bytes, room);
    const size_t stated = (size_t)status.st_size;
    g_autoptr(GString) text = g_string_sized_new(stated <= limit ? stated + READ_BYTES : 0);
    memory_prefer_huge_pages(text->str, text->allocated_len);
    /* A pipe states no size, and a file may grow. */
    while (MAX(text->len, stated) <= limit && !feof(file) && !ferror(file)) {
        const size_t start = text->len;
        g_string_set_size(text, MAX(start + READ_BYTES, stated));
        g_string_truncate(text, start + fread(text->str + start, 1, text->len - start, file));
    }
    if (ferror(file))
        return fail_null(error, ERROR_DATA, "cannot read %s: %s", path, g_strerror(errno));
    if (MAX(text->len, stated) > limit)
        return fail_null(error, ERROR_DATA, "%s is larger than %s %zu MB", path,
                         limit < max_bytes ? "the free memory allows, which is" : "the limit of",
                         limit / 1000000);
    return g_steal_pointer(&text);
}

bool file_write(const char *path, const void *data, size_t size, GError **error)
{
    if (stream_is_named(path))
        return stream_append(path, data, size, error);
    g_autoptr(Draft) draft = draft_new(path, 0, error);
    if (!draft)
        return false;
    if (!descriptor_write(draft->descriptor, data, size))
        return fail_to_write(path, errno, error);
    return draft_commit(draft, error);
}

bool file_check_writable(const char *path, GError **error)
{
    return stream_is_named(path) ? stream_check(path, error) : draft_check(path, error);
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

bool file_is_among(const char *path, const GPtrArray *paths)
{
    for (size_t i = 0; i < paths->len; i++) {
        if (file_is_same(path, paths->pdata[i]))
            return true;
    }
    return false;
}

int64_t file_changed_ns(const struct stat *status)
{
#ifdef __APPLE__
    const struct timespec changed = status->st_mtimespec;
#else
    const struct timespec changed = status->st_mtim;
#endif
    return changed.tv_sec * INT64_C(1000000000) + changed.tv_nsec;
}
