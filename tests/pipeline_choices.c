/* The choices of study 1's pipeline, and its error budget, through the real program. */
#include "hrtf/distortion.h"
#include "methods/anthropometric/bands.h"
#include "tests/support/databases.h"
#include "tests/support/shell.h"

#define FEW " --folds 3 --only-fold 1 --hidden 3 --landmarks 16 "
#define SMALL "earmap run --simulated --subjects 6" FEW

static json_t *study(const char *options)
{
    return shell_json(SMALL "--format json %s", options);
}

static double sd_in(json_t *report, const char *method, const char *band)
{
    return number_at(report, "results/%s/sd_db/%s", method, band);
}

static double sd_of(json_t *report, const char *method)
{
    return sd_in(report, method, "0.2-15");
}

static double budget_of(json_t *report, const char *method, const char *step)
{
    return number_at(report, "results/%s/budget_db/%s", method, step);
}

TEST(the_mean_stands_in_outside_the_band)
{
    static const char *const methods[] = {"intra-iso", "dtf-pca", "ridge"};
    for (const char *const *part = (const char *[]){"full", "intraconic", NULL}; *part; part++) {
        g_autoptr(json_t) report = shell_json(
            SMALL "--format json --conditions intra-iso,dtf-pca,ridge --band 4-8 --score %s",
            *part);
        for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
            for (size_t band = 0; band < NARROW_BANDS; band++) {
                const char *name = BANDS[band].name;
                const double gap = sd_in(report, methods[i], name) - sd_in(report, "mean", name);
                check((fabs(gap) > 1e-5) == g_str_equal(name, "4-8"), "%s in %s: %g", methods[i],
                      name, gap);
            }
        }
    }
}

TEST(each_sub_band_is_predicted_as_it_would_be_alone)
{
    g_autoptr(json_t) both = study("--conditions full-iso --band 2-4+8-15"),
                      low = study("--conditions full-iso --band 2-4"),
                      high = study("--conditions full-iso --band 8-15");
    check_near(sd_in(both, "full-iso", "2-4"), sd_in(low, "full-iso", "2-4"), 0);
    check_near(sd_in(both, "full-iso", "8-15"), sd_in(high, "full-iso", "8-15"), 0);
    check_near(sd_in(both, "full-iso", "4-8"), sd_in(both, "mean", "4-8"), 0);
}

/* From 4 to 5 kHz there are 12 bins, so PCA loses nothing, and it is linear. */
TEST(with_every_component_the_mean_place_is_the_mean_and_the_own_place_is_perfect)
{
    g_autoptr(json_t) report = study("--conditions intra-pca,full-pca,dtf-pca --band 4-5 --dims 12 "
                                     "--regressor direction --budget");
    for (const char *const *name = (const char *[]){"intra-pca", "full-pca", "dtf-pca", NULL};
         *name; name++) {
        check_near(sd_of(report, *name), sd_of(report, "mean"), 1e-4);
        check_near(budget_of(report, *name, "own_place"),
                   budget_of(report, *name, "representation"), 1e-4);
        check_between(budget_of(report, *name, "own_place"), 0.1, sd_of(report, "mean") - 1e-3);
    }
}

TEST(the_budget_changes_no_prediction_and_its_last_step_is_the_direction_regressor)
{
    g_autoptr(json_t) with = study("--budget"), without = study(""),
                      direction = study("--regressor direction");
    for (const char *const *name = (const char *[]){"intra-iso", "full-iso", "full-pca", NULL};
         *name; name++) {
        check_near(sd_of(with, *name), sd_of(without, *name), 0);
        check_near(budget_of(with, *name, "direction_only"), sd_of(direction, *name), 1e-5);
        check_between(budget_of(with, *name, "own_place"), budget_of(with, *name, "representation"),
                      budget_of(with, *name, "direction_only"));
    }
    check_near(budget_of(with, "full-iso", "representation"), 0, 1e-5);
    check_that(!json_object_get(json_at(with, "results/mean"), "budget_db"));
    check_that(!json_object_get(json_at(without, "results/full-iso"), "budget_db"));
    assert_int_equal(json_object_size(json_at(with, "tests")),
                     json_object_size(json_at(without, "tests")));

    g_autofree char *text = shell_output(SMALL "--conditions full-pca --budget"),
                    *own = g_strdup_printf(" %.3f ", budget_of(with, "full-pca", "own_place"));
    check_contains(strstr(text, "Error budget"), own);
    g_auto(Outcome) idle = shell(SMALL "--conditions ridge --budget");
    check_contains(idle.errors, "--budget adds nothing");
}

TEST(own_places_are_found_on_every_kind_of_graph)
{
    for (const char *const *graph = (const char *[]){"--criteria none", "--criteria 3", "--k 4",
                                                     "--k 24", "--metric cosine", NULL};
         *graph; graph++) {
        g_autoptr(json_t) report =
            shell_json(SMALL "--format json --conditions full-iso --budget %s", *graph);
        check_between(budget_of(report, "full-iso", "own_place"), 0.1,
                      budget_of(report, "full-iso", "direction_only") - 0.1);
    }
}

/* Four subjects train, so K is 15 unless it is given. */
TEST(rebuild_k_follows_k_and_leaves_the_embedding_alone)
{
    g_autoptr(json_t) usual = study("--conditions full-iso --coordinates usual.csv"),
                      same = study("--conditions full-iso --rebuild-k 15"),
                      fewer = study("--conditions full-iso --rebuild-k 2 --coordinates fewer.csv"),
                      by_k = study("--conditions full-iso --k 9"),
                      by_both = study("--conditions full-iso --k 9 --rebuild-k 9");
    check_near(sd_of(same, "full-iso"), sd_of(usual, "full-iso"), 0);
    check_near(sd_of(by_both, "full-iso"), sd_of(by_k, "full-iso"), 0);
    check_that(sd_of(fewer, "full-iso") != sd_of(usual, "full-iso"));
    shell_do("cmp usual.csv fewer.csv");
}

static double residual_on(const char *folder, const char *condition, const char *metric)
{
    g_autoptr(json_t) report =
        shell_json("earmap run --data %s" FEW "--format json --conditions %s --metric %s", folder,
                   condition, metric);
    return number_at(report, "results/%s/residual_variance/1", condition);
}

TEST(a_subjects_level_is_lost_on_dtf_spectra_and_on_the_correlation_metric)
{
    write_database("level", (Laboratory){.count = 6});
    write_database("loud", (Laboratory){.count = 6});
    write_subject("loud/s4.sofa", 3, 20);
    check_near(residual_on("loud", "dtf-pca", "euclidean"),
               residual_on("level", "dtf-pca", "euclidean"), 1e-4);
    check_near(residual_on("loud", "full-iso", "correlation"),
               residual_on("level", "full-iso", "correlation"), 1e-3);
    check_between(fabs(residual_on("loud", "full-iso", "cosine") -
                       residual_on("level", "full-iso", "cosine")),
                  0.005, 1);
}

TEST(repeats_average_the_seeds_that_follow)
{
    g_autoptr(json_t) both = study("--conditions intra-iso --seed 4 --repeats 2"),
                      first = study("--conditions intra-iso --seed 4"),
                      second = study("--conditions intra-iso --seed 5");
    check_that(sd_of(first, "intra-iso") != sd_of(second, "intra-iso"));
    check_near(sd_of(both, "intra-iso"),
               (sd_of(first, "intra-iso") + sd_of(second, "intra-iso")) / 2, 1e-5);
}

/* At 8,613 Hz one ERB is 954.4 Hz, which is 11.08 bins. At 258 Hz it is less than one. */
TEST(smoothing_spreads_a_bin_over_one_erb)
{
    const Settings settings = settings_with((Settings){0}, &SETTING_SMOOTHING, "erb");
    g_auto(BandFilter) filter = band_filter_new(settings, (Bins){.count = FULL_BINS});
    g_auto(Matrix) spikes = matrix_new(1, FULL_BINS), smoothed = matrix_new(1, FULL_BINS);
    spikes.data[2] = spikes.data[99] = 1;
    band_filter_apply(&filter, spikes, smoothed);
    check_near(smoothed.data[2], 1, 1e-6);
    check_near(smoothed.data[99], 1 / 11.081, 1e-4);
    check_near(smoothed.data[92], 0, 0);
    check_near(smoothed.data[106], 0, 0);
}

TEST(smoothing_changes_what_is_learnt_and_not_what_is_scored_against)
{
    g_autoptr(json_t) smooth = study("--conditions full-pca,ridge --smoothing erb --budget"),
                      plain = study("--conditions full-pca,ridge");
    check_near(sd_of(smooth, "mean"), sd_of(plain, "mean"), 0);
    check_that(sd_of(smooth, "ridge") != sd_of(plain, "ridge"));
    check_that(sd_of(smooth, "full-pca") != sd_of(plain, "full-pca"));
    check_between(budget_of(smooth, "full-pca", "representation"), 0.05, 2);
}

TEST(bad_values_are_refused_with_the_remedy)
{
    static const char *const cases[][2] = {
        {"--band 8-4", "LO-HI in kHz"},
        {"--band 4000-8000", "LO-HI in kHz"},
        {"--band 4", "LO-HI in kHz"},
        {"--band 1-2-3", "LO-HI in kHz"},
        {"--band 4-4.05", "LO-HI in kHz"},
        {"--band 16-20", "LO-HI in kHz"},
        {"--band 2-8+4-15", "rising sub-bands"},
        {"--band 4-4.3", "4-4.3 has 3 frequencies"},
        {"--smoothing third", "none, erb"},
        {"--regressor tree", "network, ridge, direction"},
        {"--rebuild-k -1", "from 1 to 500"},
        {"--metric precomputed", "euclidean, cosine, correlation"},
        {"--repeats 0", "from 1 to 100"},
        {"--conditions dtf-nothing", "SPECTRA-EMBEDDING"},
        {"--conditions full-tsne --dims 4", "--dims"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_refused(2, cases[i][1], SMALL "%s", cases[i][0]);
}

RUN_TESTS(CASE(the_mean_stands_in_outside_the_band),
          CASE(each_sub_band_is_predicted_as_it_would_be_alone),
          CASE(with_every_component_the_mean_place_is_the_mean_and_the_own_place_is_perfect),
          CASE(the_budget_changes_no_prediction_and_its_last_step_is_the_direction_regressor),
          CASE(own_places_are_found_on_every_kind_of_graph),
          CASE(rebuild_k_follows_k_and_leaves_the_embedding_alone),
          CASE(a_subjects_level_is_lost_on_dtf_spectra_and_on_the_correlation_metric),
          CASE(repeats_average_the_seeds_that_follow), CASE(smoothing_spreads_a_bin_over_one_erb),
          CASE(smoothing_changes_what_is_learnt_and_not_what_is_scored_against),
          CASE(bad_values_are_refused_with_the_remedy))
