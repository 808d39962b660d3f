/* A shell in a private tmux server, in which the real program is run. */
#pragma once

#include "tests/support/shell.h"

#define TMUX "tmux -u -S tmux.socket "

/* Types the command at a fresh shell's prompt. */
void tmux_start(int width, int height, const char *command);

/* For cmocka_unit_test_teardown. */
int tmux_stop(void **state);
#define SCREEN_CASE(name) cmocka_unit_test_teardown(name, tmux_stop)

/* Keys by tmux's names, separated by spaces. */
void tmux_keys(const char *keys);
void tmux_type(const char *line);
void tmux_resize(int width, int height);

/* Waits until the screen matches the regular expression, and returns the screen. */
char *tmux_await(const char *pattern);
#define tmux_expect(pattern) g_free(tmux_await(pattern))

/* Waits until the screen differs from `screen`, and returns it. */
char *tmux_await_change(const char *screen);

/* The text that the pattern's first group matches, once it does. */
char *tmux_await_group(const char *pattern);

/* Moves up the settings pane to the line that starts with this. */
void tmux_pick(const char *label);

/* Checks that the program ends with `status` and leaves the terminal as a shell needs it. */
void tmux_expect_exit(int status);
