/* Asking for a file to write. */
#pragma once

#include "tui/widgets/prompt.h"

/* A file that exists is replaced only after its name has been entered twice. */
void ask_where_to_write(App *app, const char *question, const char *advice, const char *suggestion,
                        FileWriter *writer);

/* The action that exports the current view's table or plots. */
void ask_for_export(App *app, void *state, int key);
