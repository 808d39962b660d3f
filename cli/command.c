#include "cli/command.h"

#include "cli/complete.h"
#include "cli/help.h"
#include "cli/invocation.h"
#include "config.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* clang-format off */
#define EACH_COMMAND(X) \
    X(EXPLORE) \
    X(RUN) \
    X(SPARSE) \
    X(SWEEP) \
    X(MEASURES) \
    X(SPLIT) \
    X(EXPORT) \
    X(SCORE) \
    X(LEARN) \
    X(EMBED) \
    X(PERSONALIZE) \
    X(RENDER) \
    X(LISTEN) \
    X(COMPARE) \
    X(INFO) \
    X(FETCH)
/* clang-format on */

#define DECLARE(name) extern const Command COMMAND_##name;
EACH_COMMAND(DECLARE)
#define LIST(name) &COMMAND_##name,
static const Command *const COMMANDS[] = {EACH_COMMAND(LIST)};

enum { STATUS_FAILURE = 1, STATUS_USAGE = 2 };

const Option OPTION_DATA = {"data", "DIR", .help = "The folder of the HRTF database",
                            .initial = "$EARMAP_DATA, or else the download"};
const Option OPTION_SIMULATED = {"simulated",
                                 .help = "Use built-in simulated ears in place of a database",
                                 .excludes = {&OPTION_DATA}};
const Option OPTION_THREADS = {"threads",
                               "N",
                               .help = "Worker threads, from 1 to 64",
                               .initial = "one for each core",
                               .min = 1,
                               .max = POOL_MAX_THREADS,
                               .is_whole = true};
const Option OPTION_FORMAT = {"format", "NAME", "table, csv, json, markdown or latex",
                              .initial = "table; for embed and split, csv",
                              .words = WORD_LIST("table", "csv", "json", "markdown", "latex")};
const Option OPTION_NO_CACHE = {"no-cache", .help = "Compute again, and do not reuse a saved run"};
const Option OPTION_OUTPUT = {"output", "FILE", "The file to write", .letter = 'o'};
const Option OPTION_FORCE = {"force", .help = "Replace a file that earmap did not write"};
const Option OPTION_VERSION = {"version", .help = "Show the version"};
const Option OPTION_ASCII = {"ascii", .help = "Draw with ASCII characters only"};
const Option OPTION_URL = {"url", "BASE", .help = "Download from this address, not the usual one"};

const Command *command_at(size_t index)
{
    return index < G_N_ELEMENTS(COMMANDS) ? COMMANDS[index] : NULL;
}

GPtrArray *command_settings(const Command *command)
{
    GPtrArray *settings = settings_offered(command->settings);
    for (size_t i = 0; study_at(i); i++) {
        g_autoptr(GPtrArray) offered = settings_offered(study_at(i)->settings);
        EACH_SETTING (setting, offered) {
            if ((command->takes_any_study || command->study == study_at(i)) &&
                !g_ptr_array_find(settings, setting, NULL))
                g_ptr_array_add(settings, (void *)setting);
        }
    }
    return settings;
}

GArray *command_options(const Command *command)
{
    GArray *options = g_array_new(false, false, sizeof(Option));
    for (const Option *const *option = command->options; *option; option++)
        g_array_append_vals(options, *option, 1);
    g_autoptr(GPtrArray) settings = command_settings(command);
    EACH_SETTING (setting, settings) {
        const Option option = {setting->name, setting->kind->placeholder, .setting = setting};
        g_array_append_val(options, option);
    }
    return options;
}

const Command *command_for_word(const char *word)
{
    const char *name = word && *word != '-' ? word : "";
    for (size_t i = 0; command_at(i); i++) {
        if (strcmp(command_at(i)->name, name) == 0)
            return command_at(i);
    }
    return NULL;
}

static bool print_help_if_asked(const Command *command, char *const *arguments)
{
    for (char *const *word = arguments; *word && !g_str_equal(*word, "--"); word++) {
        const bool is_brief = g_str_equal(*word, "--help") || g_str_equal(*word, "-h");
        if (!is_brief && !g_str_equal(*word, "--help-all"))
            continue;
        if (is_brief && !*command->name)
            help_print_overview();
        else
            help_print_command(command);
        return true;
    }
    return false;
}

static bool flush_output(GError **error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail(error, ERROR_OUTPUT, "cannot write the output: %s", g_strerror(errno));
}

/* The first of `words` is not read. */
static bool run_command(const Command *command, const char *program, char **words, GError **error)
{
    if (print_help_if_asked(command, words))
        return flush_output(error);
    g_autoptr(Invocation) invocation = invocation_parse(command, program, words, error);
    if (!invocation)
        return false;
    if (option_text(invocation, &OPTION_VERSION)) {
        puts(PACKAGE_STRING);
        return flush_output(error);
    }
    return command->run(invocation, error) && flush_output(error) &&
           invocation_check_failures(invocation, error);
}

static bool run(char **arguments, GError **error)
{
    const char *first = arguments[0] ? arguments[1] : NULL;
    if (g_strcmp0(first, COMPLETE_OPTION) == 0) {
        complete(arguments + 2);
        return true;
    }
    const Command *command = command_for_word(first);
    if (command)
        return run_command(command, arguments[0], *command->name ? arguments + 1 : arguments,
                           error);
    /* earmap FILE is earmap learn FILE. */
    if (g_file_test(first, G_FILE_TEST_IS_REGULAR))
        return run_command(&COMMAND_LEARN, arguments[0], arguments, error);
    return fail(error, ERROR_USAGE,
                "there is no command or file '%s'; earmap --help lists the commands", first);
}

int command_main(char **arguments)
{
    g_autoptr(GError) error = NULL;
    if (run(arguments, &error))
        return 0;
    remark("%s", error->message);
    return error_is(error, ERROR_USAGE) ? STATUS_USAGE : STATUS_FAILURE;
}
