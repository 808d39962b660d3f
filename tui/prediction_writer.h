/* Writing a study's held-out predictions as SOFA files, in the background. */
#pragma once

#include "tui/view.h"

/* The action, for the current view's study. */
void ask_to_write_predictions(App *app, void *state, int key);

#define PREDICTIONS_KEYS                                                                           \
    {'w'}, NULL, "Write the held-out predictions as SOFA files", ask_to_write_predictions
