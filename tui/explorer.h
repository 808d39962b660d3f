/* The explorer's event loop. */
#pragma once

#include "hrtf/dataset.h"
#include "settings/settings.h"
#include "tui/terminal.h"

typedef struct ExplorerOptions {
    Settings settings;
    bool chooses_conditions, chooses_folds, chooses_scores; /* since the user did not */
    size_t threads;
    bool uses_store;
    const char *mirror;     /* of CIPIC */
    const char *first_view; /* by name; NULL for the first */
    const char *database;   /* optional: to open when a view needs data, if none was given */
    TerminalOptions terminal;
} ExplorerOptions;

/* Runs until the user quits. It takes the dataset; with none, it offers one to a view that needs
 * it. */
bool explorer_run(Dataset *dataset, const ExplorerOptions *options, GError **error);
