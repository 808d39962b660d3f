/* Running the real program, and others, through the shell. */
#pragma once

#include "base/json.h"
#include "tests/support/test.h"

typedef struct Outcome {
    int status; /* 128 and up for a signal */
    char *output, *errors;
} Outcome;

void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* The program under test is on the path as earmap. */
Outcome shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The output of a command that must succeed. */
char *shell_output(const char *format, ...) G_GNUC_PRINTF(1, 2);
#define shell_do(...) g_free(shell_output(__VA_ARGS__))
#define shell_json(...) parse_json(shell_output(__VA_ARGS__))

/* A command that must end with `status` and a message that has `part` in it. */
void check_refused(int status, const char *part, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Frees the text. */
json_t *parse_json(char *text);

/* Follows a path such as "results/mean/sd_db/1-2"; a number steps into an array. */
json_t *json_at(json_t *json, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define number_at(...) number_of(json_at(__VA_ARGS__))
double number_of(const json_t *json);

/* Makes `folder` a CIPIC of links to the real subjects whose three-digit numbers match the shell
 * pattern, such as "003|01?". */
void link_cipic(const char *folder, const char *pattern);
