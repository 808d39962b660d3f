/* The other views of the real program, in tmux. */
#include "tests/support/tmux.h"

#define SMALL                                                                                      \
    "earmap --simulated --subjects 4 --folds 2 --hidden 4 --landmarks 16 --methods "               \
    "mean,lmmse,hybrid --measurements 3,5"
#define BRAILLE "[\\x{2801}-\\x{28ff}]"

TEST(the_manifold_turns_and_its_cursor_finds_links_and_geodesics)
{
    tmux_start(80, 24, SMALL);
    tmux_expect("finished");
    tmux_keys("2");
    tmux_expect("Intra-ISO, 5000 points.*Intra-PCA[\\s\\S]*" BRAILLE);
    tmux_keys("t c");
    g_autofree char *before = tmux_await("azimuth, earwards[\\s\\S]*Arrows turn");
    tmux_keys("Right");
    g_free(tmux_await_change(before));
    tmux_keys("t Enter");
    tmux_expect("simulated_003, left ear, azimuth 0, elevation 0\\. 11 links: 1 "
                "subjects,\\s+2\\s+mirror,\\s+8\\s+spatial");
    tmux_keys("m ] o");
    tmux_expect("simulated_004, right "
                "ear[\\s\\S]*geodesic\\s+(\\d+)\\s+dB\\s+over\\s+1\\s+links,\\s+straight\\s+"
                "line\\s+\\1\\s+dB");
    tmux_keys("Space");
    tmux_expect("Component 1, r ");
    tmux_keys("Space");
    tmux_expect("Residual variance against d");
}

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

TEST(lessons_respond_to_k_and_read_a_file)
{
    tmux_start(80, 24, SMALL);
    tmux_expect("finished");
    tmux_keys("6 b");
    tmux_expect("\\|r\\| = (1\\.00|0\\.99) for Isomap and 0\\.[0-5]");
    tmux_keys("[ [ [ [ [ [ [ [");
    tmux_expect("fell\\s+into\\s+\\d+\\s+pieces");
    write_text("own.csv", "a;b\n0;0\n1;0,5\n2;0\n3;0,5\n");
    tmux_keys("Tab j Enter");
    tmux_type("own.csv");
    tmux_expect("Shape +file[\\s\\S]*Residual variance");
}

TEST(the_tour_runs_to_its_end)
{
    tmux_start(80, 24, "earmap --simulated --subjects 4 --folds 2 --conditions none");
    tmux_expect("finished");
    tmux_keys("6 t");
    for (int step = 1; step <= 13; step++) {
        g_autofree char *pattern = g_strdup_printf(
            "Tour %d of 13[\\s\\S]*" BRAILLE "[\\s\\S]*\\d[^\\n]*(\\n.*)?\\.\\s+Space goes on",
            step);
        tmux_expect(pattern);
        tmux_keys("Space");
    }
}

TEST(the_form_changes_the_prediction_and_writes_a_file)
{
    tmux_start(80, 24, SMALL);
    tmux_expect("finished");
    tmux_keys("7 j j Enter");
    tmux_type("195");
    tmux_expect("cannot be 195");
    tmux_type("17,5");
    g_autofree char *small =
        tmux_await_group("head depth +17\\.5[\\s\\S]*neck width([\\s\\S]*)Your left ear");
    tmux_keys("Enter");
    tmux_type("23");
    g_autofree char *large =
        tmux_await_group("head depth +23\\.0[\\s\\S]*neck width([\\s\\S]*)Your left ear");
    assert_string_not_equal(small, large);
    tmux_keys("w Enter");
    tmux_expect("Wrote you.sofa");
    shell_do("earmap info you.sofa | grep -q 1250");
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

RUN_TESTS(SCREEN_CASE(the_manifold_turns_and_its_cursor_finds_links_and_geodesics),
          SCREEN_CASE(spectra_follow_the_keys_and_export),
          SCREEN_CASE(runs_outlive_a_lost_connection_and_are_compared_and_restored),
          SCREEN_CASE(the_sparse_view_fills_in_and_marks_a_leak),
          SCREEN_CASE(lessons_respond_to_k_and_read_a_file), SCREEN_CASE(the_tour_runs_to_its_end),
          SCREEN_CASE(the_form_changes_the_prediction_and_writes_a_file),
          SCREEN_CASE(data_without_measures_opens_and_says_why_study_1_is_missing))
