/* The databases that can be downloaded, and where they are kept. */
#pragma once

#include "datasets/download/fetch.h"

typedef struct Download {
    const char *word;   /* that names it on a command line */
    const char *name;   /* of its dataset */
    const char *mirror; /* fixed at one commit */
    const char *credit; /* with the licence */
    Manifest manifest;  /* the anthropometry table is last */
} Download;

extern const Download DOWNLOAD_CIPIC, DOWNLOAD_HUTUBS, DOWNLOAD_SONICOM;

/* NULL past the last. */
const Download *download_at(size_t index);

/* In any case; NULL if there is none. */
const Download *download_named(const char *word);

/* Where it goes unless another folder is named. */
char *download_folder(const Download *download);

/* Whether that folder has every file. Their checksums were verified when they came. */
bool download_is_whole(const Download *download);

/* Like fetch_files, but refuses a folder that holds other SOFA files or another database. `mirror`
 * is NULL for its own. */
bool download_fetch(const Download *download, const char *mirror, const char *folder,
                    const Work *work, size_t *downloaded, GError **error);

/* A SOFA file in `folder` that would be taken for a subject and is not one of the download's; NULL
 * if there is none. */
char *download_find_stranger(const Download *download, const char *folder);
