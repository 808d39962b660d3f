/* The faults that terminal programs are known for, each tried on the real one. */
#include "tests/support/pty.h"
#include "tests/support/tmux.h"

#include <signal.h>
#include <termios.h>

#define QUICK "earmap --simulated --subjects 4 --folds 2 --conditions none"
#define MOUSE_ON "[?1006;1000h"
#define MOUSE_OFF "[?1006;1000l"

TEST(it_ends_when_the_terminal_goes_away_with_or_without_a_signal)
{
    for (int controls = 0; controls < 2; controls++) {
        g_autoptr(Pty) pty = pty_start("earmap --simulated --subjects 8", controls);
        pty_expect(pty, "Settings");
        pty_hang_up(pty);
        const int status = pty_await_exit(pty);
        check_that(status == 0 || (controls && status == 128 + SIGHUP));
    }
}

/* Each time that a thread is put on a processor, it counts here. */
static char *count_wakings(const Pty *pty)
{
    return shell_output("cat /proc/%d/task/*/status | grep ctxt_switches", pty->pid);
}

TEST(it_is_silent_and_asleep_when_idle)
{
    g_autoptr(Pty) pty = pty_start(QUICK, true);
    pty_expect(pty, "✓");
    while (pty_read(pty, 1000) > 0)
        continue;
    g_autofree char *before = count_wakings(pty);
    assert_int_equal(pty_read(pty, 1000), 0);
    g_autofree char *after = count_wakings(pty);
    assert_string_equal(before, after);
}

static char *output_until_quit(const char *command)
{
    g_autoptr(Pty) pty = pty_start(command, true);
    pty_expect(pty, "Settings");
    pty_send(pty, "q");
    assert_int_equal(pty_await_exit(pty), 0);
    return g_strdup(pty->output->str);
}

TEST(any_locale_works_and_borders_are_never_letters)
{
    static const char *const commands[] = {"LC_ALL=C " QUICK, "LC_ALL=xx_NOWHERE.UTF-8 " QUICK,
                                           QUICK " --ascii"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *output = output_until_quit(commands[i]);
        check_that(g_str_is_ascii(output));
        check_that(!strstr(
            output,
            "\033(0")); /* the line-drawing set, which shows as q and x where it is unknown */
    }
    g_autofree char *fancy = output_until_quit(QUICK);
    check_contains(fancy, "─");
    check_that(!strstr(fancy, "\033(0"));
}

TEST(colour_can_be_refused_and_the_background_is_kept)
{
    g_autofree char *plain = output_until_quit("NO_COLOR=1 " QUICK),
                    *coloured = output_until_quit(QUICK);
    check_that(!g_regex_match_simple("\\e\\[(38;5;\\d+|3[0-7])m", plain, 0, 0));
    check_contains(coloured, "\033[38;5;");
    check_that(!g_regex_match_simple("\\e\\[(48;5;\\d+|4[0-7])m", coloured, 0, 0));
}

TEST(an_unknown_terminal_works_and_a_dumb_one_is_refused)
{
    g_free(output_until_quit("TERM=no-such-terminal " QUICK));
    g_autoptr(Pty) pty = pty_start("TERM=dumb " QUICK, true);
    assert_int_equal(pty_await_exit(pty), 2);
    check_contains(pty->output->str, "TERM=dumb");
}

TEST(the_mouse_is_off_unless_asked_for_and_off_after_a_signal)
{
    g_autofree char *without = output_until_quit(QUICK);
    check_that(!strstr(without, "1000h"));
    g_autoptr(Pty) pty = pty_start(QUICK " --mouse", true);
    pty_expect(pty, "Settings");
    pty_send(pty, "\033[<0;68;24M"); /* a click on "? help" */
    pty_expect(pty, "Words");
    kill(pty->pid, SIGTERM);
    pty_await_exit(pty);
    check_that(strstr(pty->output->str, MOUSE_ON) &&
               g_strrstr(pty->output->str, MOUSE_OFF) > g_strrstr(pty->output->str, MOUSE_ON));
}

TEST(a_prompt_survives_resizing_and_a_small_window_says_so)
{
    tmux_start(80, 24, QUICK);
    tmux_expect("finished");
    tmux_keys("j j j Enter 1");
    tmux_resize(30, 8);
    tmux_expect("Too small");
    tmux_resize(1, 1);
    tmux_resize(120, 40);
    tmux_keys("2");
    tmux_expect("(K|Neighbours): 12");
    tmux_keys("Enter");
    tmux_expect(">(K|Neighbours) +\\(12\\)");
}

TEST(keys_work_after_suspending)
{
    tmux_start(80, 24, QUICK " --mouse");
    tmux_expect("finished");
    tmux_keys("C-z");
    tmux_expect("Stopped");
    tmux_expect_exit(128 + SIGTSTP);
    tmux_type("clear; fg");
    tmux_expect("finished");
    tmux_keys("Down Down");
    tmux_expect(">.x. 3 next");
    tmux_keys("q");
    tmux_expect_exit(0);
}

/* tmux sends SIGWINCH on reattaching, even when the size is the same. */
TEST(a_spoiled_screen_is_repainted_on_a_signal_or_a_key)
{
    tmux_start(80, 24, QUICK);
    tmux_expect("finished");
    for (int by_key = 0; by_key < 2; by_key++) {
        shell_do("printf '\\033[2J\\033[Hspoiled' >\"$(" TMUX "display -p '#{pane_tty}')\"");
        tmux_expect("spoiled");
        if (by_key)
            tmux_keys("C-l");
        else
            shell_do("kill -WINCH $(cat /proc/$(" TMUX
                     "display -p '#{pane_pid}')/task/*/children)");
        tmux_expect("Settings[\\s\\S]*finished");
    }
}

TEST(an_unknown_escape_sequence_is_not_taken_for_keys)
{
    tmux_start(80, 24, QUICK);
    tmux_expect("finished");
    shell_do(TMUX "send-keys -H 1b 5b 39 39 3b 31 71 6a"); /* ESC [ 99;1q, then j */
    tmux_expect(">.x. 2 mirror");
}

TEST(the_terminal_is_restored_after_a_crash_on_any_thread)
{
    static const int signals[] = {SIGSEGV, SIGABRT, SIGBUS, SIGXCPU};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        g_autoptr(Pty) pty =
            pty_start("ASAN_OPTIONS=handle_segv=0:handle_sigbus=0 TSAN_OPTIONS=handle_segv=0:"
                      "handle_sigbus=0 sh -c 'ulimit -c 0; exec " QUICK " --mouse'",
                      true);
        pty_expect(pty, "Settings");
        /* A signal sent to a thread's id goes to that thread, unless it is blocked there. */
        g_autofree char *thread =
            shell_output("ls /proc/%d/task | sort -n | sed -n %zup", pty->pid, 1 + i % 2);
        kill((pid_t)g_ascii_strtoll(thread, NULL, 10), signals[i]);
        assert_int_equal(pty_await_exit(pty), 128 + signals[i]);
        const char *output = pty->output->str;
        check_that(g_strrstr(output, "[?1049l") > g_strrstr(output, "[?1049h"));
        check_that(g_strrstr(output, "[?25h") > g_strrstr(output, "[?25l"));
        check_that(g_strrstr(output, MOUSE_OFF) > g_strrstr(output, MOUSE_ON));
        struct termios modes;
        check_that(tcgetattr(pty->master, &modes) == 0 && (modes.c_lflag & ICANON) &&
                   (modes.c_lflag & ECHO));
    }
}

RUN_TESTS(CASE(the_terminal_is_restored_after_a_crash_on_any_thread),
          CASE(it_ends_when_the_terminal_goes_away_with_or_without_a_signal),
          CASE(it_is_silent_and_asleep_when_idle),
          CASE(any_locale_works_and_borders_are_never_letters),
          CASE(colour_can_be_refused_and_the_background_is_kept),
          CASE(an_unknown_terminal_works_and_a_dumb_one_is_refused),
          CASE(the_mouse_is_off_unless_asked_for_and_off_after_a_signal),
          SCREEN_CASE(a_prompt_survives_resizing_and_a_small_window_says_so),
          SCREEN_CASE(keys_work_after_suspending),
          SCREEN_CASE(a_spoiled_screen_is_repainted_on_a_signal_or_a_key),
          SCREEN_CASE(an_unknown_escape_sequence_is_not_taken_for_keys))
