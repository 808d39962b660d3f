#include "tests/support/pty.h"

#include "config.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef HAVE_PTY_H
#include <pty.h>
#else
#include <util.h>
#endif

enum { POLL_MS = 20 };

Pty *pty_start(const char *command, bool controls)
{
    Pty *pty = g_new(Pty, 1);
    int slave = -1;
    check_that(openpty(&pty->master, &slave, NULL, NULL,
                       &(struct winsize){.ws_row = 24, .ws_col = 80}) == 0);
    fcntl(pty->master, F_SETFD, FD_CLOEXEC);
    g_autofree char *script = g_strconcat(
        "rm -rf .local/state; PATH=${EARMAP_PROGRAM%/*}:$PATH; exec env TERM=xterm-256color ",
        command, NULL);
    pty->output = g_string_new(NULL);
    pty->pid = fork();
    if (pty->pid == 0) {
        setsid();
        if (controls)
            ioctl(slave, TIOCSCTTY, 0);
        for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
            dup2(slave, stream);
        execl("/bin/sh", "sh", "-c", script, NULL);
        _exit(127);
    }
    close(slave);
    return pty;
}

void pty_free(Pty *pty)
{
    if (pty->pid > 0 && kill(pty->pid, SIGKILL) == 0)
        waitpid(pty->pid, NULL, 0);
    pty_hang_up(pty);
    g_string_free(pty->output, true);
    g_free(pty);
}

void pty_send(const Pty *pty, const char *keys)
{
    check_that(write(pty->master, keys, strlen(keys)) == (ssize_t)strlen(keys));
}

void pty_resize(const Pty *pty, int width, int height)
{
    check_that(ioctl(pty->master, TIOCSWINSZ,
                     &(struct winsize){.ws_row = (unsigned short)height,
                                       .ws_col = (unsigned short)width}) == 0);
}

size_t pty_read(const Pty *pty, int timeout_ms)
{
    char bytes[1 << 16];
    if (poll(&(struct pollfd){pty->master, POLLIN, 0}, 1, timeout_ms) <= 0)
        return 0;
    const ssize_t count = read(pty->master, bytes, sizeof bytes);
    for (ssize_t i = 0; i < count; i++)
        g_string_append_c(pty->output, bytes[i] ? bytes[i] : ' ');
    return count > 0 ? (size_t)count : 0;
}

static const char *tail(const Pty *pty)
{
    return pty->output->str + pty->output->len - MIN(pty->output->len, 6000);
}

void pty_expect(const Pty *pty, const char *text)
{
    while (!strstr(pty->output->str, text))
        check(pty_read(pty, patience_ms()) > 0, "the output never had '%s':\n%s", text, tail(pty));
}

void pty_hang_up(Pty *pty)
{
    if (pty->master >= 0)
        close(pty->master);
    pty->master = -1;
}

int pty_await_exit(Pty *pty)
{
    const int64_t deadline_us = g_get_monotonic_time() + (int64_t)patience_ms() * 1000;
    int status = 0;
    while (waitpid(pty->pid, &status, WNOHANG) == 0) {
        check(g_get_monotonic_time() < deadline_us, "the program did not end:\n%s", tail(pty));
        pty_read(pty, POLL_MS);
    }
    pty->pid = 0;
    while (pty_read(pty, 0) > 0)
        continue;
    check(
        !g_regex_match_simple("Sanitizer|runtime error|CRITICAL", pty->output->str, G_REGEX_RAW, 0),
        "%s", tail(pty));
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
