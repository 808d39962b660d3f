/* A parsed command line. */
#pragma once

#include "cli/command.h"
#include "cli/output.h"

struct Invocation {
    const Command *command;
    char *program;     /* how to call it again, from any folder */
    GHashTable *given; /* by name, an array of the texts of each option, ending with NULL */
    char **operands;   /* ends with NULL */
    Format format;
    size_t threads;    /* 0 for one a core */
    GPtrArray *failed; /* the names of external methods that failed, which sets the exit status */
};

/* The first of `words` is not read. */
Invocation *invocation_parse(const Command *command, const char *program, char **words,
                             GError **error);
void invocation_free(Invocation *invocation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Invocation, invocation_free)

/* Each text that was given for an option or setting, in order and ending with NULL; NULL if there
 * is none. */
char **invocation_texts(const Invocation *invocation, const char *name);

/* The last text that was given: NULL if none was, and "on" for a switch. */
const char *option_text(const Invocation *invocation, const Option *option);
const char *setting_given(const Invocation *invocation, const Setting *setting);

/* Its number, or the index of its word; `otherwise` if it was not given. */
double option_number(const Invocation *invocation, const Option *option, double otherwise);
size_t option_choice(const Invocation *invocation, const Option *option, size_t otherwise);

/* What parsing checks of each of the command's options. */
bool option_check(const Invocation *invocation, const Option *option, GError **error);

/* A setting that was given, and that the study lacks; NULL if there is none. */
const Setting *invocation_stray_setting(const Invocation *invocation, const Study *study);

/* The first study that has all the settings given. */
const Study *invocation_study(const Invocation *invocation, GError **error);

/* Fails if the file that this option names is one that any other option or operand does. */
bool invocation_spares_inputs(const Invocation *invocation, const Option *output, GError **error);

/* The path given with -o, checked likewise. */
const char *invocation_output(const Invocation *invocation, GError **error);

/* Overwrites the settings that were given. Those that were not are taken over from any finished
 * predictions that record them. */
bool invocation_settings(const Invocation *invocation, Settings *settings, GError **error);

/* The second of those steps. *study is set if the predictions say which they belong to. */
bool invocation_follow_files(const Invocation *invocation, Settings *settings, const Study **study,
                             GError **error);

/* Once a command has done all that it can: fails if an external method did. */
bool invocation_check_failures(const Invocation *invocation, GError **error);

/* The folder that the options lead to, or NULL for the simulated cohort. */
char *invocation_folder(const Invocation *invocation);

/* Opens that. The simulated cohort grows to as many subjects as the settings ask for. */
Dataset *invocation_dataset(const Invocation *invocation, Settings settings, GError **error);
