/* Any folder of SOFA files, a subject a file, with or without a table of measures. */
#pragma once

#include "hrtf/dataset.h"

/* The dataset has the directions that most files share. A file that cannot be opened, or lacks some
 * of them, is absent. Files with the same subject number are one person. */
Dataset *sofa_folder_open(const char *folder, GError **error);
