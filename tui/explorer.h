/* The explorer's event loop. */
#pragma once

#include "engine/settings.h"
#include "hrtf/dataset.h"
#include "tui/terminal.h"

typedef struct ExplorerOptions {
    Settings settings;
    size_t threads;
    bool uses_store;
    const char *mirror; /* of CIPIC */
    TerminalOptions terminal;
} ExplorerOptions;

/* Runs until the user quits. With no dataset, it first offers one. */
bool explorer_run(const Dataset *dataset, const ExplorerOptions *options, GError **error);
