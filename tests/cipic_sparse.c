/* Study 2 on the real database, through the command line. */
#include "tests/support/shell.h"

static json_t *sparse(const char *options)
{
    g_autofree char *cipic = real_data("cipic");
    return shell_json("earmap sparse --no-cache --format json --data '%s' %s", cipic, options);
}

static double sd(json_t *report, const char *method, int count)
{
    return number_at(report, "results/%s/sd_db/%d", method, count);
}

TEST(the_papers_methods_match_an_independent_implementation)
{
    static const int counts[] = {3, 5, 10, 19, 30, 44, 50, 100};
    static const struct {
        const char *method;
        double sd_db[8];
    } rows[] = {
        {"mean", {4.688, 4.693, 4.677, 4.678, 4.686, 4.688, 4.686, 4.681}},
        {"best-fit", {5.778, 5.618, 5.480, 5.364, 5.336, 5.303, 5.297, 5.273}},
        {"knn", {4.747, 4.646, 4.540, 4.429, 4.427, 4.422, 4.423, 4.397}},
        {"naive-knn", {7.853, 5.982, 4.904, 4.205, 3.737, 3.402, 3.341, 2.982}},
        {"lmmse", {4.352, 4.224, 4.149, 4.517, 5.958, 38.05, 9.02, 4.124}},
    };
    g_autoptr(json_t) report = sparse("--methods mean,best-fit,knn,naive-knn,lmmse");
    check_that(json_is_false(json_at(report, "leaked")));
    for (size_t i = 0; i < G_N_ELEMENTS(rows) * G_N_ELEMENTS(counts); i++)
        check_near(sd(report, rows[i / 8].method, counts[i % 8]) / rows[i / 8].sd_db[i % 8], 1,
                   1e-3);
}

TEST(our_method_reaches_its_targets)
{
    g_autoptr(json_t) report = sparse("--methods hybrid --measurements 3,5,19,100");
    check_between(sd(report, "hybrid", 3), sd(report, "hybrid", 5), 3.85);
    check_between(sd(report, "hybrid", 5), sd(report, "hybrid", 19), 3.68);
    check_between(sd(report, "hybrid", 19), sd(report, "hybrid", 100), 3.12);
    check_between(sd(report, "hybrid", 100), 2, 2.60);
}

/* A third of the subjects, to be quick. All 45 give 12%, and their mean 27%. */
TEST(five_directions_with_natural_contrast_tell_front_from_back)
{
    g_autoptr(json_t) report = sparse("--subjects 16 --methods hybrid --measurements 5 --contrast "
                                      "natural --metrics localization");
    check_between(number_at(report, "results/hybrid/quadrant_percent/5"),
                  number_at(report, "results/own/quadrant_percent/5"), 16);
    check_between(number_at(report, "results/hybrid/contrast/5"), 0.9, 1.1);
}

TEST(our_method_carries_over_to_another_laboratory)
{
    g_autofree char *hutubs = real_data("hutubs"),
                    *options = g_strdup_printf(
                        "--subjects 20 --methods mean,hybrid --measurements 5 --test-on '%s'",
                        hutubs);
    g_autoptr(json_t) report = sparse(options);
    check_between(sd(report, "mean", 5), 4, 6);
    check_between(sd(report, "hybrid", 5), 3, sd(report, "mean", 5) - 0.7);
}

TEST(selection_beats_plain_lmmse)
{
    g_autoptr(json_t) report = sparse("--methods lmmse,lmmse-aic --measurements 30,50");
    check_between(sd(report, "lmmse-aic", 30), 3, sd(report, "lmmse", 30));
    check_between(sd(report, "lmmse-aic", 50), 3, sd(report, "lmmse", 50));
}

TEST(a_leak_gives_zero_and_is_marked_in_every_format)
{
    g_autoptr(json_t) report = sparse("--methods lmmse --measurements 50 --leak");
    check_between(sd(report, "lmmse", 50), 0, 0.01);
    check_that(json_is_true(json_at(report, "leaked")));
    for (const char *const *format = (const char *[]){"table", "csv", "markdown", "latex", NULL};
         *format; format++) {
        g_autofree char *unmarked = shell_output("earmap sparse --subjects 4 --methods knn --leak "
                                                 "--format %s | grep knn | grep -vc leaked || true",
                                                 *format);
        assert_string_equal(unmarked, "0\n");
    }
}

TEST(a_plan_beats_an_even_spread_and_serves_as_a_layout)
{
    g_autoptr(json_t) planned = sparse("--methods lmmse --measurements 5 --layout planned");
    check_between(sd(planned, "lmmse", 5), 3, 4.224);
    shell_do("earmap sparse --subjects 4 --plan 7 --format csv >plan.csv");
    g_autoptr(json_t) given =
        shell_json("earmap sparse --subjects 4 --methods knn --layout plan.csv --format json");
    check_between(sd(given, "knn", 7), 0.1, 9);
}

TEST(a_plan_can_keep_to_ear_level)
{
    g_autofree char *elevations =
        shell_output("earmap sparse --subjects 4 --plan 7 --ear-level --format csv | tail -n +2 | "
                     "cut -d, -f3 | sort | uniq -c | xargs");
    assert_string_equal(elevations, "7 0.0\n");
}

TEST(layouts_have_their_sizes_and_bad_ones_are_named)
{
    static const char *const cases[][2] = {
        {"--layout horizontal --measurements 51", "at most 50"},
        {"--layout median --measurements 51", "at most 50"},
        {"--layout frontal --measurements 26", "at most 25"},
        {"--layout front-horizontal --measurements 26", "at most 25"},
        {"--layout front-median --measurements 26", "at most 25"},
        {"--directions 0:0,90:0,360:0", "duplicates direction 1"},
        {"--directions 0:0,0:-85", "direction 2 (azimuth 0, elevation -85) is unknown"},
        {"--directions 0:0,30:0 --measurements 3", "too few"},
        {"--ear-level --measurements 51", "at most 50"},
        {"--ear-level --plan 51", "only 50 directions at ear level"},
        {"--ear-level --directions 0:0,0:45",
         "direction 2 (azimuth 0, elevation 45) is not at ear level"},
        {"--protocol lap --layout median", "has its own layouts"},
        {"--protocol lap --measurements 3,4,5", "no layout for --measurements 4"},
        {"--layout ring", "or a CSV file"},
        {"--measurements 0", "--measurements"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_refused(2, cases[i][1], "earmap sparse --subjects 3 %s", cases[i][0]);
    check_refused(
        1, "line 3",
        "printf 'azimuth,elevation\\n0,0\\n0,180\\n' >far.csv; earmap sparse --layout far.csv");
}

RUN_TESTS(CASE(the_papers_methods_match_an_independent_implementation),
          CASE(our_method_reaches_its_targets),
          CASE(five_directions_with_natural_contrast_tell_front_from_back),
          CASE(our_method_carries_over_to_another_laboratory), CASE(selection_beats_plain_lmmse),
          CASE(a_leak_gives_zero_and_is_marked_in_every_format),
          CASE(a_plan_beats_an_even_spread_and_serves_as_a_layout),
          CASE(a_plan_can_keep_to_ear_level), CASE(layouts_have_their_sizes_and_bad_ones_are_named))
