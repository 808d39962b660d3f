/* Writing audio files, each marked as earmap's. */
#pragma once

#include "base/error.h"

#include <sndfile.h>

typedef struct AudioWriter AudioWriter;

/* `info` has the rate, the channels and the format. Fails now if the disk has no room
 * for `bytes`. */
AudioWriter *audio_writer_new(const char *path, SF_INFO info, size_t bytes, GError **error);
bool audio_writer_add(const AudioWriter *writer, const float *frames, size_t count, GError **error);

/* Gives the file its name. Without this, freeing the writer leaves the path as it was. */
bool audio_writer_commit(AudioWriter *writer, GError **error);
void audio_writer_free(AudioWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AudioWriter, audio_writer_free)

/* Whether a file has the mark. */
bool audio_is_ours(const char *path);
