/* A plug-in in the explorer. */
#include "tests/support/interpreters.h"
#include "tests/support/tmux.h"

#define SMALL "earmap --simulated --subjects 4 --folds 2 --conditions ridge --metrics sd"
#define START SMALL " --methods mean --measurements 3 --plugin 'mine=sh mine.sh'"

/* The training subjects' mean, so many dB louder. */
static void write_plugin(int gain_db)
{
    g_autofree char *script = g_strdup_printf(
        "exec %s - \"$@\" <<END\n"
        "import sys, numpy\n"
        "problem = numpy.load(sys.argv[1])\n"
        "known = 'test_anthropometry' if 'test_anthropometry' in problem else "
        "'measured_spectra_db'\n"
        "mean = problem['train_spectra_db'].mean(0) + %d\n"
        "numpy.savez(sys.argv[2], spectra_db=numpy.stack([mean] * len(problem[known])))\n"
        "END\n",
        python_with("numpy"), gain_db);
    write_text("mine.sh", script);
}

TEST(a_plugin_is_live_and_runs_again_after_an_edit)
{
    write_plugin(0);
    tmux_start(80, 24, START);
    g_autofree char *mean = tmux_await_group("Mean +(\\d\\.\\d\\d)[\\s\\S]*finished");
    g_autofree char
        *same = g_strdup_printf("mine +%s ", mean),
        *changed = g_strdup_printf(
            "Change: the plug-ins ran again[\\s\\S]*mine +%s +\\S+ +\\+\\S+ ±\\S+ +worse"
            "[\\s\\S]*Unchanged: Ridge, Mean[\\s\\S]*finished",
            mean);
    tmux_expect(same);
    write_plugin(6);
    tmux_keys("R");
    tmux_expect(changed);
    tmux_keys("Tab j Enter");
    tmux_expect("Study > mine[\\s\\S]*^>\\w+ +\\S+ +\\S+ +\\+[4-8]\\.\\d ");
    tmux_keys("Enter Enter");
    tmux_expect("> spectra[\\s\\S]*mine.*Measured");
    tmux_keys("5");
    tmux_expect("Saved runs: 1[\\s\\S]*^ mine .*±");
    tmux_keys("Tab j Enter");
    tmux_expect("Runs > simulated > mine");
    tmux_keys("Enter");
    tmux_expect("keeps only the scores of your own method");
    tmux_keys("3 m");
    tmux_expect("\\[3 Spectra\\][\\s\\S]*mine");
    tmux_keys("4");
    tmux_expect("mine +[5-9]\\.\\d\\d[\\s\\S]*Study 2 finished");
    write_plugin(0);
    tmux_keys("R");
    tmux_expect("Study 2 finished");
    tmux_expect("ran again[\\s\\S]*mine .* better");
}

TEST(a_failure_is_shown_and_the_screen_stays_whole)
{
    write_text("mine.sh", "printf '\\033[2Jno good\\n'; echo 'line 7: a slip' >&2; exit 3\n");
    tmux_start(80, 24, START);
    tmux_expect("\\[1 Study\\][\\s\\S]*Ridge +\\d[\\s\\S]*mine failed[\\s\\S]*a "
                "slip[\\s\\S]*finished[\\s\\S]*q quit");
    tmux_keys("3 m m 1");
    write_plugin(0);
    tmux_keys("R");
    tmux_expect("mine +\\d\\.\\d\\d[\\s\\S]*finished");
}

TEST(escape_ends_a_plugin_that_never_does)
{
    write_text("mine.sh", "sleep 500 & echo $! >>children; wait\n");
    tmux_start(80, 24, START);
    tmux_expect("Ridge +\\d\\.\\d\\d .*\\d\\*? *$[\\s\\S]*running");
    shell_do("until [ -s children ]; do sleep 0.05; done");
    tmux_keys("Escape");
    tmux_expect("cancelled");
    shell_do("for child in $(cat children); do n=0; "
             "while ps -o stat= -p $child | grep -qv Z; do [ $((n += 1)) -lt 1000 ] || exit 1; "
             "sleep 0.05; done; done");
    tmux_keys("q");
    tmux_expect_exit(0);
}

TEST(finished_predictions_may_lack_subjects)
{
    /* Each subject's own spectra, as many dB louder as its place. */
    shell_do("earmap export --simulated --subjects 4 --folds 2 -o all.npz && %s -c \"\n"
             "import numpy as np\n"
             "d = np.load('all.npz')\n"
             "for name, i in ('a', [1, 2, 3]), ('b', [0]):\n"
             "    np.savez(name, subjects=d['subjects'][i],\n"
             "             spectra_db=d['spectra_db'][i] + np.float32(i).reshape(-1, 1, 1, 1))\"",
             python_with("numpy"));
    tmux_start(80, 24, SMALL " --with a=a.npz");
    tmux_expect("a +2\\.00 [\\s\\S]*finished");
    tmux_keys("Tab j Enter");
    tmux_expect(">simulated_004 +3\\.00 +\\S+ +\\+3\\.0 +0\\.00");
    tmux_keys("Enter");
    tmux_expect("simulated_004[\\s\\S]*SD 3\\.0 dB");
    tmux_stop(NULL);
    tmux_start(80, 24, SMALL " --with a=a.npz --with b=b.npz");
    tmux_expect("in\\s+common");
    tmux_keys("Tab Enter 3 Enter ? 5 1 q");
    tmux_expect_exit(0);
}

RUN_TESTS(SCREEN_CASE(finished_predictions_may_lack_subjects),
          SCREEN_CASE(a_plugin_is_live_and_runs_again_after_an_edit),
          SCREEN_CASE(a_failure_is_shown_and_the_screen_stays_whole),
          SCREEN_CASE(escape_ends_a_plugin_that_never_does))
