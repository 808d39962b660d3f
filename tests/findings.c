/* What is said of a result: verdicts, subjects that are left out or faulty, and tables by name. */
#include "report/findings.h"

#include "datasets/simulated.h"
#include "experiment/subject_errors.h"
#include "report/runs_report.h"
#include "tests/support/databases.h"
#include "tests/support/experiments.h"
#include "tests/support/shell.h"

enum { SUBJECTS = 5 };

/* The mean scores 4, 5, 6, 7 and 8, and ridge that plus `gaps`. */
static Result *result_with(const double *gaps)
{
    Result *result = result_new(&STUDY_ANTHROPOMETRIC,
                                settings_with((Settings){0}, &SETTING_CONDITIONS, "ridge"));
    result->dataset_name = g_strdup("made up");
    Tally *mean = result_tally(result, (Row){"mean", 0}, METRIC_SD, SUBJECTS),
          *ridge = result_tally(result, (Row){"ridge", 0}, METRIC_SD, SUBJECTS);
    for (size_t i = 0; i < SUBJECTS; i++) {
        g_ptr_array_add(result->subject_names, g_strdup_printf("s%zu", i));
        mean->values[i] = 4 + (double)i;
        ridge->values[i] = mean->values[i] + gaps[i];
    }
    return result;
}

static Estimate against_mean(const Result *result)
{
    return result_difference(result, (Row){"ridge", 0}, (Row){"mean", 0}, METRIC_SD);
}

TEST(rounding_is_no_difference)
{
    g_autoptr(Result) rounded = result_with((double[]){1e-6, 1e-6, 2e-6, 1e-6, 1e-6}),
                      small = result_with((double[]){1e-3, 1e-3, 2e-3, 1e-3, 1e-3});
    check_that(against_mean(rounded).p == 1 && against_mean(small).p < 0.01);
    g_autofree char *none = result_findings(rounded), *some = result_findings(small);
    assert_string_equal(none, "No condition beats the population mean.");
    check_contains(some, "Ridge loses to it");
}

/* SciPy gives the values: variances of 5e-5 with 4 degrees of freedom and of 0.0012 with 2. */
TEST(seeds_widen_a_test)
{
    g_autoptr(Result) result = result_with((double[]){0.03, 0.04, 0.05, 0.06, 0.07});
    check_that(against_mean(result).p < 0.01 && !estimate_is_seed_noise(against_mean(result)));
    for (size_t seed = 0; seed < 3; seed++) {
        const char column[] = {(char)('1' + seed), 0};
        result_tally(result, (Row){"ridge", 0}, (Metric){"by_seed/sd_db", column}, 1)->values[0] =
            6 + 0.06 * (double)seed;
    }
    const Estimate test = against_mean(result);
    check_near(test.p, 0.283810, 1e-5);
    check_near(test.seed_margin, 0.149048, 1e-5);
    check_that(estimate_is_seed_noise(test));
}

/* Measured directions are not scored, so they must not count in the mean spectrum either. */
TEST(a_map_of_directional_errors_averages_to_the_figure_in_the_table)
{
    g_autoptr(Engine) engine = engine_new(1, engine_spare_bytes());
    const Study *study = &STUDY_SPARSE;
    const Experiment experiment = experiment_on(
        engine, simulated_open(3), study,
        settings_from(study, "methods=naive-knn measurements=100 metrics=directional"));
    g_autoptr(Result) result = result_of_experiment(&experiment);
    const Request request = subject_errors_request(
        &experiment, (SubjectChoice){.method = method_named("naive-knn"),
                                     .quantity = quantity_named(KEY_DIRECTIONAL_SD),
                                     .band = BAND_ALL});
    g_autoptr(Run) run = run_to_end(engine, &request, 1);
    const Matrix errors_db = ((const SubjectErrors *)run_value(run, 0))->values;
    double sum_db = 0, count = 0;
    for (size_t i = 0; i < EAR_COUNT * errors_db.cols; i++) {
        const float error_db = matrix_row(errors_db, i / errors_db.cols)[i % errors_db.cols];
        sum_db += isnan(error_db) ? 0 : error_db;
        count += !isnan(error_db);
    }
    check_near(sum_db / count,
               result_value(result, (Row){"naive-knn", 100}, (Metric){KEY_DIRECTIONAL_SD, ""}, 0),
               1e-4);
}

TEST(a_baseline_of_another_release_is_called_so)
{
    static const double gaps[SUBJECTS] = {0};
    g_autoptr(Result) result = result_with(gaps), baseline = result_with(gaps);
    result->fingerprint = g_strdup("2-abc");
    for (int revision = 1; revision <= 2; revision++) {
        g_free(baseline->fingerprint);
        baseline->fingerprint = g_strdup_printf("%d-abc", revision);
        g_autoptr(Table) table = comparison_table(result, baseline, "the baseline", quantity_at(0));
        check_that(!strstr(table->title, "ANOTHER RELEASE") == (revision == 2));
    }
}

TEST(those_left_out_and_the_faulty_are_named)
{
    write_database("gaps", (Laboratory){.count = 9, .lacking_d6 = 2});
    const char *run = "earmap run --data gaps --folds 2 --hidden 2 --format json --conditions";
    g_auto(Outcome) network = shell("%s full-pca", run), ridge = shell("%s ridge", run);
    check_contains(network.errors,
                   "2 of gaps's 9 subjects are left out (s1, s2) for lack of d6 (2)");
    assert_string_equal(ridge.errors, "");

    write_subject("gaps/s5.sofa", 4, 12);
    g_auto(Outcome) loud = shell("%s ridge", run),
                    sparse = shell("earmap sparse --data gaps --methods mean,knn --measurements 3");
    check_contains(loud.errors, "s5 may be faulty: its SD is");
    check_contains(loud.errors, "without its level offset");
    check_that(strstr(loud.errors, "faulty") == g_strrstr(loud.errors, "faulty"));
    check_contains(sparse.errors, "s5 may be faulty");
}

#define SPARSE                                                                                     \
    "earmap sparse --simulated --subjects 4 --methods mean,knn,naive-knn --measurements 3,5 "

TEST(text_leads_with_the_answer)
{
    const char *run =
        "earmap run --simulated --subjects 4 --folds 2 --hidden 2 --conditions intra-pca,full-pca";
    g_autofree char *text = shell_output("%s", run), *start = shell_output("%s | sed -n 3p", run);
    check_contains(start, "the population mean");
    check_that(!strstr(text, "Middlebrooks") && !strstr(text, "Correlation, Full-PCA"));
    check_contains(text, "middlebrooks");
}

TEST(one_table_goes_into_a_paper)
{
    g_autofree char *latex = shell_output(SPARSE "--table bands-3 --format latex");
    check_that(g_str_has_prefix(latex, "\\begin{table}") &&
               g_str_has_suffix(g_strchomp(latex), "\\end{table}"));
    check_that(g_strrstr(latex, "\\begin{table}") == latex);
    check_contains(latex, "from 3 measured directions");
    check_contains(latex, "\\label{tab:bands-3}");
    g_autofree char *loose = shell_output(
        SPARSE
        "--table all --format latex | sed '/^.begin{table}/,/^.end{table}/d; /^%%/d; /^$/d'");
    assert_string_equal(loose, "");
    check_refused(2, "bands-3", SPARSE "--table bands-4");
}

TEST(subjects_are_listed_worst_first)
{
    g_autoptr(json_t) rows = shell_json(SPARSE "--methods knn --table subjects --format json"),
                      all = shell_json(SPARSE "--methods knn --format json");
    double sum = 0;
    for (size_t i = 0; i < 4; i++) {
        sum += number_at(rows, "%zu/knn", i);
        check_that(i == 0 || number_at(rows, "%zu/knn", i) <= number_at(rows, "%zu/knn", i - 1));
    }
    check_near(sum / 4, number_at(all, "results/knn/sd_db/5"), 1e-3);
}

TEST(the_paper_s_claim_holds_only_with_a_leak)
{
    const char *sparse =
        "earmap sparse --simulated --subjects 4 --methods lmmse --measurements 50 --paper";
    g_autofree char *honest = shell_output("%s | grep nears", sparse),
                    *leaked = shell_output("%s --leak | grep nears", sparse);
    check_that(g_str_has_suffix(honest, " no\n") && g_str_has_suffix(leaked, " yes\n"));
}

RUN_TESTS(CASE(rounding_is_no_difference), CASE(seeds_widen_a_test),
          CASE(a_map_of_directional_errors_averages_to_the_figure_in_the_table),
          CASE(a_baseline_of_another_release_is_called_so),
          CASE(those_left_out_and_the_faulty_are_named), CASE(text_leads_with_the_answer),
          CASE(one_table_goes_into_a_paper), CASE(subjects_are_listed_worst_first),
          CASE(the_paper_s_claim_holds_only_with_a_leak))
