/* The commands, as a table. */
#pragma once

#include "study/setting.h"

/* An option that is not a setting. */
typedef struct Option {
    const char *name;
    const char *placeholder; /* NULL if it takes no value */
    const char *help;
    char letter;
} Option;

extern const Option OPTION_DATA, OPTION_SIMULATED, OPTION_THREADS, OPTION_FORMAT, OPTION_NO_CACHE,
    OPTION_OUTPUT, OPTION_VERSION;

typedef struct Invocation Invocation;

enum { COMMAND_MAX_OPTIONS = 16 };

typedef struct Command {
    const char *name; /* empty for the explorer */
    const char *summary;
    const char *operands;
    size_t min_operands, max_operands;
    unsigned purposes; /* of the settings that it takes */
    const Option *options[COMMAND_MAX_OPTIONS];
    bool (*run)(const Invocation *invocation, GError **error);
} Command;

/* NULL past the last. */
const Command *command_at(size_t index);

/* Runs a whole command line, and returns the exit status. */
int command_main(char **arguments);
