/* Finding the data. */
#pragma once

#include "hrtf/dataset.h"

/* The folder that the user named, by `option` or else by EARMAP_DATA; NULL if none. */
const char *locate_named_folder(const char *option);

/* Where earmap fetch puts CIPIC unless a folder is named. */
char *locate_download_folder(void);

/* The named folder, or else the download if it is whole; NULL if there is neither. */
char *locate_folder(const char *option);

/* Opens a folder of any kind that is known. */
Dataset *locate_open(const char *folder, GError **error);

/* The same, or one file of responses as a dataset of one subject. */
Dataset *locate_open_any(const char *path, GError **error);

/* One listener's responses, checked: a SOFA file, or one of CIPIC's .mat files. */
Responses *locate_read_file(const char *path, GError **error);
