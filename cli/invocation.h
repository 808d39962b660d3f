/* A parsed command line. */
#pragma once

#include "cli/command.h"
#include "cli/output.h"

struct Invocation {
    const Command *command;
    char *program;       /* how to call it again, from any folder */
    GHashTable *given;   /* the text of each option, by name */
    GHashTable *repeats; /* likewise, an array of every text that it was given, ending with NULL */
    char **operands;     /* ends with NULL */
    Format format;
    size_t threads;  /* 0 for one a core */
    GString *failed; /* the external methods that have failed, which sets the exit status */
};

Invocation *invocation_parse(const Command *command, char **arguments, GError **error);
void invocation_free(Invocation *invocation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Invocation, invocation_free)

/* What was given for an option or setting: NULL if nothing, and "on" for a switch. */
const char *invocation_text(const Invocation *invocation, const char *name);

/* Each text that it was given, in order and ending with NULL; NULL if there is none. */
char **invocation_texts(const Invocation *invocation, const char *name);

/* Fails if both were given. */
bool invocation_keep_apart(const Invocation *invocation, const Option *one, const Option *other,
                           GError **error);

/* Overwrites *value only if the option was given. */
bool invocation_number(const Invocation *invocation, const char *name, double min, double max,
                       double *value, GError **error);

/* The same for a whole number from 1. */
bool invocation_count(const Invocation *invocation, const char *name, size_t max, size_t *count,
                      GError **error);

/* The same with the index of one of `words`, which ends with NULL. */
bool invocation_word(const Invocation *invocation, const char *name, const char *const *words,
                     size_t *index, GError **error);

/* Fails if the file that this option names is one that any other option or operand does. */
bool invocation_spares_inputs(const Invocation *invocation, const Option *output, GError **error);

/* The path given with -o, checked likewise. */
const char *invocation_output(const Invocation *invocation, GError **error);

/* Overwrites the settings that were given. Those that were not are taken over from any finished
 * predictions that record them. */
bool invocation_settings(const Invocation *invocation, Settings *settings, GError **error);

/* The second of those steps. *study is set if the predictions say which they belong to. */
bool invocation_adopt(const Invocation *invocation, Settings *settings, const Study **study,
                      GError **error);

/* Once a command has done all that it can: fails if an external method did. */
bool invocation_check_failures(const Invocation *invocation, GError **error);

/* The folder that the options lead to, or NULL for the simulated cohort. */
char *invocation_folder(const Invocation *invocation);

/* Opens that. The simulated cohort grows to as many subjects as the settings ask for. */
Dataset *invocation_dataset(const Invocation *invocation, Settings settings, GError **error);
