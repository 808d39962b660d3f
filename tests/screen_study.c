/* The Study view of the real program, in tmux. */
#include "tests/support/tmux.h"

#define SMALL "earmap --simulated --subjects 4 --folds 2 --hidden 4 --landmarks 16"

TEST(toggling_a_criterion_in_mid_run_changes_the_tables)
{
    g_autofree char *cipic = real_data("cipic");
    g_autofree char *command = g_strdup_printf(
        "earmap --data '%s' --subjects 12 --folds 12 --threads 1 --conditions intra-iso", cipic);
    tmux_start(80, 24, command);
    tmux_expect("Intra-ISO( +\\d\\.\\d\\d){6} +[1-6]/12[\\s\\S]*graph in 1 piece[\\s\\S]*running");
    g_autofree char *before = tmux_await_group("elevation +(.*)");
    tmux_keys("Down Down Space");
    tmux_expect("\\[ \\] 3 spatial[\\s\\S]*graph in 1250 pieces");
    g_autofree char *after = tmux_await_group("elevation +(.*)");
    assert_string_not_equal(before, after);
    tmux_expect("Intra-ISO( +\\d+\\.\\d\\d){6} +[-+]\\d\\.\\d\\d +\\d+/12");
    tmux_keys("q");
    tmux_expect_exit(0);
}

TEST(the_screen_shows_the_figures_of_the_batch_command)
{
    g_autoptr(json_t) report = shell_json(
        "earmap run --simulated --subjects 4 --folds 2 --hidden 4 --landmarks 16 --format json");
    g_autofree char *row =
        g_strdup_printf("simulated, 4[\\s\\S]*Full-ISO .* %.2f *$[\\s\\S]*finished",
                        number_at(report, "results/full-iso/sd_db/0.2-15"));
    tmux_start(80, 24, SMALL);
    tmux_expect(row);
    tmux_keys("p");
    tmux_expect("paper +1\\.26 +1\\.79[\\s\\S]*The paper says");
    tmux_keys("p Tab Tab Tab Space");
    tmux_expect("t-tests by band");
}

TEST(values_are_typed_checked_and_compared)
{
    tmux_start(80, 24, SMALL);
    tmux_expect("finished");
    tmux_keys("j j j j Enter 99 Enter");
    tmux_expect("--dims cannot be '99'");
    tmux_keys("2 Enter");
    tmux_expect("all +change[\\s\\S]*>d +2[\\s\\S]*finished");
    tmux_expect("component +1 +2$");
    tmux_keys("c");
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

TEST(without_data_the_simulated_cohort_is_offered)
{
    tmux_start(80, 24, "earmap --conditions none");
    tmux_expect("No HRTF database");
    tmux_keys("s");
    tmux_expect("simulated, 35[\\s\\S]*finished");
}

RUN_TESTS(SCREEN_CASE(toggling_a_criterion_in_mid_run_changes_the_tables),
          SCREEN_CASE(the_screen_shows_the_figures_of_the_batch_command),
          SCREEN_CASE(values_are_typed_checked_and_compared),
          SCREEN_CASE(escape_cancels_and_leaves_old_figures_marked),
          SCREEN_CASE(without_data_the_simulated_cohort_is_offered))
