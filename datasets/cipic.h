/* The CIPIC HRTF database (Algazi, Duda, Thompson and Avendano 2001) in its original layout. */
#pragma once

#include "hrtf/dataset.h"

#define CIPIC_RESPONSES "standard_hrir_database"
#define CIPIC_ANTHROPOMETRY "anthropometry/anthro.mat"

/* A subject with no folder is absent. One whose folder is there must have a sound file, which is
 * checked when it is read. */
Dataset *cipic_open(const char *folder, GError **error);

/* One hrir_final.mat. */
Responses *cipic_read_responses(const char *path, GError **error);
