/* A sweep's ranking and figures, on made-up results and through the command. */
#include "datasets/simulated.h"
#include "experiment/sweep.h"
#include "manifold/embedding_settings.h"
#include "report/sweep_plots.h"
#include "report/sweep_report.h"
#include "report/tiles.h"
#include "tests/support/databases.h"
#include "tests/support/experiments.h"
#include "tests/support/shell.h"

#define SPARSE "earmap sweep --simulated --subjects 5 --measurements 3,7 "

/* Three subjects, on whom full-pca is `gain` - 1, `gain` and `gain` + 1 ahead of the mean. */
static Result *result_with_gain(Settings settings, double gain)
{
    Result *result = result_new(&STUDY_ANTHROPOMETRIC, settings);
    result->dataset_name = g_strdup("made up");
    for (size_t i = 0; i < 3; i++)
        g_ptr_array_add(result->subject_names, g_strdup_printf("%zu", i));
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

static void expand(GArray *cells, const Setting *setting, const char *text)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    check_that(sweep_add_values(values, setting, text, NULL) &&
               sweep_multiply(cells, setting, values, settings_parse, NULL));
}

/* Whether the first cell's predictions must be computed again once the sweep has left it. */
static bool forgets_predictions(const Setting *swept, const char *values)
{
    const Study *study = &STUDY_ANTHROPOMETRIC;
    g_autoptr(Engine) engine = engine_new(1, engine_spare_bytes());
    const Experiment experiment = experiment_on(engine, simulated_open(4), study,
                                                settings_from(study, "folds=2 conditions=ridge"));
    g_autoptr(GArray) cells =
        g_array_append_vals(g_array_new(false, false, sizeof(Settings)), &experiment.settings, 1);
    expand(cells, swept, values);
    const Request request = experiment_predictions(&experiment, method_named("ridge"), 0, false);
    g_autoptr(Run) first = run_to_end(engine, &request, 1);
    sweep_release(engine, study, cells, 1);
    /* The first run still holds its value, so a new one cannot have that address. */
    g_autoptr(Run) second = run_to_end(engine, &request, 1);
    const Predictions *before = run_value(first, 0), *after = run_value(second, 0);
    return before->heads != after->heads;
}

TEST(a_sweep_keeps_predicted_heads_only_to_score_them_another_way)
{
    check_that(forgets_predictions(&SETTING_DIMS, "2,3"));
    check_that(!forgets_predictions(&SETTING_METRICS, "sd/lsd"));
}

TEST(an_unfinished_sweep_is_ranked_and_mapped)
{
    const Setting *hidden = setting_named(STUDY_ANTHROPOMETRIC.settings, "hidden");
    const Settings pca = settings_with((Settings){0}, &SETTING_CONDITIONS, "full-pca");
    g_autoptr(GArray) cells = g_array_append_vals(g_array_new(false, false, sizeof pca), &pca, 1);
    expand(cells, &SETTING_DIMS, "4,2,3");
    expand(cells, hidden, "5,9");
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_unref);
    const Sweep sweep = {.study = &STUDY_ANTHROPOMETRIC, .cells = cells, .results = results};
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
    ranking_add_findings(table, &sweep, quantity_at(0));
    check_contains((char *)table->notes->pdata[1], "1 of 3 beats the mean");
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

TEST(a_repeated_option_adds_values)
{
    g_autoptr(json_t) json =
        shell_json("earmap sweep --simulated --subjects 4 --folds 2 --conditions ridge --inputs x1 "
                   "--inputs d5,d6/x3 --seed 1 --seed 2 --format json");
    assert_int_equal(json_array_size(json_at(json, "cells")), 3 * 2);
}

TEST(cells_of_another_sweep_are_not_merged_and_missing_ones_are_named)
{
#define CELLS(values) SPARSE "--methods knn --knn-subjects " values " --commands shared"
    shell_do(CELLS("1..3") " | sh && " CELLS("2,4") " >jobs && sh jobs");
    check_refused(1, "different sweeps", "earmap sweep --merge shared/*.json");
    g_autoptr(json_t) json = shell_json("earmap sweep --merge shared/*-of-2-*.json --format json");
    assert_int_equal(json_array_size(json_at(json, "cells")), 2);
    g_auto(Outcome) partial = shell("earmap sweep --merge shared/cell-0000[13]-of-3-*.json");
    check_that(partial.status == 0);
    check_contains(partial.errors, "1 of the 3 cells in shared is missing");
    check_contains(partial.errors, "again: 2\n");
}

/* The recipe is taken from the manual, and Slurm is played by two scripts. */
TEST(the_slurm_recipe_keeps_to_the_largest_array)
{
    shell_do(
        "mkdir -p slurm/bin && cd slurm && seq 7 | sed 's/.*/echo & >>done/' >jobs && "
        "printf '#!/bin/sh\\necho MaxArraySize = 3\\n' >bin/scontrol && "
        "printf '#!/bin/sh\\nlast=${2#--array=0-}; [ $last -lt 3 ] || exit 1\\n"
        "for i in $(seq 0 $last); do SLURM_ARRAY_TASK_ID=$i sh -c \"$4\"; done\\n' >bin/sbatch && "
        "chmod +x bin/* && sed -n '/^limit=/,/^```/p' \"$EARMAP_SOURCE\"/docs/sweeps.md | "
        "sed '$d' >recipe && PATH=$PWD/bin:$PATH sh -e recipe");
    g_autofree char *done = shell_output("sort slurm/done | tr -d '\\n'");
    assert_string_equal(done, "1234567");
}

TEST(any_two_cells_can_be_tested)
{
    const char *sweep = SPARSE "--methods knn --knn-subjects 1..3 --format json";
    g_autoptr(json_t) json = shell_json("%s --against knn-subjects=2", sweep),
                      by_number = shell_json("%s --against 2", sweep);
    check_that(json_equal(json, by_number) && number_at(json, "reference_cell") == 1);
    for (size_t i = 0; i < 6; i++) {
        json_t *entry = json_at(json, "ranking/%zu", i);
        const double cell = number_at(entry, "cell"), count = number_at(entry, "count");
        double own[5], other[5];
        for (size_t j = 0; j < 5; j++) {
            own[j] =
                number_at(json, "cells/%g/results/knn/sd_by_subject_db/%g/%zu", cell, count, j);
            other[j] = number_at(json, "cells/1/results/knn/sd_by_subject_db/%g/%zu", count, j);
        }
        const Estimate test = estimate_difference(own, other, 5);
        check_near(number_at(entry, "difference"), test.mean, 1e-6);
        if (cell != 1)
            check_near(number_at(entry, "p"), test.p, 1e-5);
    }
    check_refused(2, "names 0", "%s --against knn-subjects=4", sweep);
    check_refused(2, "names 2", "%s --seed 1,2 --against knn-subjects=1", sweep);
    check_refused(2, "from 1 to 3", "%s --against 4", sweep);
}

TEST(another_laboratory_s_level_moves_no_ranking)
{
    write_database("home", (Laboratory){.count = 6});
    write_database("level", (Laboratory){.first = 6, .count = 4});
    write_database("loud", (Laboratory){.first = 6, .count = 4, .level_db = 20});
    const char *sweep =
        "earmap sweep --data home --conditions ridge --inputs x1/d5/all --format json";
    g_autoptr(json_t) level = shell_json("%s --test-on level", sweep),
                      loud = shell_json("%s --test-on loud", sweep),
                      mixed = shell_json("%s --folds 3 --test-on none,loud", sweep);
    assert_int_equal(json_array_size(json_at(loud, "ranking")), 3);
    assert_int_equal(json_array_size(json_at(mixed, "ranking")), 6);
    for (size_t i = 0; i < 3; i++) {
        check_that(is_of(json_at(mixed, "ranking/%zu", i), KEY_DIRECTIONAL_SD));
        check_near(number_at(loud, "ranking/%zu/value", i),
                   number_at(level, "ranking/%zu/value", i), 1e-3);
    }
    json_t *quiet = json_at(level, "cells/0/results/mean"),
           *shifted = json_at(loud, "cells/0/results/mean");
    check_near(number_at(shifted, KEY_LEVEL_OFFSET), number_at(quiet, KEY_LEVEL_OFFSET) - 20, 1e-3);
    check_near(number_at(shifted, KEY_LEVELLED_SD), number_at(quiet, KEY_LEVELLED_SD), 1e-3);
    check_near(number_at(shifted, "directional_sd_by_band_db/4-8"),
               number_at(quiet, "directional_sd_by_band_db/4-8"), 1e-3);
}

TEST(no_column_comes_twice)
{
    g_autofree char *header =
        shell_output(SPARSE "--methods knn --metrics ild --format csv | head -1");
    check_contains(header, ",sd_0.2-8,sd_db,margin95,ild_error_db,");
    g_autofree char *doubled =
        shell_output(SPARSE "--methods knn --format csv | head -1 | tr , '\\n' | sort | uniq -d");
    assert_string_equal(doubled, "");
}

TEST(repeats_are_the_mean_of_their_seeds_and_widen_the_test)
{
    const char *sweep = "earmap sweep --simulated --subjects 6 --folds 2 --conditions intra-pca "
                        "--hidden 2 --dims 2,3 --against 1 --format json";
    g_autoptr(json_t) repeated = shell_json("%s --repeats 3", sweep),
                      single = shell_json("%s", sweep);
    json_t *row = json_at(repeated, "cells/1/results/intra-pca");
    double sum = 0;
    for (int seed = 1; seed <= 3; seed++)
        sum += number_at(row, "by_seed/sd_db/%d", seed);
    check_near(number_at(row, "sd_db/0.2-15"), sum / 3, 1e-6);
    check_near(number_at(row, "by_seed/sd_db/1"),
               number_at(single, "cells/1/results/intra-pca/sd_db/0.2-15"), 1e-6);
    json_t *entry = json_at(repeated, "ranking/%d", number_at(repeated, "ranking/0/cell") == 0);
    check_that(number_at(entry, "seed_margin95") > 0);
    check_that(json_is_boolean(json_at(entry, "within_seed_noise")));
}

TEST(a_plug_in_runs_in_every_cell_and_never_in_a_merge)
{
    shell_do("printf 'echo >>calls\\nexec /usr/bin/python3 "
             "\"$EARMAP_SOURCE\"/examples/from_anthropometry.py \"$@\"\\n' >mine.sh; "
             "earmap sweep --simulated --subjects 4 --folds 2 --conditions ridge --inputs x1/x3 "
             "--plugin 'mine=sh mine.sh' --commands outside | sh && [ $(wc -l <calls) = 4 ] && rm "
             "calls");
    g_autofree char *rows =
        shell_output("earmap sweep --merge outside/*.json | grep -c ' mine '; [ ! -e calls ]");
    assert_string_equal(rows, "2\n");
}

RUN_TESTS(CASE(repeats_are_the_mean_of_their_seeds_and_widen_the_test),
          CASE(a_plug_in_runs_in_every_cell_and_never_in_a_merge),
          CASE(a_repeated_option_adds_values),
          CASE(cells_of_another_sweep_are_not_merged_and_missing_ones_are_named),
          CASE(the_slurm_recipe_keeps_to_the_largest_array), CASE(any_two_cells_can_be_tested),
          CASE(another_laboratory_s_level_moves_no_ranking), CASE(no_column_comes_twice),
          CASE(a_sweep_keeps_predicted_heads_only_to_score_them_another_way),
          CASE(an_unfinished_sweep_is_ranked_and_mapped),
          CASE(the_ranking_covers_each_score_and_agrees_with_the_cells),
          CASE(settings_can_be_tried_one_at_a_time),
          CASE(a_method_that_ignores_a_setting_is_ranked_and_corrected_once),
          CASE(cells_run_apart_merge_into_the_same_ranking_and_figure),
          CASE(the_mean_alone_is_listed), CASE(runs_of_release_1_are_ranked),
          CASE(several_databases_give_one_table))
