#include "tests/support/shell.h"

#define SMALL "--subjects 4 --folds 2 --hidden 4 --landmarks 16"

TEST(wrong_usage_names_what_is_wrong)
{
    static const char *const cases[][2] = {
        {"--k 0", "--k"},
        {"--k 501", "from 1 to 500"},
        {"--dims 21", "--dims"},
        {"--dims 2.5", "--dims"},
        {"--hidden -3", "--hidden"},
        {"--landmarks 5", "--landmarks"},
        {"--criteria 1,4", "--criteria"},
        {"--criteria ''", "--criteria"},
        {"--conditions best", "intra-iso"},
        {"--folds 36", "--folds"},
        {"--folds 2 --subjects 3", "--folds"},
        {"--only-fold 6", "--only-fold"},
        {"--threads 0", "--threads"},
        {"--seed 99999999999", "--seed"},
        {"--format xml", "--format"},
        {"--colour", "--colour"},
        {"extra", "extra"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_refused(2, cases[i][1], "earmap run %s", cases[i][0]);
    check_refused(2, "dance", "earmap dance");
    check_refused(2, "before its options", "earmap --simulated run");
    check_refused(2, "cannot go with", "earmap sparse --plan 3 --figures plots");
    check_refused(2, "cannot go with", "earmap sweep --merge --commands cells a.json");
    check_refused(2, "cannot go with", "earmap personalize --template -o form.csv");
    check_refused(2, "without --measured",
                  "earmap personalize --anthro a.csv -o a.sofa --method knn");
    check_refused(1, "cannot write", "earmap personalize --simulated --anthro a.csv -o no/a.sofa");
    check_refused(2, "./*.json", "earmap sweep --merge .");
    check_refused(2, "played whole", "earmap render a.sofa a.wav --seconds 1 -o b.wav");
    check_refused(2, "needs a terminal", "earmap </dev/null");
}

/* The plug-in would leave a file, if the study were started. */
TEST(a_slip_in_what_is_to_be_written_is_refused_before_the_study)
{
    static const char *const cases[][2] = {
        {"run --table bandz", "no table 'bandz'"},
        {"run --table tests-lsd", "no table 'tests-lsd'"},
        {"run --table counts", "no table 'counts'"},
        {"run --table budget", "no table 'budget'"},
        {"run --conditions ridge --table models", "no table 'models'"},
        {"sparse --measurements 3,5 --table bands-4", "bands-3"},
        {"run --conditions ridge --coordinates points.csv", "has an embedding"},
        {"run --coordinates points.txt", "ends in .csv"},
        {"run --figures plots --figure-subject 99", "simulated_001"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        check_refused(2, cases[i][1], "earmap %s --plugin \"mine=touch '$PWD/started'\"",
                      cases[i][0]);
        check(!g_file_test("started", G_FILE_TEST_EXISTS), "%s was started", cases[i][0]);
    }
}

TEST(finished_predictions_are_not_replaced)
{
    shell_do("earmap export --subjects 4 --folds 2 -o mine.npz && cp mine.npz copy.npz");
    check_refused(2, "replace an input",
                  "earmap run " SMALL " --with mine=mine.npz --with copy=copy.npz --save mine.npz");
    shell_do("cmp mine.npz copy.npz");
}

TEST(every_format_says_when_data_is_simulated)
{
    g_autofree char *table = shell_output("earmap run " SMALL), *info = shell_output("earmap info");
    g_autofree char *csv = shell_output("earmap run --format csv " SMALL " | cut -d, -f1 | uniq");
    g_autoptr(json_t) json = shell_json("earmap run --format json " SMALL);
    check_contains(table, "simulated");
    check_contains(info, "simulated ears");
    assert_string_equal(csv, "dataset\nsimulated\n");
    check_that(json_is_true(json_at(json, "dataset/simulated")));
    check_near(number_at(json, "settings/hidden"), 4, 0);
    check_between(number_at(json, "seconds/network"), 1e-9, 1000);
}

TEST(a_named_folder_that_cannot_be_read_is_never_replaced)
{
    check_refused(1, "nowhere", "earmap run --data nowhere");
    check_refused(1, "nowhere", "EARMAP_DATA=nowhere earmap run");
    check_refused(1, "empty", "mkdir empty && earmap run --data empty");
}

TEST(the_help_fits_one_screen_and_starts_with_the_commands)
{
    g_autofree char *help = shell_output("earmap --help");
    g_auto(GStrv) lines = g_strsplit(help, "\n", 0);
    check_between(g_strv_length(lines), 10, 24);
    for (char **line = lines; *line; line++)
        check(strlen(*line) < 80, "this line is too long:\n%s", *line);
    check_that(g_str_has_prefix(lines[3], "  run "));
}

TEST(the_help_of_a_command_gives_the_defaults)
{
    shell_do("earmap run --help | grep -e '--hidden=N .*(default: 35)'");
    shell_do("earmap --help-all | grep -e '--folds=N .*(default: 5)'");
    shell_do("earmap render -h | grep -e '-o, --output=FILE'");
    check_refused(1, "--help", "earmap info -- --help");
}

TEST(a_choice_may_be_spelled_as_on_the_screen)
{
    write_text("line.csv", "x,y\n0,0\n1,0.5\n2,2\n3,4.5\n4,8\n5,9\n6,14\n7,15\n");
    static const char *const spellings[][2] = {
        {"t-SNE", "tsne"}, {"'T sne'", "tsne"}, {"Pca", "pca"}};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(json_t) json =
            shell_json("earmap embed line.csv --format json --method %s", spellings[i][0]);
        assert_string_equal(json_string_value(json_at(json, "method")), spellings[i][1]);
    }
    check_refused(2, "--criteria", "earmap run --criteria=-1");
}

TEST(a_failed_write_is_a_failure)
{
    check_refused(1, "cannot write", "earmap --version >/dev/full");
}

RUN_TESTS(CASE(wrong_usage_names_what_is_wrong),
          CASE(a_slip_in_what_is_to_be_written_is_refused_before_the_study),
          CASE(finished_predictions_are_not_replaced),
          CASE(every_format_says_when_data_is_simulated),
          CASE(a_named_folder_that_cannot_be_read_is_never_replaced),
          CASE(the_help_fits_one_screen_and_starts_with_the_commands),
          CASE(the_help_of_a_command_gives_the_defaults),
          CASE(a_choice_may_be_spelled_as_on_the_screen), CASE(a_failed_write_is_a_failure))
