/* An ear's spectra as the sum of average, lateral and intraconic parts (Romigh and
 * Simpson 2014). */
#pragma once

#include "base/matrix.h"
#include "hrtf/grid.h"

/* Sets `average_db`, a padded row, to the mean of the rows. */
void average_part(Matrix spectra_db, float *average_db);

/* Sets the intraconic part of whole ears, [ear and direction][bin]: each spectrum less the median
 * over its azimuth. The two matrices may be the same. */
void intraconic_part(const Grid *grid, Matrix spectra_db, Matrix intraconic_db);
