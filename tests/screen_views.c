/* The Spectra and Sparse views of the real program, in tmux. */
#include "tests/support/tmux.h"

#define SMALL                                                                                      \
    "earmap --simulated --subjects 4 --folds 2 --hidden 4 --landmarks 16 --methods "               \
    "mean,lmmse,hybrid --measurements 3,5"

TEST(spectra_follow_the_keys_and_export_what_they_show)
{
    tmux_start(80, 24, SMALL);
    tmux_expect("finished");
    tmux_keys("3 ] o Up Left c");
    tmux_expect("Interaural azimuth 5, elevation 5\\.625[\\s\\S]*Measured .* Full-ISO .* Mean\\s+"
                "simulated_002, held out, right ear");
    tmux_keys("e");
    tmux_type("plot.svg 7x");
    tmux_expect("'7x'");
    tmux_type("plot.svg 4x3in");
    tmux_expect("Wrote plot.svg");
    tmux_keys("e p l Tab Enter");
    tmux_expect("plot.svg exists");
    tmux_type("table.csv");
    tmux_expect("Wrote table.csv");
    shell_do(
        "grep -q 'viewBox=\"0 0 288 216\"' plot.svg && grep -q '^plot,series,kHz,dB' table.csv "
        "&& [ $(grep -c 'simulated_002.*,Full-ISO,.*,simulated$' table.csv) = 172 ]");
    tmux_keys("Space Space Space");
    tmux_expect("Own ears.*Mean.*Full-ISO[\\s\\S]*quadrant[\\s\\S]*true angle");
    tmux_keys("Space Space");
    tmux_expect("by azimuth[\\s\\S]*interaural azimuth, degrees to[\\s\\S]*left");
    tmux_keys("Tab");
    tmux_expect("t-tests by band and by ear");
    tmux_keys("Space Space Space");
    tmux_expect("Network error, Full-ISO, fold 1");
}

/* With own ears, answers gather on the diagonal, as the score says that they do. */
TEST(the_heard_page_agrees_with_the_score)
{
    g_autoptr(json_t) report =
        shell_json("earmap run --simulated --subjects 3 --folds 3 --only-fold 1 --conditions ridge "
                   "--metrics localization --format json");
    tmux_start(160, 50, "earmap --simulated --subjects 3 --folds 3 --conditions ridge");
    tmux_expect("finished");
    tmux_keys("3 Space Space Space");
    g_autofree char *shown =
        g_strdup_printf("Own ears.*Mean.*Ridge[\\s\\S]* %.1f%%.* %.1f%%.* %.1f%%",
                        number_at(report, "results/own/quadrant_percent"),
                        number_at(report, "results/mean/quadrant_percent"),
                        number_at(report, "results/ridge/quadrant_percent"));
    tmux_expect(shown);
    tmux_keys("e");
    tmux_type("heard.csv");
    tmux_expect("Wrote heard.csv");
    g_autofree char *confused_percent = shell_output(
        "grep '^\"Own ears' heard.csv | awk -F, '{ gap = ($(NF-3) - $(NF-2) + 360) %% 360; "
        "all += $(NF-1); if (gap >= 90 && gap <= 270) far += $(NF-1) } END { print 100 * far / all "
        "}'");
    check_near(g_ascii_strtod(confused_percent, NULL),
               number_at(report, "results/own/quadrant_percent"), 4);
}

TEST(the_sparse_view_fills_in_and_marks_a_leak)
{
    g_autoptr(json_t) report =
        shell_json("earmap sparse --simulated --subjects 4 --methods "
                   "mean,hybrid --measurements 3,5 --metrics all --format json");
    tmux_start(80, 24, SMALL);
    tmux_expect("finished");
    tmux_keys("4");
    tmux_expect("hybrid +\\d\\.\\d\\d +\\d\\.\\d\\d[\\s\\S]*Study 2 finished");
    tmux_keys("v v");
    tmux_expect("hybrid - mean +-\\d\\.\\d\\d[\\s\\S]*hybrid - lmmse");
    tmux_keys("v");
    tmux_expect("from 5 measurements[\\s\\S]*8-15[\\s\\S]*hybrid( +\\d\\.\\d\\d){6}");
    tmux_keys("V V V y y y y");
    g_autofree char *by_lsd = g_strdup_printf("hybrid +%.2f +%.2f[\\s\\S]*finished",
                                              number_at(report, "results/hybrid/lsd_db/3"),
                                              number_at(report, "results/hybrid/lsd_db/5"));
    tmux_expect(by_lsd);
    tmux_keys("Y Y Y Y Tab");
    tmux_pick("[ ] Leak");
    tmux_keys("Space");
    tmux_expect("LEAKED[\\s\\S]*lmmse \\(leaked\\) +0\\.00 +0\\.00");
    tmux_keys("v v v v");
    tmux_expect("leaked[\\s\\S]*degrees up[\\s\\S]*simulated_001 by hybrid");
    tmux_keys("v v");
    tmux_expect("Own ears.*Mean.*hybrid from 5");
    tmux_keys("v");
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

RUN_TESTS(SCREEN_CASE(spectra_follow_the_keys_and_export_what_they_show),
          SCREEN_CASE(the_heard_page_agrees_with_the_score),
          SCREEN_CASE(the_sparse_view_fills_in_and_marks_a_leak),
          SCREEN_CASE(data_without_measures_opens_and_says_why_study_1_is_missing))
