#include "datasets/mat/matio_file.h"

#include "base/files.h"
#include "base/library_lock.h"

#include <errno.h>
#include <sys/stat.h>

enum { HEADER_BYTES = 128, TAG_BYTES = 8 };

#if MATIO_MAJOR_VERSION * 10000 + MATIO_MINOR_VERSION * 100 + MATIO_RELEASE_LEVEL >= 10527
typedef const char *LogMessage;
#else
typedef char *LogMessage;
#endif

/* matio pads a truncated file with zeros and reports nothing, so we walk the level 5 format's tags
 * ourselves. The later format is HDF5, which notices. */
bool matio_check_whole(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail(error, ERROR_DATA, "%s is not a regular file", path);
    g_autoptr(FILE) file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0)
        return fail(error, ERROR_DATA, "cannot read %s: %s", path, g_strerror(errno));
    uint16_t header[HEADER_BYTES / 2];
    const bool has_header = fread(header, sizeof header, 1, file) == 1;
    const uint16_t order = has_header ? header[63] : 0, native_order = 'M' << 8 | 'I';
    if (order != native_order && order != GUINT16_SWAP_LE_BE(native_order))
        return fail(error, ERROR_DATA,
                    "%s is not a MATLAB file; replace it (in Octave, save with -v7)", path);
    const bool is_swapped = order != native_order;
    if ((is_swapped ? GUINT16_SWAP_LE_BE(header[62]) : header[62]) != MAT_FT_MAT5)
        return true;
    off_t end = HEADER_BYTES;
    for (uint32_t tag[2]; end < status.st_size;
         end += TAG_BYTES + (is_swapped ? GUINT32_SWAP_LE_BE(tag[1]) : tag[1])) {
        if (fseeko(file, end, SEEK_SET) != 0 || fread(tag, sizeof tag, 1, file) != 1 || tag[0] == 0)
            break;
    }
    return end == status.st_size ||
           fail(error, ERROR_DATA, "%s is truncated or damaged; fetch or copy it again", path);
}

/* Failures come back as statuses, and a message would land in the middle of the screen. */
static void ignore_message(G_GNUC_UNUSED int level, G_GNUC_UNUSED LogMessage message)
{
}

static void enter_library(void)
{
    hdf5_lock();
    Mat_LogInitFunc("earmap", ignore_message);
}

MatioFile *matio_open(const char *path, GError **error)
{
    if (!matio_check_whole(path, error))
        return NULL;
    enter_library();
    mat_t *file = Mat_Open(path, MAT_ACC_RDONLY);
    if (file)
        return file;
    hdf5_unlock();
    return fail_null(error, ERROR_DATA, "%s is not a MATLAB file that can be read; replace it",
                     path);
}

MatioFile *matio_create(const char *path, enum mat_ft version)
{
    enter_library();
    mat_t *file = Mat_CreateVer(path, NULL, version);
    if (!file)
        hdf5_unlock();
    return file;
}

void matio_close(MatioFile *file)
{
    Mat_Close(file);
    hdf5_unlock();
}
