/* Choosing the features that are trained on, and ranking them. */
#include "methods/method.h"
#include "tests/support/databases.h"
#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

#define SMALL " --folds 3 --only-fold 1 --hidden 2 --dims 2 --landmarks 16 --format json"

static double sd_of(json_t *report, const char *method)
{
    return number_at(report, "results/%s/sd_db/0.2-15", method);
}

TEST(every_condition_trains_on_the_inputs_and_no_other)
{
    write_database("three", (Laboratory){.count = 3});
    const char *run = "earmap run --data three --metrics itd --conditions all" SMALL;

    g_autoptr(json_t) plain = shell_json("%s --inputs x14,d1", run),
                      with_less = shell_json("%s --inputs x14,d1 --without x14", run);
    g_auto(Outcome) outcome = shell("%s --inputs x14,d1 --without x1,x3,x16,d5", run);
    check_contains(outcome.errors, "--without x1,x3,x16,d5 cannot affect the spectra of intra-iso");
    g_autoptr(json_t) with_as_much = parse_json(g_strdup(outcome.output));
    for (size_t i = 0; !SETTING_CONDITIONS.is_left_out_of_all(i); i++) {
        const char *name = SETTING_CONDITIONS.choice(i)->name;
        check_near(sd_of(with_as_much, name), sd_of(plain, name), 0);
        check_near(number_at(with_as_much, "results/%s/itd_error_us", name),
                   number_at(plain, "results/%s/itd_error_us", name), 0);
        check(sd_of(with_less, name) != sd_of(plain, name), "%s does not use x14", name);
    }
}

TEST(the_words_stand_for_lists)
{
    const char *run = "earmap run --simulated --subjects 6 --conditions full-pca,ridge" SMALL;
    g_autoptr(json_t) own = shell_json("%s", run), paper = shell_json("%s --inputs paper", run),
                      all = shell_json("%s --inputs all", run),
                      listed = shell_json("%s --inputs x3,x5,d3,d4,d5,d6,theta1,theta2", run),
                      none = shell_json("%s --inputs none", run),
                      withheld = shell_json("%s --without all", run);
    check_near(sd_of(paper, "full-pca"), sd_of(own, "full-pca"), 0);
    check_near(sd_of(all, "ridge"), sd_of(own, "ridge"), 0);
    check_near(sd_of(listed, "ridge"), sd_of(paper, "ridge"), 0);
    check_near(sd_of(none, "ridge"), sd_of(withheld, "ridge"), 0);
    check_that(sd_of(paper, "ridge") != sd_of(own, "ridge"));
    check_that(sd_of(all, "full-pca") != sd_of(own, "full-pca"));
    check_between(sd_of(none, "full-pca"), 0.1, 10);

    g_auto(Outcome) outcome = shell("%s --without x14", run);
    check_contains(outcome.errors, "cannot affect the spectra of full-pca:");
}

/* Everyone has one head, at a level that follows the height alone. */
TEST(the_measure_that_matters_ranks_first)
{
    enum { SUBJECTS = 12 };
    g_autoptr(gsl_rng) random = random_new(1);
    g_autoptr(GString) table = g_string_new("SubjectID,x1,x3,x14\n");
    for (size_t i = 0; i < SUBJECTS; i++) {
        const double height_cm = 150 + (double)(i * 5 % SUBJECTS) * 4;
        g_autofree char *path = g_strdup_printf("lab/s%zu.sofa", i + 1);
        write_subject(path, i, (height_cm - 170) / 2);
        const double width_cm = 14 + 2 * gsl_rng_uniform(random);
        g_string_append_printf(table, "%zu,%.2f,%.2f,%.0f\n", i + 1, width_cm,
                               19 + 2 * gsl_rng_uniform(random), height_cm);
    }
    write_text("lab/measures.csv", table->str);
    const char *options = "--data lab --folds 3 --conditions ridge --format json";
    g_autoptr(json_t) ranked = shell_json("earmap measures %s", options);
    assert_int_equal(json_array_size(json_at(ranked, "ranking")), 3);
    assert_string_equal(json_string_value(json_at(ranked, "ranking/0/measure")), "x14");
    check_between(number_at(ranked, "ranking/0/alone/p_holm"), 0, 0.05);
    check_near(number_at(ranked, "ranking/0/alone/p_holm"),
               3 * number_at(ranked, "ranking/0/alone/p"), 1e-6);

    const char *const inputs[] = {"none", "x14", "x1,x3", "all"};
    double sd_db[G_N_ELEMENTS(inputs)];
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        g_autoptr(json_t) report = shell_json("earmap run %s --inputs %s", options, inputs[i]);
        sd_db[i] = sd_of(report, "ridge");
    }
    check_near(number_at(ranked, "ranking/0/alone/difference"), sd_db[1] - sd_db[0], 0.05);
    check_near(number_at(ranked, "ranking/0/last/difference"), sd_db[3] - sd_db[2], 1e-5);
    check_refused(2, "no body measurement to rank", "earmap measures %s --inputs d5", options);
    g_auto(Outcome) outcome = shell("earmap measures %s --inputs x1 --plugin mine=false", options);
    check_contains(outcome.errors, "the ranking is for ridge");
    check_refused(2, "one of --conditions", "earmap measures --data lab --conditions all");
}

/* It tells only left from right. The heads share a jagged pattern, which ridge's smoothing spoils,
 * and that must not be laid to the feature. */
TEST(a_measure_that_says_nothing_adds_nothing)
{
    for (size_t subject = 0; subject < 6; subject++) {
        g_autoptr(Responses) responses = simulated_responses(subject, 1);
        for (size_t row = 0; row < responses->samples.rows; row += 2) {
            for (size_t time = 0; time < responses->samples.cols; time++)
                matrix_row(responses->samples, row)[time] *= 3;
        }
        g_autofree char *path = g_strdup_printf("blank/s%zu.sofa", subject + 1);
        write_sofa(path, responses, SOFA_FLOATS);
    }
    shell_do("cd blank && (echo SubjectID,L_d5,R_d5; for i in 1 2 3 4 5 6; do echo $i,6,7; done) "
             ">measures.csv");
    g_autoptr(json_t) ranked = shell_json("earmap measures --data blank --folds 3 --format json");
    check_near(number_at(ranked, "ranking/0/alone/difference"), 0, 0.03);
}

/* By plain SD, whatever input raised the predicted level would rank first at the louder
 * laboratory. */
TEST(the_ranking_is_free_of_another_laboratory_s_level)
{
    write_database("home", (Laboratory){.count = 6});
    write_database("same", (Laboratory){.first = 6, .count = 4});
    write_database("louder", (Laboratory){.first = 6, .count = 4, .level_db = 20});
    const char *anthropometry = "earmap measures --data home --inputs x1,x3,d5 --format json";
    g_autoptr(json_t) same = shell_json("%s --test-on same", anthropometry),
                      louder = shell_json("%s --test-on louder", anthropometry);
    assert_int_equal(json_array_size(json_at(louder, "ranking")), 3);
    for (size_t i = 0; i < 3; i++) {
        assert_string_equal(json_string_value(json_at(louder, "ranking/%zu/metric", i)),
                            "directional_sd_db");
        check_that(json_equal(json_at(louder, "ranking/%zu/measure", i),
                              json_at(same, "ranking/%zu/measure", i)));
        check_near(number_at(louder, "ranking/%zu/alone/difference", i),
                   number_at(same, "ranking/%zu/alone/difference", i), 1e-4);
    }
}

RUN_TESTS(CASE(the_ranking_is_free_of_another_laboratory_s_level),
          CASE(a_measure_that_says_nothing_adds_nothing),
          CASE(every_condition_trains_on_the_inputs_and_no_other), CASE(the_words_stand_for_lists),
          CASE(the_measure_that_matters_ranks_first))
