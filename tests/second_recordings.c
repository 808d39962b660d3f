/* A second recording of a training subject says nothing new. An inner split that puts the two on
 * different sides takes memory for skill, and overfits. */
#include "tests/support/databases.h"
#include "tests/support/shell.h"

enum { PEOPLE = 10 };

/* The features are dealt to the wrong heads, so that there is nothing to learn from them. */
static void write_once_and_twice(void)
{
    write_database("once", (Laboratory){.count = PEOPLE});
    shell_do("awk -F, -v OFS=, 'NR > 1 { $1 = $1 * 3 %% %d + 1 } 1' once/measures.csv >dealt && "
             "mv dealt once/measures.csv && cp -r once twice && "
             "awk -F, -v OFS=, 'NR > 1 { $1 += %d; print }' once/measures.csv >>twice/measures.csv",
             PEOPLE, PEOPLE);
    for (size_t i = 0; i < PEOPLE; i++) {
        g_autofree char *path = g_strdup_printf("twice/s%zu.sofa", PEOPLE + i + 1);
        write_subject(path, i, 0.001);
    }
}

static json_t *study_on(const char *folder)
{
    return shell_json("earmap run --data %s --folds 5 --only-fold 1 --conditions ridge,full-pca "
                      "--hidden 12 --inputs all --format json",
                      folder);
}

TEST(recording_everyone_twice_changes_neither_ridge_nor_the_validation)
{
    write_once_and_twice();
    g_autoptr(json_t) once = study_on("once"), twice = study_on("twice");
    const char *ridge = "results/ridge/sd_db/0.2-15",
               *r2 = "results/full-pca/network/validation_r2";
    check_near(number_at(twice, "%s", ridge), number_at(once, "%s", ridge), 0.002);
    check_near(number_at(twice, "%s", r2), number_at(once, "%s", r2), 0.05);
}

TEST(recording_everyone_twice_narrows_no_interval_even_in_a_saved_run)
{
    shell_do("rm -rf once twice");
    write_once_and_twice();
    const char *run = "earmap run --conditions ridge --format json --data";
    g_autoptr(json_t) once = shell_json("%s once", run), twice = shell_json("%s twice", run),
                      saved = shell_json("%s twice", run);
    static const char *const margins[] = {"results/mean/sd_margin95_db/0.2-15",
                                          "tests/ridge vs mean/margin95_db/0.2-15"};
    for (size_t i = 0; i < G_N_ELEMENTS(margins); i++) {
        const double honest = number_at(once, "%s", margins[i]);
        check_near(number_at(twice, "%s", margins[i]), honest, 0.05 * honest);
        check_near(number_at(saved, "%s", margins[i]), honest, 0.05 * honest);
    }
}

RUN_TESTS(CASE(recording_everyone_twice_changes_neither_ridge_nor_the_validation),
          CASE(recording_everyone_twice_narrows_no_interval_even_in_a_saved_run))
