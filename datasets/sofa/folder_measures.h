/* The anthropometry table that lies among a database's SOFA files. */
#pragma once

#include "hrtf/dataset.h"

/* Reads the one of `candidates`, paths of .csv and .mat files, that is such a table. Gives each
 * subject its measures, by `numbers` or by name, or the reason why study 1 cannot use it. */
bool folder_measures_attach(Dataset *dataset, const GPtrArray *candidates, const int *numbers,
                            GError **error);
