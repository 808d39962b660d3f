/* The commands, as a table. */
#pragma once

#include "experiment/study.h"

/* Its value, and whether it suits the other options, are checked before the command runs. */
typedef struct Option {
    const char *name;
    const char *placeholder; /* NULL if it takes no value */
    const char *help;
    const char *initial; /* optional: its default, for the help */
    char letter;

    const char *const *words; /* optional: its values, ending with NULL */
    bool takes_other_words;   /* so that those are only what the shell offers */
    const Setting *values_of; /* optional: the shell offers this setting's values */
    double min, max;          /* if they differ, its value is a number in this range */
    bool is_whole;

    const struct Option *needs;       /* optional: one that must be given with it */
    const struct Option *excludes[4]; /* those that must not be, ending with NULL */

    const Setting *setting; /* the one that it stands for; only command_options sets this */
} Option;

#define WORD_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

extern const Option OPTION_DATA, OPTION_SIMULATED, OPTION_THREADS, OPTION_FORMAT, OPTION_NO_CACHE,
    OPTION_OUTPUT, OPTION_FORCE, OPTION_VERSION, OPTION_ASCII, OPTION_URL;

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

/* A new array of Option: its own, and then one for each of those settings. */
GArray *command_options(const Command *command);

/* Runs a whole command line, and returns the exit status. */
int command_main(char **arguments);
