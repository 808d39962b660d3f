#include "base/files.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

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
