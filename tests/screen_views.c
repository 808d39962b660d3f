/* The Spectra, Sparse and Runs views of the real program, in tmux. */
#include "tests/support/tmux.h"

#define SMALL                                                                                      \
    "earmap --simulated --subjects 4 --folds 2 --hidden 4 --landmarks 16 --methods "               \
    "mean,lmmse,hybrid --measurements 3,5"

TEST(spectra_follow_the_keys_and_export)
{
    tmux_start(80, 24, SMALL);
    tmux_expect("finished");
    tmux_keys("3 ] o Up Left c");
    tmux_expect("Measured .* Full-ISO .* Mean\\s+simulated_002, held out, right ear, azimuth -5, "
                "elevation 5\\.625");
    tmux_keys("e");
    tmux_type("plot.png");
    tmux_expect("Wrote plot.png");
    tmux_keys("e");
    tmux_type("plot.png");
    tmux_expect("exists");
    tmux_type("table.csv");
    tmux_expect("Wrote table.csv");
    shell_do("head -c 4 plot.png | grep -q PNG && grep -q '^Full-ISO,.*,simulated$' table.csv");
    tmux_keys("Space Space Space Space");
    tmux_expect("SD by azimuth, left ear[\\s\\S]*t-tests by band and by ear");
    tmux_keys("Space Space Space");
    tmux_expect("Network error, Full-ISO, fold 1");
}

TEST(runs_outlive_a_lost_connection_and_are_compared_and_restored)
{
    tmux_start(80, 24, SMALL);
    tmux_expect("finished");
    tmux_keys("5 b 1 j j j j h");
    tmux_expect(">d +4[\\s\\S]*finished");
    tmux_stop(NULL);
    shell_do("rm -rf kept; mv .local/state kept");
    tmux_start(80, 24, "XDG_STATE_HOME=$PWD/kept " SMALL);
    tmux_expect("finished earlier");
    tmux_keys("5");
    tmux_expect("Saved runs: 2[\\s\\S]*baseline [\\s\\S]*paired t-test[\\s\\S]*Mean +(\\S+) +\\1 "
                "+0\\.000[\\s\\S]*earmap run --simulated --dims 4");
    tmux_keys("Enter");
    tmux_expect(" d +4");
    tmux_keys("5 s");
    tmux_type("hidden 2..4");
    tmux_expect("against hidden[\\s\\S]*3 of 3 values done");
}

TEST(the_sparse_view_fills_in_and_marks_a_leak)
{
    tmux_start(80, 24, SMALL);
    tmux_expect("finished");
    tmux_keys("4");
    tmux_expect("hybrid +\\d\\.\\d\\d +\\d\\.\\d\\d[\\s\\S]*Study 2 finished");
    tmux_keys("k k k k k k k k k k k Space");
    tmux_expect("LEAKED[\\s\\S]*lmmse \\(leaked\\) +0\\.00 +0\\.00");
    tmux_keys("v v");
    tmux_expect("Error \\(leaked\\): simulated_001 by hybrid");
    tmux_keys("v v");
    tmux_expect("Where to measure[\\s\\S]* 5 +\\d+\\.\\d");
}

TEST(data_without_measures_opens_and_says_why_study_1_is_missing)
{
    g_autofree char *hutubs = real_data("hutubs");
    shell_do("mkdir -p bare && ln -sf '%s'/pp[2-5]_* bare", hutubs);
    tmux_start(80, 24, "earmap --data bare --methods mean");
    tmux_expect("needs\\s+a\\s+table");
    tmux_keys("2 Space e 3 ] 7 l 5 4");
    tmux_expect("mean +\\d\\.\\d\\d[\\s\\S]*finished");
}

RUN_TESTS(SCREEN_CASE(spectra_follow_the_keys_and_export),
          SCREEN_CASE(runs_outlive_a_lost_connection_and_are_compared_and_restored),
          SCREEN_CASE(the_sparse_view_fills_in_and_marks_a_leak),
          SCREEN_CASE(data_without_measures_opens_and_says_why_study_1_is_missing))
