/* The real program on a bare pseudo-terminal, where its bytes can be seen. */
#pragma once

#include "tests/support/test.h"

typedef struct Pty {
    int master, pid;
    GString *output;
} Pty;

/* Runs a shell command at 80x24. Unless the terminal `controls` it, no hang-up signal
 * reaches it. */
Pty *pty_start(const char *command, bool controls);

/* Ends the program if it still runs. */
void pty_free(Pty *pty);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pty, pty_free)

void pty_send(const Pty *pty, const char *keys);
void pty_resize(const Pty *pty, int width, int height);

/* Takes in what arrives within the time, and returns how many bytes did. */
size_t pty_read(const Pty *pty, int timeout_ms);

/* Reads until the output has `text` in it. */
void pty_expect(const Pty *pty, const char *text);

void pty_hang_up(Pty *pty);

/* The exit status, or 128 and up for a signal. */
int pty_await_exit(Pty *pty);
