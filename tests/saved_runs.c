/* Saved runs and sweeps, through the command line. */
#include "experiment/budget.h"
#include "experiment/run_list.h"
#include "experiment/saved_run.h"
#include "report/naming.h"
#include "report/run_entries.h"
#include "scores/sd.h"
#include "tests/support/shell.h"

#define SMALL " --subjects 4 --folds 2 --hidden 4 --landmarks 16 "
#define STORE ".local/state/earmap/runs"
#define SWEEP                                                                                      \
    "earmap sweep --simulated --subjects 4 --folds 2 --landmarks 16 --conditions intra-iso "       \
    "--hidden 2..6+2 --criteria 1,2,3/2,3 --format csv"

static GArray *stored_runs(void)
{
    g_autoptr(RunList) list = run_list_next(NULL, G_MAXINT);
    check(list->complaints->len == 0, "%s", (const char *)list->complaints->pdata[0]);
    return g_array_ref(list->runs);
}

TEST(a_saved_run_gives_the_same_report_unless_told_to_recompute)
{
    for (const char *const *command =
             (const char *[]){
                 "run --conditions intra-iso,full-pca,ridge --metrics all" SMALL,
                 "sparse --subjects 3 --methods sh,knn --sh-penalty 0.125 --directions=-30:0,45:10",
                 NULL};
         *command; command++) {
        g_autofree char *first = shell_output("earmap %s --format json", *command),
                        *second = shell_output("earmap %s --format json", *command);
        assert_string_equal(first, second); /* even the seconds */
        g_autofree char *afresh = shell_output("earmap %s --format json --no-cache", *command);
        assert_string_not_equal(first, afresh);
    }
}

/* An ear's SD is the mean of its SD at each azimuth. */
TEST(a_series_is_saved_as_its_estimates)
{
    shell_do("earmap run --conditions none --save run.json" SMALL
             "&& test $(wc -c <run.json) -lt 9000");
    g_autoptr(Result) result = saved_run_read("run.json", NULL);
    const Row mean = {"mean", 0};
    double sd_db = 0;
    for (size_t i = 0; i < result->grid.azimuth_count; i++) {
        const Estimate estimate =
            result_estimate(result, mean, (Metric){KEYS_SD_BY_AZIMUTH[EAR_LEFT], reading_place(i)});
        check_that(estimate.count == 4 && estimate.margin > 0 && estimate.margin < estimate.mean);
        sd_db += estimate.mean / (double)result->grid.azimuth_count;
    }
    const Metric left = {KEYS_SD_BY_EAR[EAR_LEFT], BAND_ALL_NAME};
    check_near(sd_db, result_estimate(result, mean, left).mean, 1e-5);
}

TEST(a_run_with_the_budget_stands_for_the_same_run_without)
{
    shell_do("rm -rf " STORE "; for more in '' --budget '--metrics sd,lsd'; do "
             "earmap run --conditions intra-pca $more" SMALL "; done");
    g_autoptr(RunList) list = run_list_next(NULL, G_MAXINT);
    g_autoptr(GArray) entries = run_entries(list, (RunOrder){.quantity = quantity_at(0)}, NULL);
    check_that(list->runs->len == 3 && entries->len == 2);
    check_that(
        settings_switch(g_array_index(entries, RunEntry, 1).head->settings, &SETTING_BUDGET));
}

TEST(the_command_that_a_run_shows_repeats_it)
{
    shell_do("rm -rf " STORE "; earmap sparse --subjects 3 --methods knn --leak "
             "--directions=-30:0,45:10 --lmmse-ridge 1e-7");
    g_autoptr(GArray) runs = stored_runs();
    const Result *run = g_array_index(runs, StoredRun, 0).head;
    g_autofree char *command = command_for("earmap", run->study, run->settings);
    g_autofree char *count = shell_output("%s >/dev/null && ls " STORE " | wc -l", command);
    assert_string_equal(count, "1\n");
}

/* The file keeps its size and its time of modification. */
TEST(changed_data_never_gets_a_saved_result)
{
    g_autofree char *cipic = real_data("cipic");
    link_cipic("own", "003|010|018");
    shell_do("mkdir own/standard_hrir_database/subject_020 && cp '%s'/*/subject_020/* "
             "own/*/subject_020/ && chmod -R u+w own/*/subject_020/",
             cipic);
    g_autofree char *before = shell_output("earmap run --data own --folds 2 --conditions none");
    shell_do("file=$(echo own/*/subject_020/*.mat); touch -r $file stamp; cat '%s'/*/subject_027/* "
             ">$file; touch -r stamp $file",
             cipic);
    g_autofree char *after = shell_output("earmap run --data own --folds 2 --conditions none");
    assert_string_not_equal(before, after);
}

TEST(a_damaged_run_is_recomputed_and_an_unwritable_store_stops_nothing)
{
    g_autofree char *expected = shell_output("rm -rf " STORE "; earmap run" SMALL);
    g_autofree char *after_damage =
        shell_output("truncate -s 2000 " STORE "/*.json; earmap run" SMALL);
    assert_string_equal(after_damage, expected);
    g_auto(Outcome) full =
        shell("cp " STORE "/*.json kept; ulimit -f 4; earmap run --no-cache" SMALL);
    g_auto(Outcome) unwritable = shell("XDG_STATE_HOME=/proc/nowhere earmap run" SMALL);
    for (const Outcome *const *outcome = (const Outcome *[]){&full, &unwritable, NULL}; *outcome;
         outcome++) {
        check_that((*outcome)->status == 0 && g_str_equal((*outcome)->output, expected));
        check_contains((*outcome)->errors, "not saved");
    }
    shell_do("cmp kept " STORE "/*");
}

TEST(a_killed_sweep_resumes_and_copies_can_share_the_store)
{
    g_autofree char *expected = shell_output("XDG_STATE_HOME=$PWD/elsewhere " SWEEP);
    check_contains(expected, "dataset,criteria,hidden,condition,sd_0.2-1,");
    check_contains(expected, "\nsimulated,\"2,3\",6,mean,");
    shell_do("rm -rf " STORE "; " SWEEP " >/dev/null & until ls " STORE
             "/*.json 2>/dev/null; do :; done; kill -KILL $!; wait; ls -i " STORE
             "/*.json >finished");
    shell_do(SWEEP " >one.csv & " SWEEP " >two.csv; wait; cmp one.csv two.csv; ls -i " STORE
                   "/*.json >all; ! grep -vxFf all finished");
    g_autofree char *resumed = read_text("one.csv");
    assert_string_equal(resumed, expected);
    g_autoptr(GArray) runs = stored_runs();
    assert_int_equal(runs->len, 6);
}

TEST(gnu_parallel_runs_the_cells_and_they_merge_into_the_same_table)
{
    g_autofree char *expected = shell_output(SWEEP);
    shell_do(SWEEP " --threads 1 --no-cache --commands \"it's \\$here\" >cells.sh && (cd / && "
                   "parallel --will-cite -j2) <cells.sh");
    g_autofree char *merged = shell_output("earmap sweep --merge it*here/*.json --format csv");
    assert_string_equal(merged, expected);
    check_refused(1, "same cell", "set -- it*here/*.json; earmap sweep --merge \"$1\" \"$1\"");
    check_refused(1, "cells.sh", "earmap sweep --merge cells.sh");
    check_refused(2, "--dims", "earmap sweep --dims 18..22");
    check_refused(2, "10000 cells", "earmap sweep --seed 1..200 --hidden 1..200");
}

TEST(figures_are_written_in_each_format)
{
    g_autofree char *kinds = shell_output(
        "for format in svg pdf png; do earmap run --conditions intra-iso" SMALL
        "--figures plots --figure-format $format >/dev/null; "
        "head -c 5 plots/intra-iso-manifold.$format | tr -cd 'A-Za-z'; done; ls plots | wc -l");
    assert_string_equal(kinds, "xmlPDFPNG39\n");
}

/* Version 1 of the format, which every later release must open. */
TEST(the_first_format_still_opens)
{
    write_text("old.json", "{\"format\":\"earmap "
                           "run\",\"version\":1,\"command\":\"sparse\",\"saved_at_us\":1,"
                           "\"fingerprint\":\"1-x\",\"folder\":null,"
                           "\"dataset\":{\"name\":\"simulated\",\"simulated\":true,\"subject_"
                           "names\":[\"a\",\"b\"]},\"seconds\":{\"total\":1},"
                           "\"settings\":{\"methods\":\"knn\",\"leak\":true,\"seed\":4},"
                           "\"figures\":{\"measurements\":[3,5],\"knn\":[1,2,3,5]}}");
    g_autoptr(Result) result = saved_run_read("old.json", NULL);
    check_that(result && result_is_leaked(result) &&
               settings_number(result->settings, &SETTING_SEED) == 4);
    check_near(result_estimate(result, (Row){"knn", 5}, METRIC_SD).mean, 4, 0);
    check_refused(
        1, "newer earmap",
        "sed 's/\"version\":1/\"version\":3/' old.json >new.json; earmap sweep --merge new.json");
}

RUN_TESTS(CASE(a_saved_run_gives_the_same_report_unless_told_to_recompute),
          CASE(a_series_is_saved_as_its_estimates),
          CASE(a_run_with_the_budget_stands_for_the_same_run_without),
          CASE(the_command_that_a_run_shows_repeats_it),
          CASE(changed_data_never_gets_a_saved_result),
          CASE(a_damaged_run_is_recomputed_and_an_unwritable_store_stops_nothing),
          CASE(a_killed_sweep_resumes_and_copies_can_share_the_store),
          CASE(gnu_parallel_runs_the_cells_and_they_merge_into_the_same_table),
          CASE(figures_are_written_in_each_format), CASE(the_first_format_still_opens))
