/* Downloading a list of files whose checksums are known. */
#pragma once

#include "base/work.h"

typedef struct ManifestFile {
    const char *path, *sha256;
} ManifestFile;

typedef struct Manifest {
    const ManifestFile *files;
    size_t count;
    size_t max_file_bytes;     /* a longer answer is cut off and refused */
    const char *remote_folder; /* where a mirror has the files; NULL for its top */
    long stall_seconds; /* after which a silent connection is given up; 0 for the usual wait */
} Manifest;

/* Gets, in order, each file that `folder` does not already hold with the right checksum, and counts
 * them in *downloaded. A file appears under its name only when it is whole and verified. A busy
 * server or a dropped or stalled connection is tried again a few times, after the wait that the
 * server asks for. */
bool fetch_files(const Manifest *manifest, const char *base_url, const char *folder,
                 const Work *work, size_t *downloaded, GError **error);
