/* Study 1 on the real database, through the command line. */
#include "hrtf/distortion.h"
#include "tests/support/shell.h"

static json_t *study(const char *options)
{
    g_autofree char *cipic = real_data("cipic");
    return shell_json("earmap run --no-cache --format json --data '%s' %s", cipic, options);
}

static double correlation(json_t *report, const char *with, int component)
{
    return number_at(report, "results/intra-iso/correlation/%s/%d", with, component - 1);
}

TEST(the_default_study_reproduces)
{
    /* From an independent implementation in NumPy. */
    static const double mean_db[BAND_COUNT] = {1.299, 1.853, 2.268, 3.477, 5.859, 2.952, 4.667};
    g_autoptr(json_t) report = study("");
    check_near(number_at(report, "dataset/subjects"), 35, 0);
    check_that(json_is_false(json_at(report, "dataset/simulated")));
    check_near(number_at(report, "results/intra-iso/graph/edges"), 2192512, 0);
    check_near(number_at(report, "results/intra-iso/graph/components"), 1, 0);
    for (size_t band = 0; band < BAND_COUNT; band++)
        check_near(number_at(report, "results/mean/sd_db/%s", BANDS[band].name), mean_db[band],
                   0.002);
    check_between(number_at(report, "results/intra-iso/sd_db/0.2-15"), 4.5, 4.85);
    check_between(number_at(report, "results/full-iso/sd_db/0.2-15"), 4.5, 4.95);
    for (const char *const *kind = (const char *[]){"intra", "full", NULL}; *kind; kind++) {
        check_between(
            number_at(report, "tests/%s-iso vs %s-pca/difference_db/0.2-15", *kind, *kind), -2, 0);
        check_between(number_at(report, "tests/%s-iso vs %s-pca/p/0.2-15", *kind, *kind), 0, 0.05);
    }
    check_between(correlation(report, "elevation", 1), 0.92, 1);
    check_between(correlation(report, "azimuth_left", 2), 0.83, 1);
    check_between(correlation(report, "azimuth_right", 2), -1, -0.83);
    check_between(number_at(report, "results/full-pca/variance_kept/4"), 0.88, 0.895);
    check_near(number_at(report, "results/intra-pca/variance_kept/4"), 0.74, 0.01);
}

TEST(without_criteria_elevation_is_lost)
{
    g_autoptr(json_t) report =
        study("--criteria none --conditions intra-iso --only-fold 1 --landmarks 64");
    for (int component = 1; component <= 5; component++)
        check_between(correlation(report, "elevation", component), -0.7, 0.7);
}

TEST(every_set_of_criteria_gives_its_components)
{
    static const struct {
        const char *criteria;
        int components;
    } cases[] = {{"1,2,3", 1},  {"2,3", 1},  {"1,3", 2}, {"3", 2 * 3},
                 {"1,2", 1250}, {"2", 1250}, {"1", 2500}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *options = g_strconcat(
            "--subjects 4 --folds 4 --only-fold 2 --hidden 10 --conditions full-iso --criteria ",
            cases[i].criteria, NULL);
        g_autoptr(json_t) report = study(options);
        check_near(number_at(report, "results/full-iso/graph/components"), cases[i].components, 0);
        /* On three subjects the network learns nothing of a split graph, so the figure depends on
         * the draw of the landmarks. It must only be that of some real spectra. */
        check_between(number_at(report, "results/full-iso/sd_db/0.2-15"), 3, 16);
    }
}

TEST(threads_change_no_figure)
{
    g_autoptr(json_t) one = study("--subjects 6 --folds 2 --shuffle --threads 1"),
                      two = study("--subjects 6 --folds 2 --shuffle --threads 2");
    check_that(json_equal(json_at(one, "results"), json_at(two, "results")));
}

TEST(the_intraconic_score_is_lower)
{
    g_autoptr(json_t) report = study("--score intraconic --conditions none");
    check_between(number_at(report, "results/mean/sd_db/0.2-15"), 3.8, 4);
}

TEST(ridge_beats_the_mean_on_these_folds_and_on_shuffled_ones)
{
    g_autoptr(json_t) report = study("--conditions ridge");
    check_between(number_at(report, "tests/ridge vs mean/difference_db/0.2-15"), -0.2, -0.06);
    check_between(number_at(report, "tests/ridge vs mean/p/0.2-15"), 0, 0.05);
    g_autoptr(json_t) shuffled = study("--conditions ridge --shuffle --seed 7");
    check_between(number_at(shuffled, "tests/ridge vs mean/difference_db/0.2-15"), -0.2, -0.06);
}

TEST(with_no_measures_ridge_is_the_mean_of_both_ears)
{
    g_autoptr(json_t) report = study("--conditions ridge --without all");
    check_near(number_at(report, "results/ridge/sd_db/0.2-15"), 4.645, 0.002);
}

RUN_TESTS(CASE(ridge_beats_the_mean_on_these_folds_and_on_shuffled_ones),
          CASE(with_no_measures_ridge_is_the_mean_of_both_ears), CASE(the_default_study_reproduces),
          CASE(without_criteria_elevation_is_lost),
          CASE(every_set_of_criteria_gives_its_components), CASE(threads_change_no_figure),
          CASE(the_intraconic_score_is_lower))
