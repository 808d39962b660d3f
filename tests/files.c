#include "base/files.h"
#include "cli/process.h"
#include "tests/support/pty.h"
#include "tests/support/shell.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define SMALL " --simulated --subjects 4 --folds 2 --conditions none"

static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

static void check_holds(const char *path, const char *wanted)
{
    g_autofree char *text = read_text(path);
    assert_string_equal(text, wanted);
}

static void check_failure(bool succeeded, GError **error, const char *part)
{
    check_that(!succeeded);
    check_contains((*error)->message, part);
    g_clear_error(error);
}

TEST(a_descriptor_is_added_to_by_any_of_its_names)
{
    static const int modes[] = {O_WRONLY | O_APPEND, O_RDWR};
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        write_text("log", "old ");
        const int log = open("log", modes[i]);
        check_that(dup2(log, 77) == 77);
        shell_do("mkdir -p in && ln -sfn /dev/fd/77 link && ln -sfn ../link in/chain && "
                 "ln -sfn /dev/fd folder");
        static const char *const names[] = {"/dev/fd/77", "/proc/self/fd/77",
                                            "link",       "in/chain",
                                            "folder/77",  "/proc/thread-self/fd/77"};
        for (size_t n = 0; n < G_N_ELEMENTS(names); n++) {
            check_that(file_check_writable(names[n], NULL));
            check_that(file_write(names[n], &"abcdef"[n], 1, NULL));
            g_autoptr(GError) error = NULL;
            check_failure(draft_check(names[n], &error), &error, "cannot be streamed");
        }
        check_that(write(log, "!", 1) == 1);
        check_holds("log", "old abcdef!");
        close(77);
        close(log);
    }
}

TEST(a_descriptor_that_is_not_for_writing_is_refused)
{
    g_autoptr(GError) error = NULL;
    write_text("input", "kept");
    const int input = open("input", O_RDONLY);
    check_that(dup2(input, 77) == 77);
    check_failure(file_write("/dev/fd/77", "x", 1, &error), &error, "not open for writing");
    close(77);
    close(input);
    check_failure(file_check_writable("/dev/fd/77", &error), &error, "not open for writing");
    check_holds("input", "kept");
}

TEST(a_command_adds_to_the_log_that_its_output_goes_to)
{
    static const char *const names[] = {"/dev/stdout", "-", "/proc/$$/fd/1"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        write_text("log", "first\n");
        shell_do("exec >>log; earmap run" SMALL " --format table --save %s; echo last", names[i]);
        g_autofree char *log = read_text("log");
        check_that(g_str_has_prefix(log, "first\n") && g_str_has_suffix(log, "last\n"));
        const char *table = strstr(log, "Mean"), *saved = strstr(log, "\"saved_at_us\"");
        check_that(table && saved);
    }
    check_that(!g_file_test("-", G_FILE_TEST_EXISTS));
}

TEST(pipes_devices_and_links_stay_what_they_are)
{
    g_autoptr(GError) error = NULL;
    shell_do("mkfifo pipe && ln -s new dangling");
    check_failure(file_write("pipe", "x", 1, &error), &error, "nothing reads it");
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    char byte = 0;
    check_that(file_write("pipe", "x", 1, NULL) && read(reader, &byte, 1) == 1 && byte == 'x');
    close(reader);
    check_failure(file_write("/dev/full", "x", 1, &error), &error, "No space");
    check_that(file_write("dangling", "text", 4, NULL));
    check_holds("new", "text");
    shell_do("test -p pipe && test -L dangling");
}

TEST(an_output_is_checked_without_a_trace)
{
    g_autoptr(GError) error = NULL;
    shell_do("mkdir checked && ln -s loop loop");
    check_that(file_check_writable("checked/new", NULL) && file_check_writable("-", NULL));
    check_failure(file_check_writable("checked/no/new", &error), &error, "No such file");
    check_failure(file_check_writable("checked", &error), &error, "not a regular file");
    check_failure(file_check_writable("checked/new/", &error), &error, "not a file's name");
    check_failure(file_check_writable("loop", &error), &error, "symbolic links");
    check_failure(draft_check("-", &error), &error, "cannot be streamed");
    check_failure(draft_new("checked/huge", SIZE_MAX / 2, &error), &error, "No space");
    shell_do("rmdir checked");
}

static void *write_for_ever(void *path)
{
    while (file_write(path, "new", 3, NULL))
        continue;
    return NULL;
}

static _Noreturn void write_until_signalled(int number)
{
    signal(number, SIG_DFL);
    process_prepare();
    if (!draft_new("signalled/kept", 0, NULL))
        _exit(1);
    g_thread_new("writer", write_for_ever, (char[]){"signalled/busy"});
    g_usleep(2000);
    kill(getpid(), number);
    for (;;)
        pause();
}

TEST(a_signal_leaves_no_draft_and_shows_in_the_status)
{
    check_that(setrlimit(RLIMIT_CORE, &(struct rlimit){0}) == 0);
    write_text("signalled/kept", "old");
    for (size_t round = 0; round < 4 * G_N_ELEMENTS(ENDING_SIGNALS); round++) {
        const int number = ENDING_SIGNALS[round % G_N_ELEMENTS(ENDING_SIGNALS)];
        const pid_t child = fork();
        if (child == 0)
            write_until_signalled(number);
        int status = 0;
        check_that(waitpid(child, &status, 0) == child);
        check_that(WIFSIGNALED(status) && WTERMSIG(status) == number);
        shell_do("! ls signalled | grep part-");
        check_holds("signalled/kept", "old");
    }
}

TEST(the_explorer_restores_the_terminal_and_ends_by_the_signal)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ENDING_SIGNALS); i++) {
        g_autoptr(Pty) pty = pty_start("env --default-signal earmap" SMALL, true);
        pty_expect(pty, "Settings");
        kill(pty->pid, ENDING_SIGNALS[i]);
        assert_int_equal(pty_await_exit(pty), 128 + ENDING_SIGNALS[i]);
        check_contains(pty->output->str, "\033[?1049l");
        shell_do("! find . -name '*.part-*' | grep .");
    }
}

RUN_TESTS(CASE(a_descriptor_is_added_to_by_any_of_its_names),
          CASE(a_descriptor_that_is_not_for_writing_is_refused),
          CASE(a_command_adds_to_the_log_that_its_output_goes_to),
          CASE(pipes_devices_and_links_stay_what_they_are),
          CASE(an_output_is_checked_without_a_trace),
          CASE(a_signal_leaves_no_draft_and_shows_in_the_status),
          CASE(the_explorer_restores_the_terminal_and_ends_by_the_signal))
