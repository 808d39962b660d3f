/* What other views ask of the Runs view. Each brings it up. */
#pragma once

#include "tui/view.h"

/* Sweeps an array of Settings, or fails if one of them cannot run. */
bool runs_start_sweep(App *app, const Study *study, GArray *cells, GError **error);
