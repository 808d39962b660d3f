/* A sweep's ranking and figures, on made-up results and through the command. */
#include "experiment/sweep.h"
#include "manifold/embedding_settings.h"
#include "report/sweep_plots.h"
#include "report/sweep_report.h"
#include "report/tiles.h"
#include "tests/support/shell.h"

#define SPARSE "earmap sweep --simulated --subjects 5 --measurements 3,7 "

/* Three subjects, on whom full-pca is `gain` - 1, `gain` and `gain` + 1 ahead of the mean. */
static Result *result_with_gain(Settings settings, double gain)
{
    Result *result = result_new(&STUDY_FROM_MEASURES, settings);
    Tally *mean = result_tally(result, (Row){"mean", 0}, METRIC_SD, 3),
          *pca = result_tally(result, (Row){"full-pca", 0}, METRIC_SD, 3);
    for (size_t i = 0; i < 3; i++) {
        mean->values[i] = 50 + 7 * (double)i;
        pca->values[i] = mean->values[i] - gain + (double)i - 1;
    }
    return result;
}

/* Student's p for such a gain has a closed form, with t = gain * sqrt(3). */
static double p_of_gain(double gain)
{
    return 1 - fabs(gain) * sqrt(3 / (2 + 3 * gain * gain));
}

TEST(an_unfinished_sweep_is_ranked_and_mapped)
{
    const Setting *hidden = setting_named(STUDY_FROM_MEASURES.settings, "hidden");
    const Settings pca = settings_with((Settings){0}, &SETTING_CONDITIONS, "full-pca");
    g_autoptr(GArray) cells = g_array_append_vals(g_array_new(false, false, sizeof pca), &pca, 1);
    check_that(sweep_expand(cells, &SETTING_DIMS, "4,2,3", settings_parse, NULL) &&
               sweep_expand(cells, hidden, "5,9", settings_parse, NULL));
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_unref);
    const Sweep sweep = {&STUDY_FROM_MEASURES, cells, results};
    g_autoptr(GPtrArray) blank = sweep_plots(&sweep, quantity_at(0), NULL);
    check_that(blank->len == 1 && isnan(plot_tile(blank->pdata[0], 0, 0).value));

    static const double gains[] = {3, -1, 20};
    for (size_t i = 0; i < G_N_ELEMENTS(gains); i++)
        g_ptr_array_add(results, result_with_gain(g_array_index(cells, Settings, i), gains[i]));
    g_autoptr(GArray) ranking = sweep_ranking(&sweep, quantity_at(0));
    const Entry *entries = (const void *)ranking->data;
    check_that(ranking->len == 3 && entries[0].cell == 2 && entries[2].cell == 1);
    check_near(entries[0].p_holm, 6 * p_of_gain(20), 1e-9);
    check_near(entries[1].p_holm, 5 * p_of_gain(3), 1e-9);

    g_autoptr(GPtrArray) maps = sweep_plots(&sweep, quantity_at(0), NULL);
    const Plot *map = maps->pdata[0];
    assert_string_equal(axis_name(&map->x, 2), "4");
    check_that(plot_tile(map, 0, 0).value == -20 && plot_tile(map, 0, 0).is_marked);
    check_that(plot_tile(map, 2, 0).value == -3 && !plot_tile(map, 2, 0).is_marked);
    check_that(plot_tile(map, 2, 1).value == 1 && isnan(plot_tile(map, 1, 0).value));
    g_autoptr(Table) table = ranking_table(&sweep, quantity_at(0));
    check_contains(table->title, "3 of 6 cells");
    check_contains((char *)table->notes->pdata[0], "1 of 3 beats the mean");
}

static bool is_of(json_t *entry, const char *metric)
{
    return g_str_equal(json_string_value(json_at(entry, "metric")), metric);
}

/* By its definition: the most that any p up to this one gives, times the tests not below it. */
static double holm_of(json_t *ranking, const char *metric, double p)
{
    double most = 0;
    for (size_t i = 0; i < json_array_size(ranking); i++) {
        const double other = number_at(ranking, "%zu/p", i);
        double left = 0;
        for (size_t j = 0; j < json_array_size(ranking); j++)
            left += is_of(json_array_get(ranking, j), metric) &&
                    number_at(ranking, "%zu/p", j) >= other;
        if (is_of(json_array_get(ranking, i), metric) && other <= p)
            most = fmax(most, left * other);
    }
    return fmin(most, 1);
}

TEST(the_ranking_covers_each_score_and_agrees_with_the_cells)
{
    g_autoptr(json_t) json =
        shell_json(SPARSE "--methods knn --knn-subjects 1..3 --metrics sd,ild --format json");
    json_t *ranking = json_at(json, "ranking");
    assert_int_equal(json_array_size(ranking), 12);
    for (size_t i = 0; i < 12; i++) {
        json_t *entry = json_array_get(ranking, i);
        const char *metric = i < 6 ? "sd_db" : "ild_error_db";
        json_t *rows =
            json_at(json, "cells/%g/results", number_at(entry, "settings/knn-subjects") - 1);
        const double count = number_at(entry, "count");
        check_that(is_of(entry, metric));
        check_near(number_at(entry, "difference"),
                   number_at(rows, "knn/%s/%g", metric, count) -
                       number_at(rows, "mean/%s/%g", metric, count),
                   1e-6);
        check_near(number_at(entry, "p_holm"), holm_of(ranking, metric, number_at(entry, "p")),
                   1e-7);
        check_that(i % 6 == 0 ||
                   number_at(ranking, "%zu/difference", i - 1) <= number_at(entry, "difference"));
    }
}

TEST(settings_can_be_tried_one_at_a_time)
{
    g_autofree char *rows = shell_output(
        SPARSE "--methods knn,sh --knn-subjects 1,2 --sh-order 1,2 --separately "
               "--figures tuning | awk '$4 == 3 {print $1, $2, $3}' | sort; ls tuning");
    assert_string_equal(rows, "knn-subjects 1 knn\nknn-subjects 2 knn\nsh-order 1 sh\n"
                              "sh-order 2 sh\nsh-order-knn-subjects.svg\n");
    check_refused(2, "concerns none", SPARSE "--methods knn --sh-order 1,2 --separately");
}

TEST(a_method_that_ignores_a_setting_is_ranked_and_corrected_once)
{
    const char *sweep = SPARSE "--methods knn,sh --knn-subjects 1..3 --sh-order 1,2";
    g_autoptr(json_t) json = shell_json("%s --format json", sweep);
    json_t *ranking = json_at(json, "ranking");
    assert_int_equal(json_array_size(json_at(json, "cells")), 6);
    assert_int_equal(json_array_size(ranking), 2 * (3 + 2));
    for (size_t i = 0; i < json_array_size(ranking); i++)
        check_near(number_at(ranking, "%zu/p_holm", i),
                   holm_of(ranking, "sd_db", number_at(ranking, "%zu/p", i)), 1e-7);

    g_autofree char *wide = shell_output(
        "%s --layout front-horizontal,spread --metrics localization | awk 'length > 80'", sweep);
    assert_string_equal(wide, "");
}

TEST(cells_run_apart_merge_into_the_same_ranking_and_figure)
{
    shell_do("mkdir layouts; printf 'azimuth,elevation\\n0,0\\n90,0\\n0,45\\n' >layouts/own.csv");
#define GRID                                                                                       \
    "earmap sweep --simulated --subjects 4 --measurements 3 --methods knn "                        \
    "--knn-subjects 1,2,2 --layout median,layouts/own.csv "
    shell_do(GRID "--figures whole --figure-format png >whole.txt && " GRID
                  "--commands cells >jobs && [ $(wc -l <jobs) = 4 ] && "
                  "for task in 1 2 3 4; do sed -n ${task}p jobs | sh; done && "
                  "earmap sweep --merge cells/*.json --figures merged --figure-format png "
                  ">merged.txt && cmp whole.txt merged.txt && diff -r whole merged");
}

TEST(the_mean_alone_is_listed)
{
    g_autoptr(json_t) json = shell_json(
        "earmap sweep --simulated --subjects 4 --conditions none --folds 2,4 --format json");
    check_that(json_is_null(json_at(json, "ranking/1/p")));
    check_that(number_at(json, "ranking/0/value") < number_at(json, "ranking/1/value"));
}

TEST(runs_of_release_1_are_ranked)
{
    g_autoptr(json_t) json = shell_json("earmap sweep --merge --format json "
                                        "\"$EARMAP_SOURCE\"/tests/golden/format_1/5e9f*.json");
    g_autofree char *path = source_path("tests/golden/format_1_run.json");
    g_autoptr(json_t) old = parse_json(read_text(path));
    assert_string_equal(json_string_value(json_at(json, "ranking/0/method")), "ridge");
    check_near(number_at(json, "ranking/0/p"), number_at(old, "tests/ridge vs mean/p/0.2-15"),
               1e-7);
}

TEST(several_databases_give_one_table)
{
    link_cipic("few", "003|010|018|020");
    g_autofree char *rows = shell_output(
        "earmap sweep --data few,simulated --subjects 4 --methods knn --measurements 5 "
        "| grep -E '^  (data|few|simulated|Data)' | sed 's/^  \\([a-z]*\\) .*/\\1/' | LC_ALL=C "
        "sort");
    assert_string_equal(rows, "  Data: CIPIC, simulated.\ndata\nfew\nsimulated\n");
    g_autofree char *pooled = shell_output("earmap sweep --data few --also-train none,simulated "
                                           "--subjects 4 --methods knn --measurements 5");
    check_contains(pooled, "\n  none  ");
    check_contains(pooled, "\n  simulated  ");
    g_autofree char *abroad = shell_output("earmap sweep --simulated --subjects 4 --test-on few "
                                           "--methods knn --measurements 5");
    check_contains(abroad, "Directional spectral distortion");
    check_refused(1, "nowhere", "earmap sweep --data few --data nowhere --methods knn");
}

RUN_TESTS(CASE(an_unfinished_sweep_is_ranked_and_mapped),
          CASE(the_ranking_covers_each_score_and_agrees_with_the_cells),
          CASE(settings_can_be_tried_one_at_a_time),
          CASE(a_method_that_ignores_a_setting_is_ranked_and_corrected_once),
          CASE(cells_run_apart_merge_into_the_same_ranking_and_figure),
          CASE(the_mean_alone_is_listed), CASE(runs_of_release_1_are_ranked),
          CASE(several_databases_give_one_table))
