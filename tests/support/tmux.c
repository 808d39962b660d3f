#include "tests/support/tmux.h"

enum { POLL_US = 15000, MOST_SETTINGS = 80 };

void tmux_start(int width, int height, const char *command)
{
    shell_do("rm -rf .local/state tmux.socket; PS1='ready> ' " TMUX
             "-f /dev/null new-session -d -x %d -y %d 'bash --norc --noprofile' "
             "\\; set status off \\; set escape-time 0 </dev/null >/dev/null",
             width, height);
    g_autofree char *line = g_strconcat("stty -g >modes; ", command, NULL);
    tmux_type(line);
}

int tmux_stop(G_GNUC_UNUSED void **state)
{
    G_GNUC_UNUSED g_auto(Outcome) outcome = shell(TMUX "kill-server");
    return 0;
}

void tmux_keys(const char *keys)
{
    shell_do("set -f; " TMUX "send-keys -- %s", keys);
}

void tmux_type(const char *line)
{
    g_autofree char *quoted = g_shell_quote(line);
    shell_do(TMUX "send-keys -l -- %s \\; send-keys Enter", quoted);
}

void tmux_resize(int width, int height)
{
    shell_do(TMUX "resize-window -x %d -y %d", width, height);
}

static char *await_screen(const char *pattern, const char *unwanted)
{
    const int64_t deadline_us = g_get_monotonic_time() + (int64_t)patience_ms() * 1000;
    for (;; g_usleep(POLL_US)) {
        g_autofree char *screen = shell_output(TMUX "capture-pane -p");
        if (g_regex_match_simple(pattern, screen, G_REGEX_MULTILINE, 0) &&
            g_strcmp0(screen, unwanted) != 0)
            return g_steal_pointer(&screen);
        check(g_get_monotonic_time() < deadline_us && !strstr(screen, "Sanitizer"),
              "the screen never showed /%s/:\n%s", pattern, screen);
    }
}

char *tmux_await(const char *pattern)
{
    return await_screen(pattern, NULL);
}

char *tmux_await_change(const char *screen)
{
    return await_screen("", screen);
}

char *tmux_await_group(const char *pattern)
{
    g_autofree char *screen = tmux_await(pattern);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(regex, screen, 0, &match);
    return g_match_info_fetch(match, 1);
}

void tmux_expect_exit(int status)
{
    tmux_expect("(ready>|[$#])\\s*\\z");
    tmux_type("echo \"status=$? modes=$(stty -g | cmp -s - modes && echo same).\"");
    g_autofree char *found = tmux_await_group("^(status=\\d+ modes=\\w*)\\.");
    g_autofree char *wanted = g_strdup_printf("status=%d modes=same", status);
    assert_string_equal(found, wanted);
    g_autofree char *flags =
        shell_output(TMUX "display -p '#{alternate_on}#{cursor_flag}#{mouse_any_flag}'");
    assert_string_equal(flags, "010\n");
}

void tmux_pick(const char *label)
{
    g_autofree char *wanted = g_strconcat(">", label, NULL);
    for (int i = 0; i < MOST_SETTINGS; i++) {
        g_autofree char *line = tmux_await_group("^(>.{1,20})");
        if (g_str_has_prefix(line, wanted))
            return;
        g_autofree char *escaped = g_regex_escape_string(line, -1),
                        *moved = g_strdup_printf("^(?!%s)>", escaped);
        tmux_keys("Up");
        tmux_expect(moved);
    }
    check(false, "there is no setting %s", label);
}
