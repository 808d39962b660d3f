/* What every regressor in the list must do. A new one is tested here without a line being added. */
#include "methods/anthropometric/regression.h"
#include "tests/support/tmux.h"

#define SMALL                                                                                      \
    " --simulated --subjects 4 --folds 2 --hidden 4 --landmarks 16 --conditions intra-iso "

static const char *regressor_name(size_t index)
{
    return SETTING_REGRESSOR.choice(index) ? SETTING_REGRESSOR.choice(index)->name : NULL;
}

static double sd_with(const char *regressor)
{
    g_autoptr(json_t) report =
        shell_json("earmap run" SMALL "--regressor %s --format json", regressor);
    assert_string_equal(json_string_value(json_at(report, "settings/regressor")), regressor);
    const double sd_db = number_at(report, "results/intra-iso/sd_db/0.2-15");
    check_between(sd_db / number_at(report, "results/mean/sd_db/0.2-15"), 0.5, 1.5);
    return sd_db;
}

TEST(each_has_figures_of_its_own_in_tables_plots_and_sweeps)
{
    for (size_t i = 0; regressor_name(i); i++) {
        const char *name = regressor_name(i);
        const double sd_db = sd_with(name);
        check_that(i == 0 || sd_db != sd_with(regressor_name(i - 1)));
        g_autofree char *figure = g_strdup_printf("%.3f", sd_db),
                        *tables = shell_output("earmap run" SMALL "--regressor %s --figures %s",
                                               name, name),
                        *sweep =
                            shell_output("earmap sweep" SMALL "--dims 2,5 --regressor %s", name);
        check_contains(tables, figure);
        check_contains(sweep, figure);
        shell_do("ls %s | grep intra-iso && ! grep -rIiw nan %s", name, name);
    }
}

TEST(each_runs_on_the_screen_with_a_training_curve_or_a_word_on_its_lack)
{
    for (size_t i = 0; regressor_name(i); i++) {
        g_autofree char *command =
                            g_strdup_printf("earmap" SMALL "--regressor %s", regressor_name(i)),
                        *row = g_strdup_printf("Intra-ISO +%.2f[\\s\\S]*finished",
                                               sd_with(regressor_name(i)));
        tmux_start(120, 40, command);
        tmux_expect(row);
        tmux_type(":page embedding");
        tmux_expect("elevation +-?\\d");
        tmux_keys("2");
        tmux_expect("Intra-ISO, 5000 points");
        tmux_keys("3");
        tmux_expect("Level \\(dB\\)[\\s\\S]*Intra-ISO");
        tmux_type(":page network");
        tmux_expect(g_str_equal(regressor_name(i), "network") ? "validation" : "trains no network");
        tmux_keys("q");
        tmux_expect_exit(0);
        tmux_stop(state);
    }
}

RUN_TESTS(CASE(each_has_figures_of_its_own_in_tables_plots_and_sweeps),
          SCREEN_CASE(each_runs_on_the_screen_with_a_training_curve_or_a_word_on_its_lack))
