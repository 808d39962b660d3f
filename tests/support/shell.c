#include "tests/support/shell.h"

#include <stdlib.h>
#include <sys/wait.h>

#define FORMATTED(text, format)                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autofree char *(text) = g_strdup_vprintf(format, arguments);                                 \
    va_end(arguments)

void outcome_clear(Outcome *outcome)
{
    g_free(outcome->output);
    g_free(outcome->errors);
}

Outcome shell(const char *format, ...)
{
    FORMATTED(command, format);
    g_autofree char *script = g_strconcat("PATH=${EARMAP_PROGRAM%/*}:$PATH\n", command, NULL);
    const char *words[] = {"/bin/sh", "-c", script, NULL};
    Outcome outcome = {0};
    check_that(g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_DEFAULT, NULL, NULL,
                            &outcome.output, &outcome.errors, &outcome.status, NULL));
    outcome.status =
        WIFEXITED(outcome.status) ? WEXITSTATUS(outcome.status) : 128 + WTERMSIG(outcome.status);
    return outcome;
}

char *shell_output(const char *format, ...)
{
    FORMATTED(command, format);
    g_auto(Outcome) outcome = shell("%s", command);
    check(outcome.status == 0, "%s\nended with %d:\n%s%s", command, outcome.status, outcome.output,
          outcome.errors);
    return g_steal_pointer(&outcome.output);
}

void check_refused(int status, const char *part, const char *format, ...)
{
    FORMATTED(command, format);
    g_auto(Outcome) outcome = shell("%s", command);
    check(outcome.status == status && strstr(outcome.errors, part),
          "%s\nshould end with %d and say '%s', but ended with %d:\n%s", command, status, part,
          outcome.status, outcome.errors);
}

json_t *parse_json(char *text)
{
    json_t *json = json_loads(text, 0, NULL);
    check(json, "not JSON:\n%s", text);
    g_free(text);
    return json;
}

json_t *json_at(json_t *json, const char *format, ...)
{
    FORMATTED(path, format);
    g_auto(GStrv) steps = g_strsplit(path, "/", 0);
    for (char **step = steps; *step; step++) {
        json = json_is_array(json) ? json_array_get(json, strtoul(*step, NULL, 10))
                                   : json_object_get(json, *step);
        check(json, "the JSON has no %s", path);
    }
    return json;
}

double number_of(const json_t *json)
{
    check_that(json_is_number(json));
    return json_number_value(json);
}

void link_cipic(const char *folder, const char *pattern)
{
    g_autofree char *cipic = real_data("cipic");
    shell_do("rm -rf %s && mkdir -p %s/standard_hrir_database && cd %s && ln -s '%s/anthropometry' "
             ". && for subject in '%s'/*/subject_*; do "
             "case ${subject##*_} in %s) ln -s \"$subject\" standard_hrir_database;; esac; done",
             folder, folder, folder, cipic, cipic, pattern);
}
