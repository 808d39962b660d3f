#include "datasets/sofa/sofa_read.h"

#include "base/library_lock.h"
#include "base/memory.h"
#include "datasets/sofa/sofa_chunks.h"
#include "datasets/sofa/sofa_data.h"
#include "datasets/sofa/sofa_geometry.h"
#include "datasets/sofa/sofa_mend.h"
#include "datasets/sofa/sofa_prune.h"

#include <errno.h>
#include <netcdf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* What is taken from a file while the lock is held. */
typedef struct Contents {
    SofaData data;
    Responses *responses;
    SofaChunks *chunks; /* the samples, if they are still to be inflated */
    double *distances_m;
    bool is_ours, lists_right_first, is_conjugate;
} Contents;

static void contents_clear(Contents *contents)
{
    g_clear_pointer(&contents->responses, responses_free);
    g_clear_pointer(&contents->chunks, sofa_chunks_free);
    g_free(contents->distances_m);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contents, contents_clear)

static bool read_open_file(SofaFile *file, const char *absolute, bool wants_samples,
                           Contents *contents)
{
    g_autofree char *writer = sofa_file_attribute(file, NULL, "APIName");
    contents->is_ours = strcmp(writer, PACKAGE_NAME) == 0;
    const SofaData *data = &contents->data;
    if (!sofa_data_find(file, &contents->data))
        return false;
    const size_t length = wants_samples ? data->length : 0;
    /* Ours, and at most the file's doubles both packed and unpacked. */
    const size_t bytes = data->count * EAR_COUNT * length * (sizeof(float) + 2 * sizeof(double));
    if (wants_samples && !memory_require(bytes, file->path, "use a smaller file", file->error))
        return false;
    contents->responses =
        responses_new(g_new(Direction, data->count), data->count, length, data->rate_hz);
    contents->distances_m = g_new(double, data->count);
    if (!sofa_geometry_read(file, contents->responses->directions, contents->distances_m))
        return false;
    if (!wants_samples)
        return true;
    contents->lists_right_first = sofa_geometry_lists_right_first(file);
    g_autofree char *application = sofa_file_attribute(file, NULL, "ApplicationName");
    contents->is_conjugate = data->is_spectra && strstr(application, "mesh2hrtf");
    if (!sofa_data_read_delays(file, contents->responses))
        return false;
    if (!data->is_spectra)
        contents->chunks = sofa_chunks_read(absolute, data->variable.name, data->count, length);
    return contents->chunks || sofa_data_read_samples(file, data, contents->responses);
}

static bool read_contents(const char *path, bool wants_samples, Contents *contents, GError **error)
{
    /* netCDF would take some names for web addresses, but never an absolute one. */
    g_autofree char *absolute = realpath(path, NULL);
    struct stat status = {0};
    if (!absolute || stat(absolute, &status) != 0)
        return fail(error, ERROR_DATA, "cannot read %s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size > (off_t)SOFA_MAX_MEGABYTES * 1000000)
        return fail(error, ERROR_DATA, "%s is not a regular file of at most %d MB", path,
                    SOFA_MAX_MEGABYTES);
    SofaFile file = {.path = path, .error = error};
    hdf5_lock();
    bool is_read = sofa_file_check(&file, nc_open(absolute, NC_NOWRITE, &file.id), "the file");
    if (is_read) {
        is_read = read_open_file(&file, absolute, wants_samples, contents);
        nc_close(file.id);
    }
    hdf5_unlock();
    return is_read;
}

Responses *sofa_read(const char *path, GError **error)
{
    g_auto(Contents) contents = {0};
    if (!read_contents(path, true, &contents, error))
        return NULL;
    if (contents.chunks && !sofa_chunks_inflate(contents.chunks, contents.responses->samples))
        return fail_null(
            error, ERROR_DATA,
            "%s: cannot read Data.IR, which is damaged; copy or download the file again", path);
    if (!sofa_mend_fills(contents.responses, contents.data.fill, path, error))
        return NULL;
    sofa_keep_farthest(&contents.responses, contents.distances_m);
    sofa_drop_silent(&contents.responses);
    sofa_drop_repeats(&contents.responses);
    if (contents.is_conjugate)
        sofa_mend_conjugation(contents.responses);
    sofa_mend_wrapping(contents.responses);
    sofa_mend_sides(contents.responses, contents.lists_right_first);
    sofa_check_cues(contents.responses);
    return g_steal_pointer(&contents.responses);
}

SofaHeader sofa_read_header(const char *path)
{
    g_auto(Contents) contents = {0};
    GError *fault = NULL;
    if (!read_contents(path, false, &contents, &fault))
        return (SofaHeader){.is_ours = contents.is_ours, .fault = fault};
    sofa_keep_farthest(&contents.responses, contents.distances_m);
    sofa_drop_repeats(&contents.responses);
    return (SofaHeader){.responses = g_steal_pointer(&contents.responses),
                        .length = contents.data.length,
                        .is_ours = contents.is_ours};
}
