/* Predicting interaural time differences, in microseconds, at a database's directions. */
#pragma once

#include "complete/database.h"

/* Sets `itds_us` to the mean pattern of the `training` subjects, places in the database, scaled by
 * the size of the listener's head so far as that is known. */
void itd_from_measures(const Database *database, const GArray *training,
                       const Anthropometry *listener, float *itds_us);

/* Moves `itds_us` towards `measured_us`, which were measured at `directions`, as far as the
 * training subjects' covariance says. False, changing nothing, if the measurements hold no time
 * differences, as minimum-phase responses do not. */
bool itd_fit_to_measurements(const Database *database, const GArray *training,
                             const GArray *directions, const float *measured_us, float *itds_us);
