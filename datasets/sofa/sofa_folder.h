/* Any folder of SOFA files, a subject a file, with or without an anthropometry table. */
#pragma once

#include "hrtf/dataset.h"

/* The dataset has the directions that most files share. A file that cannot be opened, lacks some
 * of them or was written by earmap is absent. */
Dataset *sofa_folder_open(const char *folder, GError **error);

/* A new array of the paths of the SOFA files in it that would be read. */
GPtrArray *sofa_folder_files(const char *folder);
