/* The Study view of the real program, in tmux. */
#include "tests/support/tmux.h"

#define SMALL "earmap --simulated --subjects 4 --folds 2 --hidden 4 --landmarks 16"

TEST(toggling_a_criterion_in_mid_run_changes_the_tables)
{
    g_autofree char *cipic = real_data("cipic");
    g_autofree char *command = g_strdup_printf(
        "earmap --data '%s' --subjects 12 --folds 12 --threads 1 --conditions intra-iso", cipic);
    tmux_start(80, 30, command);
    tmux_expect("Intra-ISO +\\d\\.\\d\\d .* [1-6]/12[\\s\\S]*graph in 1 piece[\\s\\S]*running");
    g_autofree char *before = tmux_await_group("elevation +(.*)");
    tmux_keys("Down Down Space");
    tmux_expect("\\[ \\] 3 spatial[\\s\\S]*graph in 1250 pieces");
    g_autofree char *after = tmux_await_group("elevation +(.*)");
    assert_string_not_equal(before, after);
    tmux_expect("SD dB +change[\\s\\S]*Intra-ISO +\\d+\\.\\d\\d +[-+]\\d\\.\\d\\d .* \\d+/12");
    tmux_keys("q");
    tmux_expect_exit(0);
}

TEST(the_screen_shows_the_figures_of_the_batch_command)
{
    g_autoptr(json_t) report =
        shell_json("earmap run --simulated --subjects 4 --folds 2 --hidden 4 "
                   "--landmarks 16 --metrics all --format json");
    const double sd_db = number_at(report, "results/full-iso/sd_db/0.2-15");
    g_autofree char *row = g_strdup_printf(
        "simulated, 4[\\s\\S]*by a model[\\s\\S]*Full-ISO +%.2f +\\%+.2f +\\S+\\* +%.1f +%.2f$"
        "[\\s\\S]*Own ears[\\s\\S]*finished[\\s\\S]*Full-ISO[^.]*lose\\s+to\\s+it",
        sd_db, sd_db - number_at(report, "results/mean/sd_db/0.2-15"),
        number_at(report, "results/full-iso/quadrant_percent"),
        number_at(report, "results/full-iso/contrast"));
    tmux_start(80, 24, SMALL);
    tmux_expect(row);
    tmux_keys("p");
    tmux_expect("paper +- mean[\\s\\S]*Ridge +\\S+ +-\\d[\\s\\S]*The paper says[\\s\\S]*ones\\.");
    tmux_keys("Tab Tab");
    tmux_expect("paper +1\\.26 +1\\.79[\\s\\S]*The paper says[\\s\\S]*ones\\.");
    tmux_keys("p Tab Tab Space");
    tmux_expect("t-tests by band");
    tmux_keys("Space Space y y y y");
    g_autofree char *by_lsd = g_strdup_printf(
        "Paired t-tests: Log-spectral[\\s\\S]*Full-ISO - Mean +\\%+.2f ",
        number_at(report, "results/full-iso/lsd_db") - number_at(report, "results/mean/lsd_db"));
    tmux_expect(by_lsd);
}

TEST(the_database_is_switched_and_another_is_tested_on)
{
    g_autofree char *hutubs = real_data("hutubs"), *cipic = real_data("cipic");
    shell_do("ln -sfn '%s' other-lab; mkdir -p empty", hutubs);
    g_autoptr(json_t) switched = shell_json(
        "earmap run --data other-lab --conditions ridge --subjects 4 --folds 2 --format json");
    g_autofree char *command = g_strdup_printf(
        "earmap --data '%s' --subjects 4 --folds 2 --conditions ridge --metrics sd", cipic);
    g_autofree char *batch = g_strdup_printf("earmap run %s --test-on other-lab --format json",
                                             command + strlen("earmap "));
    g_autoptr(json_t) crossed = shell_json("%s", batch);
    tmux_start(80, 24, command);
    tmux_expect("CIPIC, 4[\\s\\S]*finished");
    tmux_keys("D");
    tmux_type("nowhere");
    tmux_expect("no folder 'nowhere'");
    tmux_type("empty");
    tmux_expect("CIPIC, 4[\\s\\S]*empty.*\\n.*\\n?.*\\? help");
    tmux_keys("D o t h Tab");
    tmux_expect("Database: other-lab/");
    tmux_keys("Enter");
    g_autofree char *row =
        g_strdup_printf("Ridge +%.2f ", number_at(switched, "results/ridge/sd_db/0.2-15"));
    tmux_expect(row);
    tmux_pick("Database");
    tmux_keys("BSpace");
    tmux_expect("CIPIC, 4[\\s\\S]*finished");
    tmux_keys("j Enter");
    tmux_type("other-lab");
    g_autofree char *crossed_row = g_strdup_printf(
        "CIPIC→[\\s\\S]*Ridge +%.2f ", number_at(crossed, "results/ridge/directional_sd_db"));
    tmux_expect(crossed_row);
}

TEST(held_out_predictions_are_written_and_score_as_on_the_screen)
{
    tmux_start(80, 24, "earmap --simulated --subjects 3 --folds 3 --conditions ridge");
    g_autofree char *shown = tmux_await_group("Ridge +(\\d\\.\\d\\d) [\\s\\S]*finished");
    tmux_keys("w Enter");
    tmux_expect("Wrote the predictions to predictions");
    g_autoptr(json_t) report = shell_json(
        "earmap score predictions/ridge --simulated --subjects 3 --folds 3 --format json");
    check_near(number_at(report, "results/scored/sd_db/0.2-15"), g_ascii_strtod(shown, NULL),
               0.035);
}

TEST(values_are_typed_checked_and_compared)
{
    tmux_start(80, 24, SMALL);
    tmux_expect("finished");
    tmux_keys("j j j j Enter 99 Enter");
    tmux_expect("'dims' cannot be '99'");
    tmux_keys("2 Enter");
    tmux_expect("SD dB +change[\\s\\S]*>d +2[\\s\\S]*finished");
    tmux_expect("component +1 +2$");
    tmux_keys("c Tab Tab");
    tmux_expect("change( +[-+]?\\d\\.\\d\\d){6}");
}

TEST(escape_cancels_and_leaves_old_figures_marked)
{
    tmux_start(
        80, 24,
        "earmap --simulated --subjects 6 --folds 2 --hidden 4 --conditions full-iso --threads 1");
    tmux_expect("finished");
    tmux_keys("j j j j j Space Escape");
    tmux_expect("Full-ISO .* old[\\s\\S]*Landmarks +all[\\s\\S]*cancelled");
    tmux_keys("r");
    tmux_expect("running");
    tmux_keys("Space");
    tmux_expect("Landmarks +256[\\s\\S]*finished");
}

TEST(a_measure_withheld_in_vain_is_remarked_on)
{
    tmux_start(80, 24, SMALL " --conditions intra-pca --without x14");
    tmux_expect("'without' x14 cannot affect");
}

TEST(without_data_the_simulated_cohort_is_offered)
{
    tmux_start(80, 24, "earmap --conditions none");
    tmux_expect("No HRTF database");
    tmux_keys("s");
    tmux_expect("simulated, 35[\\s\\S]*finished");
}

RUN_TESTS(SCREEN_CASE(toggling_a_criterion_in_mid_run_changes_the_tables),
          SCREEN_CASE(the_screen_shows_the_figures_of_the_batch_command),
          SCREEN_CASE(the_database_is_switched_and_another_is_tested_on),
          SCREEN_CASE(held_out_predictions_are_written_and_score_as_on_the_screen),
          SCREEN_CASE(values_are_typed_checked_and_compared),
          SCREEN_CASE(escape_cancels_and_leaves_old_figures_marked),
          SCREEN_CASE(a_measure_withheld_in_vain_is_remarked_on),
          SCREEN_CASE(without_data_the_simulated_cohort_is_offered))
