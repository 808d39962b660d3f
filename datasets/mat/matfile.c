#include "datasets/mat/matfile.h"

#include "base/files.h"
#include "base/library_lock.h"
#include "base/memory.h"

#include <errno.h>
#include <matio.h>
#include <sys/stat.h>

enum { HEADER_BYTES = 128, TAG_BYTES = 8, MAX_ELEMENTS = 1 << 24 };

#if MATIO_MAJOR_VERSION * 10000 + MATIO_MINOR_VERSION * 100 + MATIO_RELEASE_LEVEL >= 10527
typedef const char *LogMessage;
#else
typedef char *LogMessage;
#endif

G_DEFINE_AUTOPTR_CLEANUP_FUNC(mat_t, Mat_Close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(matvar_t, Mat_VarFree)

/* matio pads a truncated file with zeros and reports nothing, so we walk the level 5 format's tags
 * ourselves. The later format is HDF5, which notices. */
static bool check_whole(const char *path, GError **error)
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
        return fail(error, ERROR_DATA, "%s is not a MATLAB file; replace it", path);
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

static bool read_array(mat_t *file, const char *path, MatArray *array, GError **error)
{
    g_autoptr(matvar_t) variable = Mat_VarReadInfo(file, array->name);
    if (!variable)
        return fail(error, ERROR_DATA, "%s has no variable '%s'; is it the right file?", path,
                    array->name);
    if (variable->class_type < MAT_C_DOUBLE || variable->class_type > MAT_C_UINT64 ||
        variable->isComplex || variable->rank > 3)
        return fail(error, ERROR_DATA, "%s: '%s' is not an array of real numbers", path,
                    array->name);
    size_t count = 1;
    for (int i = 0; i < 3; i++) {
        array->dims[i] = i < variable->rank ? variable->dims[i] : 1;
        if (!g_size_checked_mul(&count, count, array->dims[i]) || count > MAX_ELEMENTS ||
            count == 0)
            return fail(error, ERROR_DATA, "%s: '%s' must hold from 1 to %d numbers", path,
                        array->name, MAX_ELEMENTS);
    }
    /* matio converts what is stored to the class that the variable claims. */
    variable->class_type = MAT_C_DOUBLE;
    array->values = array_new(double, count);
    return Mat_VarReadDataLinear(file, variable, array->values, 0, 1, (int)count) == 0 ||
           fail(error, ERROR_DATA, "%s: '%s' is damaged; fetch or copy the file again", path,
                array->name);
}

static bool read_arrays(const char *path, MatArray *arrays, size_t count, GError **error)
{
    g_autoptr(mat_t) file = Mat_Open(path, MAT_ACC_RDONLY);
    if (!file)
        return fail(error, ERROR_DATA, "%s is not a MATLAB file that can be read; replace it",
                    path);
    for (size_t i = 0; i < count; i++) {
        if (!read_array(file, path, &arrays[i], error))
            return false;
    }
    return true;
}

/* Failures come back as statuses, and a message would land in the middle of the screen. */
static void ignore_message(G_GNUC_UNUSED int level, G_GNUC_UNUSED LogMessage message)
{
}

bool matfile_read(const char *path, MatArray *arrays, size_t count, GError **error)
{
    if (!check_whole(path, error))
        return false;
    hdf5_lock();
    Mat_LogInitFunc("earmap", ignore_message);
    const bool is_read = read_arrays(path, arrays, count, error);
    hdf5_unlock();
    return is_read;
}

void matfile_clear(MatArray *arrays, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_clear_pointer(&arrays[i].values, g_free);
}
