/* Finding the data. Wherever a database is named, the words cipic, hutubs and sonicom mean the
 * download if no such folder exists. */
#pragma once

#include "datasets/download/catalogue.h"
#include "hrtf/dataset.h"

/* The database that the user named, by `option` or else by EARMAP_DATA; NULL if none. */
const char *locate_named_folder(const char *option);

/* The download that `name` means; NULL if it means a folder. */
const Download *locate_meant_download(const char *name);

/* The downloads that are whole, each a const Download whose `word` or download_folder opens it. */
GPtrArray *locate_downloads(void);

/* What to give locate_open: the named database, or else the first download that is there; NULL if
 * there is neither. */
char *locate_folder(const char *option);

/* Opens a folder of any kind that is known, and refuses one that holds two kinds. A download that
 * is not whole is refused with the command that fetches it. */
Dataset *locate_open(const char *folder, GError **error);

/* The same, or one file of responses as a dataset of one subject. */
Dataset *locate_open_any(const char *path, GError **error);

/* One listener's responses, checked: a SOFA file, or one of CIPIC's .mat files. */
Responses *locate_read_file(const char *path, GError **error);
