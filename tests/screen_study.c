/* The Study view of the real program, in tmux. */
#include "tests/support/tmux.h"

#define SMALL "earmap --simulated --subjects 4 --folds 2 --hidden 4 --landmarks 16"

TEST(toggling_a_criterion_in_mid_run_changes_the_tables)
{
    g_autofree char *cipic = real_data("cipic");
    g_autofree char *command = g_strdup_printf(
        "earmap --data '%s' --subjects 12 --folds 12 --threads 1 --conditions intra-iso", cipic);
    tmux_start(80, 30, command);
    tmux_expect("Intra-ISO +\\d\\.\\d\\d .* [1-6]/12[\\s\\S]*running");
    tmux_keys("g 4");
    tmux_expect("graph in 1 [\\s\\S]*running");
    g_autofree char *before = tmux_await_group("elevation +(.*)");
    tmux_keys("Down Down Space");
    tmux_expect("graph in 1250 [\\s\\S]*\\[ \\] 3 next");
    g_autofree char *after = tmux_await_group("elevation +(.*)");
    assert_string_not_equal(before, after);
    tmux_keys("g 1");
    tmux_expect(
        "Change: 3 next direction off[\\s\\S]*Intra-ISO +\\S+ +\\S+ +[-+]\\d+\\.\\d\\d .* \\d+/12");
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
        "simulated, 4[\\s\\S]*Full-ISO +%.2f +\\%+.2f +\\S+\\* +%.1f +%.2f$"
        "[\\s\\S]*Own ears[\\s\\S]*by a model[\\s\\S]*finished[\\s\\S]*Full-ISO[^.]*lose",
        sd_db, sd_db - number_at(report, "results/mean/sd_db/0.2-15"),
        number_at(report, "results/full-iso/quadrant_percent"),
        number_at(report, "results/full-iso/contrast"));
    tmux_start(80, 24, SMALL);
    tmux_expect(row);
    tmux_keys("%");
    tmux_expect("paper +vs mean[\\s\\S]*Ridge +\\S+ +-\\d[\\s\\S]*The paper says");
    tmux_keys("]");
    tmux_expect("paper +1\\.26 +1\\.79[\\s\\S]*The paper says");
    tmux_keys("% ] y y y y");
    g_autofree char *by_lsd = g_strdup_printf(
        "Paired t-tests[^\\n]*(LSD|Log-spectral)[\\s\\S]*Full-ISO - Mean +\\%+.2f ",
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
    tmux_expect("no folder 'nowhere'.*\\n Database: nowhere");
    tmux_type("empty");
    tmux_expect("CIPIC, 4[\\s\\S]*empty.*\\n.*\\n?.*\\? help");
    tmux_keys("D o t h Tab");
    tmux_expect("Database: other-lab/");
    tmux_keys("Enter");
    g_autofree char *row =
        g_strdup_printf("Ridge +%.2f ", number_at(switched, "results/ridge/sd_db/0.2-15"));
    tmux_expect(row);
    tmux_keys("u");
    tmux_expect("CIPIC, 4[\\s\\S]*finished[\\s\\S]*Undone: Database");
    tmux_type(":test-on other-lab");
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
    tmux_expect(">(d|Dimensions) +2[\\s\\S]*Change: (d|Dimensions) 5 → 2[\\s\\S]*Unchanged: Ridge, "
                "Mean[\\s\\S]*finished");
    tmux_type(":page emb");
    tmux_expect("component +1 +2$");
}

static double sd_of_ridge(const char *options)
{
    g_autoptr(json_t) report = shell_json(
        "earmap run --simulated --subjects 6 --conditions ridge --format json %s", options);
    return number_at(report, "results/ridge/sd_db/0.2-15");
}

TEST(a_typed_setting_shows_its_change_and_is_undone_and_redone)
{
    const double before = sd_of_ridge("--folds 2"), after = sd_of_ridge("--folds 6");
    tmux_start(80, 24, "earmap --simulated --subjects 6 --folds 2 --conditions ridge --metrics sd");
    tmux_expect("head-related transfer[\\s\\S]*finished[\\s\\S]*Landmarks +\\(256\\)");
    tmux_type(":fold-count 6");
    tmux_expect("'fold-count' is no setting");
    tmux_keys("Escape");
    tmux_keys(": f o Tab 6 Enter");
    g_autofree char *changed =
                        g_strdup_printf("Change: Folds 2 → 6[\\s\\S]*Ridge +%.2f +%.2f +\\%+.2f ±",
                                        before, after, after - before),
                    *undone = g_strdup_printf(
                        "Ridge +%.2f [\\s\\S]*Change: Folds 6 → 2[\\s\\S]*Undone: Folds 6 → 2",
                        before);
    tmux_expect(changed);
    tmux_expect("finished");
    tmux_keys("Tab Tab Enter");
    tmux_expect("Study > Ridge: SD");
    tmux_keys("Escape u");
    tmux_expect(undone);
    tmux_keys("U");
    tmux_expect(changed);
    tmux_keys("U");
    tmux_expect("nothing to redo");
    tmux_type(":measurements 3,7");
    tmux_expect("\\[4 Sparse\\][\\s\\S]*directions +3 +7$");
}

TEST(conditions_are_picked_as_spectra_by_embedding)
{
    tmux_start(100, 50, SMALL " --conditions intra-pca --metrics sd");
    tmux_expect(
        "intra full dtf[\\s\\S]*PCA +\\[x\\] +\\[ \\] +\\[ \\][\\s\\S]*Hidden|Hidden units +4");
    tmux_keys("NPage NPage j l l Space");
    tmux_expect("DTF-PCA +\\d[\\s\\S]*>PCA +\\[x\\] +\\[ \\] +\\[x\\]");
    tmux_type(":regressor ridge");
    tmux_expect("Hidden units +\\(4\\)");
    tmux_keys("g 5 Enter");
    tmux_expect(
        "\\[Budget\\][\\s\\S]*Intra-PCA( +\\d+\\.\\d\\d){4}\\s+DTF-PCA( +\\d+\\.\\d\\d){4}");
    tmux_keys("Enter");
    tmux_expect("Study > Intra-PCA: Error budget, representation[\\s\\S]*^>simulated_");
}

TEST(help_explains_the_view_and_the_cursor_before_the_keys)
{
    tmux_start(80, 60, SMALL " --conditions intra-pca");
    tmux_expect("finished");
    tmux_keys("j j j j ?");
    tmux_expect("Head-related transfer function[\\s\\S]*Study 1 asks[\\s\\S]*The setting "
                ":dims[\\s\\S]*^ Embedding$");
    tmux_keys("?");
    tmux_expect("Keys of this view[\\s\\S]*Undo the last");
    tmux_keys("Tab l l ?");
    tmux_expect("The figure is \"Quadrant[\\s\\S]*Intra-PCA:[\\s\\S]*^ Quadrant error$");
}

TEST(escape_cancels_and_leaves_old_figures_marked)
{
    tmux_start(
        80, 24,
        "earmap --simulated --subjects 6 --folds 2 --hidden 4 --conditions full-iso --threads 1");
    tmux_expect("finished");
    tmux_keys("j j j j j Space Escape");
    tmux_expect("Full-ISO .* old$[\\s\\S]*Landmarks +all[\\s\\S]*cancelled");
    tmux_keys("r");
    tmux_expect("running");
    tmux_keys("Space");
    tmux_expect("(?=[\\s\\S]*Landmarks +256)[\\s\\S]*finished");
}

TEST(a_measure_withheld_in_vain_is_remarked_on)
{
    tmux_start(80, 24, SMALL " --conditions intra-pca --without x14");
    tmux_expect("'without' x14 cannot affect");
}

TEST(without_data_the_simulated_cohort_is_offered)
{
    tmux_start(80, 24, "earmap --conditions none");
    tmux_expect("head-related transfer[\\s\\S]*No HRTF database[\\s\\S]*> Learn");
    tmux_keys("Down Down Enter");
    tmux_expect("simulated, 35[\\s\\S]*finished");
}

RUN_TESTS(SCREEN_CASE(a_typed_setting_shows_its_change_and_is_undone_and_redone),
          SCREEN_CASE(conditions_are_picked_as_spectra_by_embedding),
          SCREEN_CASE(help_explains_the_view_and_the_cursor_before_the_keys),
          SCREEN_CASE(toggling_a_criterion_in_mid_run_changes_the_tables),
          SCREEN_CASE(the_screen_shows_the_figures_of_the_batch_command),
          SCREEN_CASE(the_database_is_switched_and_another_is_tested_on),
          SCREEN_CASE(held_out_predictions_are_written_and_score_as_on_the_screen),
          SCREEN_CASE(values_are_typed_checked_and_compared),
          SCREEN_CASE(escape_cancels_and_leaves_old_figures_marked),
          SCREEN_CASE(a_measure_withheld_in_vain_is_remarked_on),
          SCREEN_CASE(without_data_the_simulated_cohort_is_offered))
