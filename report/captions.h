/* The words that say what a table or a plot is of. Every result is a new text. */
#pragma once

#include "experiment/result.h"

/* How subjects were split: "5 folds", "fold 2 of 5", "leaving one out", or what was trained on. */
char *split_caption(const Study *study, Settings settings);

/* The same with study 2's layout, and any natural contrast. */
char *design_caption(const Result *result);

/* Such as "35 subjects, both ears, 5 folds". */
char *result_caption(const Result *result, const char *ears);

/* Such as "Intra-ISO, fold 1", for the settings of one case. */
char *fold_caption(Settings settings);

/* A direction of a grid in its interaural angles, with the left positive as in azimuths. */
char *grid_caption(const Grid *grid, size_t direction);
double grid_leftward_deg(const Grid *grid, size_t direction);

/* The same for one of its azimuths, or one of its elevations. */
double grid_axis_deg(const Grid *grid, bool is_azimuth, size_t index);

/* For axes and scales that show those angles. */
#define AZIMUTH_LABEL "Interaural azimuth (°, + left)"
#define ELEVATION_LABEL "Interaural elevation (°)"
