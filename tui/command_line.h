/* The line after a colon, which takes a setting by its command-line name or an action by its word.
 */
#pragma once

#include "tui/view.h"

/* The action. */
void command_line_open(App *app, void *state, int key);
