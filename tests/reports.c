/* What the studies print for people, and the figures that they write. */
#include "experiment/saved_run.h"
#include "report/annotations.h"
#include "report/result_sheets.h"
#include "report/score_plots.h"
#include "report/table_formats.h"
#include "tests/support/shell.h"

#define RUN                                                                                        \
    "earmap run --simulated --subjects 6 --folds 2 --hidden 3 --conditions intra-pca,full-pca "
#define SPARSE "earmap sparse --simulated --subjects 4 --methods mean,knn "

static void check_matches(const char *text, const char *pattern)
{
    check(g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0), "no '%s' in:\n%s", pattern,
          text);
}

TEST(tables_of_every_score_fit_80_columns)
{
    g_autofree char *text = shell_output(RUN "--metrics all --paper; " SPARSE
                                             "--metrics all --measurements 2,3,4,5,6,7,8,9,10,11");
    check(!g_regex_match_simple("^.{81}", text, G_REGEX_MULTILINE, 0), "too wide:\n%s", text);
    check_matches(text, "Quadrant %.* Contrast\n(.+\n)+  Other's ears.*\n(.+\n)*  Own ears");
    check_matches(text, "Quadrant errors, by a model.*\n.*\n  mean .*\n(.*\\+/-.*\n)?   contrast");
    check_matches(text, "come from a model");
    check_matches(text, "Paired t-tests of SD, 0.2-15 kHz\n.*\n  Intra-PCA - Mean");
    check_matches(text, "paper, I and III.* 0\\.351 +0\\.279\n +paper, IV +0\\.368 +0\\.271");
    check_matches(text, "^  directions .* 11$");
}

TEST(a_footnote_explains_only_the_columns_that_are_there)
{
    g_autofree char *text = shell_output(RUN "--table models");
    check_matches(text, "resid\\. +kept");
    check_matches(text, "kept:\\s+the\\s+share");
    check(!strstr(text, "edges") && !strstr(text, "conn."), "%s", text);
}

TEST(with_no_claim_to_test_the_paper_table_says_what_to_run)
{
    g_autofree char *text = shell_output(SPARSE "--measurements 2 --table paper"),
                    *latex = shell_output(SPARSE "--measurements 2 --table paper --format latex"),
                    *json = shell_output(SPARSE "--measurements 2 --table paper --format json"),
                    *markdown = shell_output(SPARSE "--measurements 2 --paper --format markdown");
    check_matches(text, "run\\s+all\\s+methods");
    check_matches(markdown, "run all methods");
    check_that(!strstr(text, "the paper says") && !strstr(markdown, "the paper says"));
    check(!g_regex_match_simple("^[^%\n]", latex, G_REGEX_MULTILINE, 0), "%s", latex);
    assert_string_equal(json, "[]\n");
}

TEST(every_sheet_for_the_screen_has_a_header)
{
    shell_do(SPARSE "--measurements 2 --save few.json");
    g_autoptr(Result) result = saved_run_read("few.json", NULL);
    const Report report = {.result = result, .is_narrow = true};
    g_autoptr(GArray) sheets = result_sheets(&report, NULL);
    check_that(sheets->len > 2);
    for (size_t i = 0; i < sheets->len; i++) {
        g_autoptr(Table) table = sheet_table(&report, &g_array_index(sheets, ResultSheet, i));
        check(table_columns(table) > 0, "%s", table->title);
    }
}

TEST(a_table_of_the_intraconic_part_says_so)
{
    g_autofree char *text = shell_output(RUN "--score intraconic --budget --table budget,tests");
    check_matches(text, "^Error budget.*intraconic part only");
    check_matches(text, "^Paired t-tests.*intraconic part only");
}

TEST(latex_has_each_figure_with_its_interval_and_the_best_in_bold)
{
    g_autofree char *latex = shell_output(RUN "--format latex");
    g_autoptr(json_t) json = shell_json(RUN "--format json");
    g_autofree char *best = g_strdup_printf("& \\textbf{\\boldmath $%.3f \\pm %.3f$} \\\\",
                                            number_at(json, "results/mean/sd_db/0.2-15"),
                                            number_at(json, "results/mean/sd_margin95_db/0.2-15"));
    check_contains(latex, best);
    check_contains(latex, "Data: simulated (not real ears), 6 subjects");
    check_that(!strstr(latex, "+/-") && !strstr(latex, "edges &"));
}

TEST(a_starred_change_is_a_number_for_programs)
{
    g_autoptr(Table) table = table_new("Changes");
    table_headings(table, (const char *[]){"of", "dB"}, 2);
    table_row(table, TONE_PLAIN, "a_b");
    table_tested_change(table, TONE_PLAIN, 2, 12.345678, 0.5, 0.049);
    table_row(table, TONE_PLAIN, "c");
    table_tested_change(table, TONE_PLAIN, 2, -0.25, 0.5, 0.05);
    g_autoptr(GString) out = g_string_new(NULL);
    table_as_csv(table, out);
    assert_string_equal(out->str, "of,dB,dB_margin\na_b,12.35,0.50\nc,-0.25,0.50\n");
    table_as_latex(table, out);
    check_contains(out->str,
                   "a\\_b & $+12.35 \\pm 0.50$\\rlap{$^*$} \\\\\nc & $-0.25 \\pm 0.50$ \\\\");
}

TEST(a_runaway_point_is_marked_and_spares_the_others)
{
    static const double curve_db[] = {4.35, 4.22, 4.15, 5.96, 38, 4.12};
    g_autoptr(Plot) plot = plot_new(g_strdup("lmmse"), "n", "dB");
    const Series *series = plot_add_method(plot, "lmmse", MARK_LINE, "lmmse");
    for (size_t i = 0; i < G_N_ELEMENTS(curve_db); i++)
        series_add(series, (double)i, curve_db[i], 0.2);
    plot_spare_runaways(plot);
    Axis x, y;
    plot_frame(plot, 1, &x, &y);
    check_that(y.min < 3.92 && y.max > 6.16 && y.max < 7);
    g_autoptr(GArray) clips = plot_clips(plot, &x, &y);
    check_that(clips->len == 1 && g_str_equal(g_array_index(clips, Clip, 0).text, "38"));
}

TEST(figures_have_their_size_and_say_what_they_show)
{
    /* A PNG gives its width and height in bytes 16 to 23, here at 300 to the inch. */
    g_autofree char *text = shell_output(
        SPARSE "--measurements 3,5 --metrics localization --save run.json --figures plots "
               "--figure-format png --figure-size 3x2in; cd plots; ls; "
               "od -An -tu4 --endian=big -j16 -N8 curve.png");
    check_matches(text, "^curve-polar.png\ncurve-quadrant.png$[\\s\\S]*^medians.png$");
    check_matches(text, "^ *900 +600$");
    check_refused(2, "--figure-size", SPARSE "--figures plots --figure-size 85x60");

    g_autoptr(Result) result = saved_run_read("run.json", NULL);
    g_autoptr(GPtrArray) plots = quantity_plots(result, quantity_named("quadrant_percent"));
    const Plot *errors = plots->pdata[0];
    check_that(plots->len == 2 && strstr(((const Plot *)plots->pdata[1])->title, "contrast"));
    check_contains(errors->subtitle, "4 subjects, both ears, leaving one out");
    assert_int_equal(errors->series->len, 4);
    const Estimate knn = result_estimate(result, (Row){"knn", 5}, (Metric){"quadrant_percent", ""});
    check_near(series_points(errors->series->pdata[1])[1].extra, knn.margin, 1e-5);
}

TEST(a_column_of_many_panels_goes_on_in_further_files)
{
    g_autofree char *heights = shell_output(
        "earmap run --simulated --subjects 4 --folds 2 --only-fold 1 --conditions full-pca "
        "--dims 2 --hidden 2 --figures tall --figure-size column >tables; "
        "for f in tall/*components*; do grep -om1 'height=\"[0-9]*' $f | tr -d 'a-z=\"'; done");
    check_matches(heights, "\\A([1-6]\\d\\d\n){2}\\z");
}

RUN_TESTS(CASE(a_column_of_many_panels_goes_on_in_further_files),
          CASE(tables_of_every_score_fit_80_columns),
          CASE(a_footnote_explains_only_the_columns_that_are_there),
          CASE(with_no_claim_to_test_the_paper_table_says_what_to_run),
          CASE(every_sheet_for_the_screen_has_a_header),
          CASE(a_table_of_the_intraconic_part_says_so),
          CASE(latex_has_each_figure_with_its_interval_and_the_best_in_bold),
          CASE(a_starred_change_is_a_number_for_programs),
          CASE(a_runaway_point_is_marked_and_spares_the_others),
          CASE(figures_have_their_size_and_say_what_they_show))
