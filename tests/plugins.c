/* Somebody's program as a method: what it is given, what it gets back, and how it may fail. */
#include "datasets/registration.h"
#include "datasets/simulated.h"
#include "experiment/layout.h"
#include "experiment/saved_run.h"
#include "experiment/session.h"
#include "tests/support/databases.h"
#include "tests/support/interpreters.h"
#include "tests/support/shell.h"

#include <signal.h>
#include <sys/wait.h>

#define RUN "earmap run --data lab --folds 2 --conditions none "
#define SPARSE "earmap sparse --data lab --methods mean --measurements 3,5 "

#define PREAMBLE "import sys\nimport numpy as np\np = np.load(sys.argv[1])\n"
#define MEAN_OF_TRAINING                                                                           \
    "count = len(p['test_anthropometry']) if 'test_anthropometry' in p else 1\n"                   \
    "mean = np.array([p['train_spectra_db'].mean(axis=0)] * count)\n"

static void set_up(void)
{
    if (g_file_test("lab", G_FILE_TEST_EXISTS))
        return;
    write_database("lab", (Laboratory){.count = 4});
    shell_do("mkdir tmp");
    g_autofree char *folder = g_canonicalize_filename("tmp", NULL);
    g_setenv("TMPDIR", folder, true);
}

static void check_nothing_is_left(void)
{
    g_autofree char *files = shell_output("ls -A tmp");
    assert_string_equal(files, "");
}

/* Each line of `pids` is a process that a plug-in started. Nobody may be there to reap it. */
#define ALL_HAVE_ENDED "for p in $(cat pids); do ! ps -o stat= -p $p | grep -qv Z || exit 1; done"

static void write_script(const char *path, const char *body)
{
    g_autofree char *whole = g_strconcat(PREAMBLE, body, NULL);
    write_text(path, whole);
}

TEST(the_mean_as_a_plug_in_scores_as_the_mean_does)
{
    const char *python = python_with("numpy");
    set_up();
    write_script("mean.py",
                 MEAN_OF_TRAINING "itds = [p['train_itd_us'].mean(axis=0) + 50] * count\n"
                                  "np.savez(sys.argv[2], spectra_db=mean, itd_us=itds)\n");
    g_autoptr(json_t) ran = shell_json(
        "earmap run --data lab --folds 2 --conditions ridge --metrics lsd,itd --format json "
        "--plugin 'mine=%s mean.py'",
        python);
    check_near(number_at(ran, "results/mine/sd_db/0.2-15"),
               number_at(ran, "results/mean/sd_db/0.2-15"), 1e-4);
    check_near(number_at(ran, "results/mine/lsd_db"), number_at(ran, "results/mean/lsd_db"), 1e-4);
    check_between(number_at(ran, "results/mine/itd_error_us"), 45, 55);
    check_that(json_at(ran, "tests/mine vs ridge") && json_at(ran, "tests/mine vs mean"));

    g_autoptr(json_t) completed =
        shell_json(SPARSE "--subjects 3 --format json --plugin 'mine=%s mean.py'", python);
    for (int count = 3; count <= 5; count += 2)
        check_near(number_at(completed, "results/mine/sd_db/%d", count),
                   number_at(completed, "results/mean/sd_db/%d", count), 1e-4);
    check_nothing_is_left();
}

TEST(a_problem_has_the_training_subjects_and_no_more_of_the_others)
{
    python_with("numpy");
    set_up();
    shell_do("earmap export --data lab --folds 2 --conditions none -o all.npz && "
             "earmap export --data lab --folds 2 --grid measured -o own.npz");
    shell_do(RUN "--only-fold 2 --without x1 --plugin 'a=sh -c \"cp $0 first.npz\"'; " SPARSE
                 "--threads 1 --plugin 'a=sh -c \"cp $0 second.npz\"'; true");
    run_python(
        "numpy",
        "all, own, one, two = [np.load(n + '.npz') for n in ('all', 'own', 'first', 'second')]\n"
        "common = {'frequencies_hz', 'azimuth_deg', 'elevation_deg', 'anthropometry_names',\n"
        "  'train_spectra_db', 'train_itd_us', 'train_anthropometry', 'train_person'}\n"
        "assert set(one) == common | {'test_anthropometry'}\n"
        "assert set(two) == common | {'measured_index', 'measured_spectra_db'}\n"
        "train = all['fold'] == 1\n"
        "for name in 'spectra_db', 'itd_us', 'anthropometry':\n"
        "    assert np.array_equal(one['train_' + name], all[name][train], equal_nan=True)\n"
        "given = all['anthropometry'][~train]\n"
        "given[:, :, list(all['anthropometry_names']).index('x1')] = np.nan\n"
        "assert np.array_equal(one['test_anthropometry'], given, equal_nan=True)\n"
        "assert (two['azimuth_deg'] == own['azimuth_deg']).all()\n"
        "at = own['spectra_db'][:, :, two['measured_index']]\n"
        "tested = (at == two['measured_spectra_db']).all(axis=(1, 2, 3))\n"
        "assert tested.sum() == 1 and len(two['measured_index']) == 3\n"
        "assert (two['train_spectra_db'] == own['spectra_db'][~tested]).all()\n");
}

/* The other rows are printed, and the status says that something is missing. */
static void check_fails(const char *command, const char *part)
{
    g_autofree char *word = g_shell_quote(command);
    g_auto(Outcome) outcome =
        shell(RUN "--only-fold 1 --plugin-timeout 60 --format json --plugin bad=%s", word);
    assert_int_equal(outcome.status, 1);
    check_contains(outcome.errors, part);
    check_contains(outcome.errors, "[2, 2, 1150, 232]");
    check(strlen(outcome.errors) < 4000 && !strchr(outcome.errors, '\033'), "%s", outcome.errors);
    g_autoptr(json_t) ran = parse_json(g_strdup(outcome.output));
    check_that(number_at(ran, "results/mean/sd_db/0.2-15") > 0 &&
               !json_object_get(json_at(ran, "results"), "bad"));
    check_nothing_is_left();
}

TEST(a_program_that_fails_costs_only_its_own_row)
{
    set_up();
    check_fails("sh -c 'echo first; printf \"\\033[2Jlast\\a\\n\" >&2; exit 3'",
                "| first\nearmap:   | last");
    check_fails("sh -c 'kill -SEGV $$'", "signal 11");
    check_fails("no-such-program", "cannot be started");
    check_fails("true", "without writing its answer");
    check_fails("sh -c 'cat; touch $1.part; echo text >$1'", "not a NumPy file");
    check_fails("sh -c 'yes | head -c 30000000; echo the end; exit 1'", "| the end");
    check_fails("echo $(touch expanded) ; touch expanded", "| $(touch expanded) ; touch");
    shell_do("test ! -e expanded");
    check_refused(2, "cannot be split", RUN "--plugin \"a=sh -c 'x\"");
    check_refused(2, "another name", RUN "--plugin Ridge=true");
    check_refused(2, "its own name", RUN "--plugin a=true --plugin a=false");
    check_refused(2, "NAME=COMMAND", RUN "--plugin ../a=true");
}

TEST(a_wrong_answer_is_named)
{
    const char *python = python_with("numpy");
    set_up();
    static const char *const cases[][2] = {
        {"np.savez(sys.argv[2], spectra_db=mean[0])", "has the shape [2, 1150, 232]"},
        {"mean[1, 0, 7, 3] = np.nan; np.savez(sys.argv[2], spectra_db=mean)",
         "NaN at [1, 0, 7, 3]"},
        {"np.savez(sys.argv[2], mean)", "no array called spectra_db; it has arr_0"},
        {"np.savez(sys.argv[2], spectra_db=np.array([{}]))", "pickled"}};
    g_autofree char *command = g_strconcat(python, " wrong.py", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *body = g_strconcat(MEAN_OF_TRAINING, cases[i][0], NULL);
        write_script("wrong.py", body);
        check_fails(command, cases[i][1]);
    }
}

#define ENDLESS                                                                                    \
    "--only-fold 1 --plugin 'slow=sh -c \"trap : INT TERM; echo waiting; sleep 999 & "             \
    "echo $! $$ >>pids; wait; wait\"'"

/* A shell would make a background job ignore Ctrl-C, so the program is started directly. */
static int signal_when_at_work(int number)
{
    const char *words[] = {
        "/bin/sh", "-c", "PATH=${EARMAP_PROGRAM%/*}:$PATH; exec " RUN ENDLESS " >out 2>err", NULL};
    GPid id = 0;
    shell_do("rm -f pids");
    signal(SIGINT, SIG_DFL);
    check_that(g_spawn_async(NULL, (char **)words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &id,
                             NULL));
    shell_do("n=0; until test -s pids; do sleep 0.1; test $((n += 100)) -lt %d || exit; done",
             patience_ms());
    int status = 0;
    check_that(kill(id, number) == 0 && waitpid(id, &status, 0) == id);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static void await_ending(void)
{
    shell_do("n=0; until (" ALL_HAVE_ENDED ") && test -z \"$(ls -A tmp)\"; do sleep 0.1; "
             "test $((n += 100)) -lt %d || exit; done",
             patience_ms());
}

TEST(one_that_never_ends_is_ended_with_its_children)
{
    set_up();
    check_refused(1, "after 1 s", RUN ENDLESS " --plugin-timeout 1");
    check_nothing_is_left();
    for (const int *number = (const int[]){SIGINT, SIGTERM, SIGKILL, 0}; *number; number++) {
        assert_int_equal(signal_when_at_work(*number), *number);
        if (*number != SIGKILL)
            check_nothing_is_left();
        await_ending();
    }
}

TEST(its_figures_are_saved_but_never_reused_and_no_file_can_run_it)
{
    const char *python = python_with("numpy");
    set_up();
    write_script("shift.py", MEAN_OF_TRAINING
                 "open('calls', 'a').write('x')\n"
                 "np.savez(sys.argv[2], spectra_db=mean + float(open('shift').read()))\n");
    g_autofree char *command =
        g_strdup_printf(RUN "--only-fold 1 --format json --plugin 'mine=%s shift.py'", python);
    g_autoptr(json_t) before = shell_json("echo 0 >shift; %s", command),
                      after = shell_json("echo 100 >shift; %s --save cell.json", command);
    check_that(number_at(before, "results/mine/sd_db/0.2-15") < 10);
    check_near(number_at(after, "results/mine/sd_db/0.2-15"), 100, 3);

    g_autoptr(Result) saved = saved_run_read("cell.json", NULL);
    check_contains(settings_text(saved->settings, &SETTING_PLUGIN), "shift.py");
    check_near(result_estimate(saved, (Row){"mine", 0}, METRIC_SD).mean,
               number_at(after, "results/mine/sd_db/0.2-15"), 1e-4);
    g_autofree char *merged = shell_output("earmap sweep --merge cell.json"),
                    *calls = read_text("calls");
    check_contains(merged, "mine");
    assert_string_equal(calls, "xx");
}

/* As the explorer does when it restores a run. */
TEST(a_command_that_was_not_given_is_not_run)
{
    g_autoptr(Engine) engine = engine_new(1, 0);
    Settings settings = settings_with((Settings){0}, &SETTING_PLUGIN, "theirs=touch was-run");
    settings = settings_with(settings_with(settings, &SETTING_METHODS, "mean"),
                             &SETTING_MEASUREMENTS, "3");
    dataset_register(engine, simulated_open(3), &settings, &SETTING_DATA);
    g_autoptr(Session) session = session_start(engine, &STUDY_SPARSE, settings, true, NULL);
    while (run_wait(session->run))
        continue;
    session_update(session);
    check_that(result_is_whole(session->result) && session->failures->len == 1);
    check_contains((const char *)session->failures->pdata[0], "touch was-run");
    shell_do("test ! -e was-run");
}

TEST(a_sweep_asks_it_once_for_settings_that_it_does_not_read)
{
    const char *python = python_with("numpy");
    set_up();
    write_script("count.py", MEAN_OF_TRAINING "open('asked', 'a').write('x')\n"
                                              "np.savez(sys.argv[2], spectra_db=mean)\n");
    g_autofree char *table =
        shell_output("earmap sweep --data lab --folds 2 --only-fold 1 --conditions full-pca "
                     "--hidden 2 --dims 1,2 "
                     "--contrast none,natural --format csv --plugin 'mine=%s ./count.py'",
                     python);
    g_autofree char *asked = read_text("asked");
    check_contains(table, ",mine,");
    assert_string_equal(asked, "x");
}

RUN_TESTS(CASE(the_mean_as_a_plug_in_scores_as_the_mean_does),
          CASE(a_problem_has_the_training_subjects_and_no_more_of_the_others),
          CASE(a_program_that_fails_costs_only_its_own_row), CASE(a_wrong_answer_is_named),
          CASE(one_that_never_ends_is_ended_with_its_children),
          CASE(its_figures_are_saved_but_never_reused_and_no_file_can_run_it),
          CASE(a_command_that_was_not_given_is_not_run),
          CASE(a_sweep_asks_it_once_for_settings_that_it_does_not_read))
