/* An anthropometry table in a MATLAB file with CIPIC's variables: id, X, D and theta. */
#pragma once

#include "datasets/csv/anthropometry_table.h"

/* An array of MeasuredSubject by rising id. */
GArray *anthro_mat_read(const char *path, GError **error);
