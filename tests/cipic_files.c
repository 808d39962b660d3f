/* Reading CIPIC's files, whole and damaged. */
#include "base/files.h"
#include "datasets/locate.h"
#include "tests/support/shell.h"

#define VICTIM "part/standard_hrir_database/subject_018/hrir_final.mat"
#define RUN "earmap run --data part --folds 4 --conditions none"

static void copy_four_subjects(void)
{
    g_autofree char *cipic = real_data("cipic");
    shell_do("rm -rf part && mkdir -p part/standard_hrir_database && cp -r '%s/anthropometry' part "
             "&& for n in 003 010 018 020; do "
             "cp -r '%s'/standard_hrir_database/subject_$n part/standard_hrir_database; done && "
             "chmod -R u+w part",
             cipic, cipic);
}

TEST(info_describes_the_database)
{
    g_autofree char *cipic = real_data("cipic");
    g_autoptr(json_t) info = shell_json("earmap info '%s' --format json", cipic);
    check_near(number_at(info, "dataset/subjects"), 45, 0);
    check_near(number_at(info, "dataset/subjects_in_study_1"), 35, 0);
    check_near(number_at(info, "subjects/0/directions"), 1250, 0);
    check_near(number_at(info, "dataset/people"), 45, 0);
    assert_string_equal(json_string_value(json_at(info, "subjects/1/row")), "8");
    check_contains(json_string_value(json_at(info, "subjects/1/status")),
                   "has no body measurements");
    check_contains(json_string_value(json_at(info, "subjects/11/status")), "lacks 2 of the 37");
}

TEST(a_folder_may_hold_only_some_subjects)
{
    copy_four_subjects();
    g_auto(Outcome) outcome = shell(RUN);
    check_contains(outcome.output, "4 subjects");
    check_contains(outcome.errors, "left out: 41");
    check_refused(2, "--folds", "earmap run --data part");
    check_refused(2, "--subjects", RUN " --subjects 5");
}

TEST(every_file_of_the_layout_is_held)
{
    copy_four_subjects();
    shell_do("mkdir part/standard_hrir_database/subject_999 && cd part && ln -s ../" VICTIM
             " link && "
             "touch standard_hrir_database/subject_999/hrir_final.mat read_me.txt mine.csv");
    g_autoptr(Dataset) dataset = locate_open("part", NULL);
    check_that(file_is_among(VICTIM, dataset->files) && file_is_among("part/link", dataset->files));
    check_that(
        file_is_among("part/standard_hrir_database/subject_999/hrir_final.mat", dataset->files));
    check_that(file_is_among("part/anthropometry/anthro.mat", dataset->files));
    check_that(file_is_among("part/read_me.txt", dataset->files));
    check_that(!file_is_among("part/mine.csv", dataset->files));
}

TEST(a_damaged_file_is_named)
{
    static const char *const cases[][2] = {
        {"rm " VICTIM, "No such file"},
        {"truncate -s 3000000 " VICTIM, "truncated"},
        {"truncate -s -1 " VICTIM, "truncated"},
        {"truncate -s 128 " VICTIM, "hrir_l"},
        {"truncate -s 0 " VICTIM, "not a MATLAB file"},
        {"seq 1000 >" VICTIM, "not a MATLAB file"},
        {"cp part/anthropometry/anthro.mat " VICTIM, "hrir_l"},
        {"head -c 4000 /dev/zero | tr '\\0' '\\377' | dd of=" VICTIM
         " bs=4000 seek=250 conv=notrunc",
         "not a finite number"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        copy_four_subjects();
        shell_do("%s", cases[i][0]);
        check_refused(1, VICTIM, RUN);
        check_refused(1, cases[i][1], "earmap info part");
    }
    check_refused(1, "anthro.mat is truncated",
                  "truncate -s 5000 part/anthropometry/anthro.mat && " RUN);
}

RUN_TESTS(CASE(info_describes_the_database), CASE(a_folder_may_hold_only_some_subjects),
          CASE(every_file_of_the_layout_is_held), CASE(a_damaged_file_is_named))
