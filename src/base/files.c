#include "base/files.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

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

bool file_write(const char *path, const void *data, size_t size, GError **error)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return fail(error, ERROR_OUTPUT, "cannot write %s: it is not a regular file", path);
    g_autofree char *target = realpath(path, NULL);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(target ? target : path, data, (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    exists ? (int)(status.st_mode & 0777) : 0666, &cause) ||
           fail(error, ERROR_OUTPUT, "cannot write %s: %s", path, cause->message);
}

bool file_make_folder_for(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_mkdir_with_parents(folder, 0777) == 0 ||
           fail(error, ERROR_OUTPUT, "cannot make the folder %s: %s", folder, g_strerror(errno));
}
