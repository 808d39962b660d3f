#include "datasets/audio/audio_write.h"

#include "base/files.h"
#include "config.h"

#define MARK PACKAGE_NAME " "

struct AudioWriter {
    Draft *draft;
    SNDFILE *file;
};

static bool check_status(const AudioWriter *writer, int status, GError **error)
{
    return status == SF_ERR_NO_ERROR || fail(error, ERROR_OUTPUT, "cannot write %s: %s",
                                             writer->draft->target, sf_error_number(status));
}

AudioWriter *audio_writer_new(const char *path, SF_INFO info, size_t bytes, GError **error)
{
    g_autoptr(AudioWriter) writer = g_new0(AudioWriter, 1);
    writer->draft = draft_new(path, bytes, error);
    if (!writer->draft)
        return NULL;
    writer->file = sf_open_fd(writer->draft->descriptor, SFM_WRITE, &info, SF_FALSE);
    if (!writer->file)
        return fail_null(error, ERROR_OUTPUT, "cannot write %s: %s", path, sf_strerror(NULL));
    const int status = sf_set_string(writer->file, SF_STR_SOFTWARE, MARK PACKAGE_VERSION);
    return check_status(writer, status, error) ? g_steal_pointer(&writer) : NULL;
}

bool audio_writer_add(const AudioWriter *writer, const float *frames, size_t count, GError **error)
{
    return sf_writef_float(writer->file, frames, (sf_count_t)count) == (sf_count_t)count ||
           fail(error, ERROR_OUTPUT, "cannot write %s: %s", writer->draft->target,
                sf_strerror(writer->file));
}

bool audio_writer_commit(AudioWriter *writer, GError **error)
{
    const int status = sf_close(g_steal_pointer(&writer->file));
    return check_status(writer, status, error) && draft_commit(writer->draft, error);
}

void audio_writer_free(AudioWriter *writer)
{
    g_clear_pointer(&writer->file, sf_close);
    g_clear_pointer(&writer->draft, draft_free);
    g_free(writer);
}

bool audio_is_ours(const char *path)
{
    SNDFILE *file = sf_open(path, SFM_READ, &(SF_INFO){0});
    if (!file)
        return false;
    const char *software = sf_get_string(file, SF_STR_SOFTWARE);
    const bool is_ours = software && g_str_has_prefix(software, MARK);
    sf_close(file);
    return is_ours;
}
