/* Asking what to sweep. */
#pragma once

#include "tui/view.h"

/* The action. The other settings are those of the study that has the swept ones: the current
 * view's, if both do. */
void ask_for_sweep(App *app, void *state, int key);

#define SWEEP_KEYS {'s'}, "sweep", "Sweep one setting, or two for a heat map", ask_for_sweep
