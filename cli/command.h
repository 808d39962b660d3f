/* The commands, as a table. */
#pragma once

#include "experiment/study.h"

/* An option that is not a setting. */
typedef struct Option {
    const char *name;
    const char *placeholder; /* NULL if it takes no value */
    const char *help;
    const char *initial; /* optional: its default, for the help */
    char letter;
    const char *const *words; /* optional: values that the shell completes, ending with NULL */
    const Setting *values_of; /* or a setting that has the same values */
} Option;

#define WORD_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

extern const Option OPTION_DATA, OPTION_SIMULATED, OPTION_THREADS, OPTION_FORMAT, OPTION_NO_CACHE,
    OPTION_OUTPUT, OPTION_FORCE, OPTION_VERSION;

/* For the help of a command in which a setting has another default than its own. */
typedef struct OwnDefault {
    const Setting *setting;
    const char *text;
} OwnDefault;

#define OWN_DEFAULTS(...) ((const OwnDefault[]){__VA_ARGS__, {NULL, NULL}})

typedef struct Invocation Invocation;

enum { COMMAND_MAX_OPTIONS = 24 };

typedef struct Command {
    const char *name; /* empty for the explorer */
    const char *summary;
    const char *operands;
    size_t min_operands, max_operands;
    const Study *study;             /* optional: it takes this study's settings, */
    bool takes_any_study;           /* or those of all, */
    SettingList settings;           /* and these */
    const OwnDefault *own_defaults; /* optional */
    const Option *options[COMMAND_MAX_OPTIONS];
    bool (*run)(const Invocation *invocation, GError **error);
} Command;

/* NULL past the last. */
const Command *command_at(size_t index);

/* The one that a first argument names: the explorer for NULL or an option, and NULL if none. */
const Command *command_for_word(const char *word);

/* A new array of the settings that it takes. */
GPtrArray *command_settings(const Command *command);

/* Runs a whole command line, and returns the exit status. */
int command_main(char **arguments);
