/* The Runs view of the real program, in tmux. */
#include "experiment/saved_run.h"
#include "tests/support/databases.h"
#include "tests/support/tmux.h"

#define SETTINGS                                                                                   \
    " --simulated --subjects 4 --folds 2 --hidden 4 --landmarks 16 --conditions intra-pca,ridge"
#define KEPT "XDG_STATE_HOME=$PWD/kept "
#define QUICK KEPT "earmap --simulated --subjects 3 --folds 3 --conditions none --metrics sd"

TEST(runs_outlive_a_lost_connection_and_are_compared_and_restored)
{
    shell_do("rm -rf kept");
    tmux_start(80, 24, KEPT "earmap" SETTINGS);
    tmux_expect("finished");
    tmux_keys("5");
    tmux_expect("Saved runs: 1");
    tmux_keys(":");
    tmux_type("name first try");
    tmux_keys("P 1 :");
    tmux_type("dims 4");
    tmux_expect("finished");
    tmux_keys("5");
    tmux_expect("Saved runs: 2");
    tmux_stop(NULL);
    tmux_start(80, 24, KEPT "earmap" SETTINGS);
    tmux_expect("finished earlier");
    tmux_keys("5");
    tmux_expect(
        "Saved runs: 2.*\\n.*\\n.* Intra-PCA +\\S+ +[-+]\\S+ +dims 4 *\\n.*first try, baseline "
        "[\\s\\S]*against the baseline[\\s\\S]*Mean +\\d\\.\\d+ +same\\n"
        "[\\s\\S]*earmap run --simulated .*--dims 4");
    tmux_keys("G");
    tmux_expect("\\[1 Study\\][\\s\\S]*Dimensions +4");
}

TEST(a_ticked_box_adds_no_row)
{
    shell_do(
        "rm -rf kept; for more in none ridge 'ridge --metrics sd,lsd' 'none --shuffle'; do " KEPT
        "earmap run --simulated --subjects 3 --folds 3 --conditions $more; done");
    tmux_start(80, 24, QUICK);
    tmux_expect("finished");
    tmux_keys("5");
    tmux_expect("Saved runs: 2, newest first ─*━*\\n.*\\n.* shuffle.*\\n.* metrics sd,lsd");
}

TEST(a_sweep_is_ranked_mapped_and_listed_as_one_entry)
{
    shell_do("rm -rf kept");
    g_autoptr(json_t) batch = shell_json(
        "earmap sweep --simulated --subjects 4 --folds 2 --landmarks 16 --conditions intra-pca "
        "--dims 2,3 --hidden 2,3 --format json");
    json_t *best = json_array_get(json_object_get(batch, "ranking"), 0);
    tmux_start(160, 50,
               KEPT "earmap --simulated --subjects 4 --folds 2 --landmarks 16 "
                    "--conditions intra-pca,ridge");
    tmux_expect("finished");
    tmux_keys("s");
    tmux_type("dims 2,3 layout spread");
    tmux_expect("different studies");
    tmux_type("d=2,3 hidden 2, 3");
    g_autofree char *first =
        g_strdup_printf(">.* \\%+.3f ±[\\s\\S]*4 of 4 cells done", number_at(best, "difference"));
    tmux_expect(first);
    tmux_keys("e");
    tmux_type("map.pdf column");
    tmux_expect("Wrote map.pdf");
    tmux_keys("j P");
    tmux_expect("simulated: .*against dims . and hidden .[\\s\\S]*>.* reference");
    tmux_keys("[ [");
    tmux_expect("Saved runs: 3,[\\s\\S]*>.*sweep of .*: 4 cells[\\s\\S]* baseline ");
    tmux_stop(NULL);
    tmux_start(80, 24, QUICK);
    tmux_expect("finished");
    tmux_keys("5");
    tmux_expect("Saved runs: 4,");
    tmux_keys("j Enter");
    tmux_expect(first);
    tmux_keys("Enter");
    tmux_expect("Runs > simulated > Intra-PCA: SD[\\s\\S]*^>simulated_");
    tmux_keys("Escape G");
    g_autofree char *restored = g_strdup_printf("\\[1 Study\\][\\s\\S]*Intra-PCA +\\S+ .*\\%+.2f ",
                                                number_at(best, "difference"));
    tmux_expect(restored);
    tmux_keys("s");
    tmux_type("methods knn measurements 3 knn-subjects 1,2");
    tmux_expect("knn, n = 3[\\s\\S]*2 of 2 cells done");
}

TEST(the_list_sorts_by_score)
{
    shell_do("rm -rf kept; for count in 6 3 4; do " KEPT "earmap run --simulated --subjects $count "
             "--folds 3 --conditions none; done");
    tmux_start(80, 24, QUICK);
    tmux_expect("finished");
    tmux_keys("5 S");
    tmux_expect("Saved runs: 3, best first");
    g_autofree char *scores =
        shell_output(TMUX "capture-pane -p | sed -n 's/.*:.. *Mean *\\([0-9.]*\\).*/\\1/p'"
                          " | tee scores | sort -cn && sort -u scores | wc -l");
    assert_string_equal(scores, "3\n");
}

TEST(a_run_of_other_data_switches_to_it_or_says_that_it_cannot)
{
    shell_do("rm -rf kept");
    link_cipic("lab", "003|010|018");
    shell_do(KEPT "earmap run --data lab --folds 3 --conditions none; mv lab moved");
    tmux_start(80, 24, QUICK);
    tmux_expect("finished");
    tmux_keys("5");
    g_autofree char *score = tmux_await_group("Saved runs: 2[\\s\\S]*CIPIC +Mean +(\\d\\.\\d)");
    tmux_keys("j G");
    g_autofree char *row = g_strdup_printf("Mean +%s", score);
    tmux_expect("cannot be repeated here[\\s\\S]*lab");
    tmux_keys("v");
    tmux_expect("As saved, on CIPIC");
    tmux_expect(row);
    tmux_keys("Enter");
    tmux_expect("Runs > CIPIC > Mean: SD[\\s\\S]*^>subject_");
    tmux_keys("Enter");
    tmux_expect("This run has no map[\\s\\S]*lab");
    shell_do("mv moved lab");
    tmux_keys("Escape G");
    tmux_expect("\\[1 Study\\].*CIPIC, 3[\\s\\S]*finished");
    tmux_expect(row);
}

TEST(a_saved_figure_opens_down_to_its_spectra_and_changes_no_setting)
{
    write_database("lab", (Laboratory){.count = 4});
    g_autoptr(json_t) report = shell_json(
        "rm -rf kept; " KEPT "earmap run --data lab --folds 2 --conditions ridge --format json");
    tmux_start(80, 24, QUICK);
    tmux_expect("finished");
    tmux_keys("5");
    tmux_expect("Saved runs: 2[\\s\\S]*^ Enter open  G restore");
    tmux_keys("j Tab Enter");
    tmux_expect("Runs > .* > Ridge: SD");
    tmux_type(":export subjects.csv");
    tmux_expect("Wrote subjects.csv");
    g_autofree char *mean_db =
        shell_output("awk -F, 'NR > 1 { sum += $2 } END { print sum / (NR - 1) }' subjects.csv");
    check_near(g_ascii_strtod(mean_db, NULL), number_at(report, "results/ridge/sd_db/0.2-15"),
               0.001);
    tmux_keys("Enter");
    tmux_expect("SD \\S+ dB, this subject's worst");
    tmux_keys("Enter");
    tmux_expect("> spectra[\\s\\S]*Ridge.*Measured");
    tmux_keys("1");
    tmux_expect("\\[1 Study\\].*simulated, 3");
}

TEST(a_saved_run_of_data_that_has_changed_has_no_map)
{
    write_database("altered", (Laboratory){.count = 3});
    shell_do("rm -rf kept; " KEPT "earmap run --data altered --folds 3 --conditions none");
    write_subject("altered/s1.sofa", 0, 6);
    tmux_start(80, 24, QUICK);
    tmux_expect("finished");
    tmux_keys("5");
    tmux_expect("Saved runs: 2");
    tmux_keys("j Enter");
    tmux_expect("by subject");
    tmux_keys("Enter");
    tmux_expect("no map: its data or earmap's methods have changed");
}

/* The sanitizers reserve terabytes of address space. */
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
#define UNSANITIZED_CASES
#else
#define UNSANITIZED_CASES SCREEN_CASE(a_stored_study_opens_though_it_would_not_fit_in_memory),

#define LARGE                                                                                      \
    " --simulated --only-fold 1 --conditions intra-iso --hidden 2 --metrics sd --threads 2"

/* A quick run stands in for the one that a larger machine would have stored. */
TEST(a_stored_study_opens_though_it_would_not_fit_in_memory)
{
    g_autofree char *path =
        shell_output("rm -rf kept; " KEPT "earmap run" LARGE
                     " --landmarks 16 >/dev/null && printf %%s kept/earmap/runs/*.json");
    g_autoptr(Result) result = saved_run_read(path, NULL);
    result->settings =
        settings_with(result->settings, setting_named(result->study->settings, "landmarks"), "all");
    g_autofree char *id = saved_run_id(result->study, result->settings, result->fingerprint),
                    *stored = g_strdup_printf("kept/earmap/runs/%s.json", id),
                    *row = g_strdup_printf(
                        "Intra-ISO +%.2f [\\s\\S]*finished earlier",
                        result_estimate(result, (Row){"intra-iso", 0}, METRIC_SD).mean);
    check_that(saved_run_write(result, stored, NULL));
    tmux_start(80, 24,
               "ulimit -v 2500000; OPENBLAS_NUM_THREADS=1 " KEPT "earmap" LARGE " --landmarks all");
    tmux_expect(row);
    tmux_keys("Tab Enter");
    tmux_expect("by subject[\\s\\S]*^>simulated_");
    tmux_keys("Enter");
    tmux_expect("> simulated_[\\s\\S]*would\\s+fit");
    tmux_keys("2");
    tmux_expect("\\[2 Manifold\\][\\s\\S]*would\\s+fit");
    tmux_keys("1");
    tmux_type(":dims 3");
    tmux_expect("failed[\\s\\S]*would\\s+fit");
    tmux_keys("u");
    tmux_expect(row);
    tmux_keys("q");
    tmux_expect_exit(0);
}
#endif

/* Goes through the selected run's sheets, and returns them all. */
static char *all_sheets(void)
{
    GString *text = g_string_new(NULL);
    tmux_keys("v");
    g_autofree char *count = tmux_await_group("sheet \\d+ of (\\d+)");
    for (long i = 0; i < g_ascii_strtoll(count, NULL, 10); i++) {
        g_autofree char *pattern = g_strdup_printf("sheet %ld of", i + 1),
                        *screen = tmux_await(pattern);
        g_string_append(text, screen);
        tmux_keys("v");
    }
    tmux_keys("[");
    return g_string_free(text, false);
}

static void check_matches(const char *text, const char *pattern)
{
    check(g_regex_match_simple(pattern, text, 0, 0), "no /%s/ in\n%s", pattern, text);
}

TEST(runs_of_format_1_open_whole)
{
    shell_do(
        "rm -rf kept; mkdir -p kept/earmap/runs; cp \"$EARMAP_SOURCE\"/tests/golden/format_1/* "
        "kept/earmap/runs");
    g_autoptr(json_t) first = shell_json("cat \"$EARMAP_SOURCE\"/tests/golden/format_1_run.json"),
                      second =
                          shell_json("cat \"$EARMAP_SOURCE\"/tests/golden/format_1_sparse.json");
    tmux_start(100, 40, QUICK);
    tmux_expect("finished");
    tmux_keys("5");
    tmux_expect("Saved runs: 3, newest first ─*━*\\n.*\\n.*\\n.* old +2 .*\\d\\.\\d+.*\\n.* old +1 "
                ".*\\d\\.\\d+");
    tmux_keys("j");
    g_autofree char *sparse = all_sheets();
    g_autofree char *counts =
        g_strdup_printf("hybrid +%.2f +%.2f", number_at(second, "results/hybrid/sd_db/3"),
                        number_at(second, "results/hybrid/sd_db/5"));
    check_matches(sparse, counts);
    tmux_keys("j");
    g_autofree char *run = all_sheets();
    g_autofree char *bands = g_strdup_printf("Intra-ISO +%.2f .* %.2f +%.2f",
                                             number_at(first, "results/intra-iso/sd_db/0.2-1"),
                                             number_at(first, "results/intra-iso/sd_db/8-15"),
                                             number_at(first, "results/intra-iso/sd_db/0.2-15"));
    check_matches(run, bands);
    check_matches(run, "Correlation, Intra-ISO.*\\n.*\\n elevation +-?\\d\\.\\d\\d");
    check_matches(run, "Intra-ISO - Mean +[-+]\\d");
    tmux_keys("Enter");
    tmux_expect("SD, dB, by subject[\\s\\S]*^>\\w+ +\\d\\.\\d\\d");
    tmux_keys("Enter");
    tmux_expect("This run has no map");
}

TEST(the_measures_are_ranked)
{
    tmux_start(
        80, 24,
        "earmap --simulated --subjects 6 --folds 2 --conditions ridge --inputs x1,d5 --metrics sd");
    tmux_expect("finished");
    tmux_keys("5 [");
    tmux_expect("(x1|d5) .*[-+]\\d\\.\\d+[\\s\\S]*(x1|d5) .*[-+]\\d\\.\\d+[\\s\\S]*Finished.*\\n y "
                "score  m method  ");
}

RUN_TESTS(
    UNSANITIZED_CASES SCREEN_CASE(a_saved_figure_opens_down_to_its_spectra_and_changes_no_setting),
    SCREEN_CASE(a_saved_run_of_data_that_has_changed_has_no_map),
    SCREEN_CASE(a_ticked_box_adds_no_row),
    SCREEN_CASE(runs_outlive_a_lost_connection_and_are_compared_and_restored),
    SCREEN_CASE(a_sweep_is_ranked_mapped_and_listed_as_one_entry),
    SCREEN_CASE(the_list_sorts_by_score),
    SCREEN_CASE(a_run_of_other_data_switches_to_it_or_says_that_it_cannot),
    SCREEN_CASE(runs_of_format_1_open_whole), SCREEN_CASE(the_measures_are_ranked))
