/* Study 1 on several databases, and on those with fewer features than CIPIC. */
#include "tests/support/databases.h"
#include "tests/support/shell.h"

#define SMALL " --hidden 2 --dims 2 --landmarks 16 --format json"
#define THREE_KINDS " --conditions intra-iso,full-pca,ridge" SMALL

static const char *const METHODS[] = {"intra-iso", "full-pca", "ridge", "mean"};

static double sd_of(json_t *report, const char *method, size_t subject)
{
    return number_at(report, "results/%s/sd_by_subject_db/%zu", method, subject);
}

static void write_once(const char *folder, Laboratory laboratory)
{
    if (!g_file_test(folder, G_FILE_TEST_EXISTS))
        write_database(folder, laboratory);
}

static void write_laboratories(void)
{
    write_once("home", (Laboratory){.count = 4});
    write_once("away", (Laboratory){.first = 4, .count = 3});
    write_once("loud", (Laboratory){.first = 4, .count = 3, .level_db = 30});
}

TEST(a_test_database_gives_nothing_to_training)
{
    write_laboratories();
    g_autoptr(json_t) plain = shell_json("earmap run --data home --test-on away" THREE_KINDS);

    /* Other spectra, another level and other features; and then somebody from home. */
    write_database("changed", (Laboratory){.first = 4, .count = 3});
    write_subject("changed/s7.sofa", 20, 12);
    shell_do("sed -i -E '$s/^7,[^,]*,[^,]*,[^,]*/7,19,27,26/' changed/measures.csv");
    g_autoptr(json_t) changed = shell_json("earmap run --data home --test-on changed" THREE_KINDS);
    write_subject("changed/s7.sofa", 1, 0);
    g_auto(Outcome) outcome = shell("earmap run --data home --test-on changed" THREE_KINDS);
    check_contains(outcome.errors, "s7: the same person is among those who train");
    g_autoptr(json_t) with_twin = parse_json(g_strdup(outcome.output));

    g_autoptr(json_t) loud = shell_json("earmap run --data home --test-on loud" THREE_KINDS);
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
        for (size_t subject = 0; subject < 2; subject++) {
            check_near(sd_of(changed, METHODS[i], subject), sd_of(plain, METHODS[i], subject),
                       1e-5);
            check_near(sd_of(with_twin, METHODS[i], subject), sd_of(plain, METHODS[i], subject),
                       1e-5);
        }
        check_between(sd_of(changed, METHODS[i], 2) - sd_of(plain, METHODS[i], 2), 3, 15);
        check_that(json_is_null(json_at(with_twin, "results/%s/sd_by_subject_db/2", METHODS[i])));
        check_near(sd_of(loud, METHODS[i], 0), 30, 3);
        check_near(number_at(loud, "results/%s/directional_sd_db", METHODS[i]),
                   number_at(plain, "results/%s/directional_sd_db", METHODS[i]), 1e-3);
    }
}

TEST(only_differences_travel_from_a_database_that_trains)
{
    write_laboratories();
    const char *run = "earmap run --data home --folds 2 --only-fold 1" THREE_KINDS;
    g_autoptr(json_t) alone = shell_json("%s", run),
                      plain = shell_json("%s --also-train away", run),
                      loud = shell_json("%s --also-train loud", run);
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
        check_near(sd_of(loud, METHODS[i], 0), sd_of(plain, METHODS[i], 0), 0.05);
        const bool is_same = fabs(sd_of(alone, METHODS[i], 0) - sd_of(plain, METHODS[i], 0)) < 1e-5;
        check(is_same == g_str_equal(METHODS[i], "mean"), "%s", METHODS[i]);
    }
}

TEST(a_held_out_person_does_not_train_from_another_database)
{
    write_laboratories();
    write_database("with_twin", (Laboratory){.first = 4, .count = 4});
    write_subject("with_twin/s8.sofa", 0, 0);
    const char *run = "earmap run --data home --folds 2 --conditions ridge --format json";
    g_autoptr(json_t) plain = shell_json("%s --also-train away", run),
                      with_twin = shell_json("%s --also-train with_twin", run);
    check_near(sd_of(with_twin, "ridge", 0), sd_of(plain, "ridge", 0), 1e-5);
    check_between(fabs(sd_of(with_twin, "ridge", 3) - sd_of(plain, "ridge", 3)), 1e-4, 1);
}

TEST(a_database_plays_one_part)
{
    write_laboratories();
    shell_do("ln -s home link && cp -r home copy");
    check_refused(2, "named twice", "earmap run --data home --test-on link");
    check_refused(2, "named twice",
                  "earmap sparse --data home --also-train away --also-train away/");
    check_refused(2, "takes one database", "earmap run --data home --test-on away --test-on loud");
    check_refused(1, "also among those who train", "earmap run --data home --test-on copy");
    check_refused(1, "earmap fetch hutubs", "earmap run --data home --also-train hutubs");
    check_refused(2, "would replace", "earmap run --data home --test-on away --save away/s5.sofa");
}

TEST(a_saved_run_stands_only_for_the_same_data_in_the_same_parts)
{
    write_laboratories();
    write_database("third", (Laboratory){.first = 7, .count = 3});
    const char *run = "earmap run --data home --folds 2 --conditions ridge --format json";
    g_autoptr(json_t) trained = shell_json("%s --also-train away --also-train third", run),
                      tested = shell_json("%s --test-on away --also-train third", run);
    check_contains(json_string_value(json_at(trained, "settings/also-train")), "/third");
    check_near(number_at(trained, "dataset/subjects"), 4, 0);
    check_near(number_at(tested, "dataset/subjects"), 3, 0);
    write_subject("third/s8.sofa", 21, 0);
    g_autoptr(json_t) again = shell_json("%s --also-train away --also-train third", run);
    check_between(fabs(sd_of(again, "ridge", 0) - sd_of(trained, "ridge", 0)), 1e-4, 1);
}

TEST(measures_that_are_defined_otherwise_do_not_travel)
{
    write_laboratories();
    shell_do("cp -r away berlin && sed -i '1s/$/,L_d9,L_d10,R_d9,R_d10/; 2,$s/$/,1.1,0.3,1.1,0.3/' "
             "berlin/measures.csv");
    const char *run = "earmap run --data home --conditions ridge --format json";
    g_auto(Outcome) outcome = shell("%s --test-on berlin", run);
    check_contains(outcome.errors, "x4, x12, d2, d4, theta1 set aside");
    g_autoptr(json_t) set_aside = parse_json(g_strdup(outcome.output)),
                      withheld = shell_json("%s --test-on away --without x4,x12,d2,d4,theta1", run);
    check_near(sd_of(set_aside, "ridge", 0), sd_of(withheld, "ridge", 0), 1e-5);
}

TEST(ridge_runs_on_a_table_of_pinnas)
{
    write_database("pinnas", (Laboratory){.count = 5, .has_only_pinna = true});
    g_autoptr(json_t) report = shell_json("earmap run --data pinnas --conditions ridge" SMALL),
                      blind = shell_json(
                          "earmap run --data pinnas --conditions ridge --inputs none" SMALL);
    check_near(number_at(report, "dataset/subjects"), 5, 0);
    check_between(fabs(sd_of(report, "ridge", 0) - sd_of(blind, "ridge", 0)), 1e-4, 2);
    check_refused(1, "x3, x5", "earmap run --data pinnas");
    shell_do("earmap run --data pinnas --conditions full-pca --inputs d5,d6 --only-fold 1" SMALL);
    g_autofree char *folds = shell_output("earmap split --data pinnas");
    assert_string_equal(folds, "subject,fold\ns1,1\ns2,2\ns3,3\ns4,4\ns5,5\n");
}

TEST(the_methods_of_one_table_have_the_same_subjects)
{
    write_database("gaps", (Laboratory){.count = 6, .lacking_d6 = 2});
    g_autoptr(json_t) ridge =
                          shell_json("earmap run --data gaps --folds 2 --conditions ridge" SMALL),
                      both = shell_json(
                          "earmap run --data gaps --folds 2 --conditions ridge,full-pca" SMALL);
    assert_int_equal(json_array_size(json_at(ridge, "results/ridge/sd_by_subject_db")), 6);
    check_between(sd_of(ridge, "ridge", 0), 0.1, 10);
    assert_string_equal(json_string_value(json_at(both, "dataset/subject_names/0")), "s3");
    for (size_t i = 1; i < G_N_ELEMENTS(METHODS); i++)
        assert_int_equal(json_array_size(json_at(both, "results/%s/sd_by_subject_db", METHODS[i])),
                         4);
}

TEST(cipic_keeps_the_subjects_of_the_paper)
{
    link_cipic("cipic", "00?|01?|02?");
    g_autofree char *usual = shell_output("earmap split --data cipic --folds 2"),
                    *ridge = shell_output("earmap split --data cipic --folds 2 --conditions ridge"),
                    *none = shell_output("earmap split --data cipic --folds 2 --conditions none"),
                    *everyone = shell_output("earmap split --data cipic --everyone");
    assert_string_equal(usual, "subject,fold\nsubject_003,1\nsubject_010,1\nsubject_018,1\n"
                               "subject_020,2\nsubject_027,2\nsubject_028,2\n");
    assert_string_equal(ridge, usual);
    assert_string_equal(none, usual);
    check_contains(everyone, "subject_021");
}

TEST(ridge_with_natural_contrast_confuses_few_quadrants_on_cipic)
{
    g_autofree char *cipic = real_data("cipic");
    g_autoptr(json_t) report = shell_json("earmap run --data '%s' --conditions ridge --contrast "
                                          "natural --metrics localization --format json",
                                          cipic);
    check_between(number_at(report, "results/ridge/quadrant_percent"), 12, 18.5);
    check_between(number_at(report, "results/ridge/contrast"), 0.9, 1.1);
    check_near(number_at(report, "results/mean/quadrant_percent"), 27.13, 0.3);
}

/* Each head twice must leave a method as it was, where it used to count as more evidence. */
TEST(second_recordings_add_nothing_in_study_2)
{
    write_database("single", (Laboratory){.count = 9});
    shell_do("rm single/*.csv; mkdir doubled; for i in $(seq 9); do cp single/s$i.sofa "
             "doubled/s$i.sofa; "
             "cp single/s$i.sofa doubled/t$i.sofa; done");
    const char *sparse =
        "earmap sparse --methods knn,lmmse-aic --measurements 10 --format json --data";
    g_autoptr(json_t) single = shell_json("%s single", sparse),
                      doubled = shell_json("%s doubled", sparse);
    check_near(number_at(doubled, "results/knn/sd_db/10"),
               number_at(single, "results/knn/sd_db/10"), 1e-4);
    check_near(number_at(doubled, "results/lmmse-aic/sd_db/10"),
               number_at(single, "results/lmmse-aic/sd_db/10"), 1e-2);
}

RUN_TESTS(CASE(second_recordings_add_nothing_in_study_2),
          CASE(ridge_with_natural_contrast_confuses_few_quadrants_on_cipic),
          CASE(a_test_database_gives_nothing_to_training),
          CASE(only_differences_travel_from_a_database_that_trains),
          CASE(a_held_out_person_does_not_train_from_another_database),
          CASE(a_database_plays_one_part),
          CASE(a_saved_run_stands_only_for_the_same_data_in_the_same_parts),
          CASE(measures_that_are_defined_otherwise_do_not_travel),
          CASE(ridge_runs_on_a_table_of_pinnas),
          CASE(the_methods_of_one_table_have_the_same_subjects),
          CASE(cipic_keeps_the_subjects_of_the_paper))
