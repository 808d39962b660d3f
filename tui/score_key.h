/* The key that changes the score of a view's tables and curves. */
#pragma once

#include "scores/score.h"
#include "tui/view.h"

/* The one that was chosen in the current view; the leading one if its study does not
 * compute that. */
const Quantity *app_quantity(App *app);

/* Goes on to the next error. If the view's study lacks that, it computes that score too from now
 * on. */
void choose_score(App *app, void *state, int key);

#define SCORE_KEYS {'y', 'Y'}, "score", "Show the next score, or the one before", choose_score
