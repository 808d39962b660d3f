/* The anthropometry table that lies among a database's SOFA files. */
#pragma once

#include "hrtf/dataset.h"

/* Reads the one of `candidates`, paths of .csv and .mat files, that is such a table. Gives each
 * subject its row and measurements, or the reason why it has none. `paths` are the subjects', from
 * the folder and with no ending. Subjects with the same row become one person. */
bool folder_anthropometry_attach(Dataset *dataset, const GPtrArray *candidates,
                                 const GPtrArray *paths, GError **error);
