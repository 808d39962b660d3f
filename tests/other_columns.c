/* Any numeric column of a database's table as an input. */
#include "tests/support/databases.h"
#include "tests/support/shell.h"

enum { SUBJECTS = 12 };

#define RUN " --folds 3 --hidden 2 --dims 2 --format json"

/* Everyone's level follows one number, which the table has under `heading`. */
static void write_planted(const char *folder, const char *heading, bool has_head_width)
{
    g_autoptr(GString) table = g_string_new(NULL);
    g_string_printf(table, "SubjectID,sex,%s%s\n", heading, has_head_width ? ",x1" : "");
    for (size_t i = 0; i < SUBJECTS; i++) {
        const double value = 150 + (double)(i * 5 % SUBJECTS) * 4;
        g_autofree char *path = g_strdup_printf("%s/s%zu.sofa", folder, i + 1);
        write_subject(path, i, (value - 170) / 2);
        g_string_append_printf(table, "%zu,%c,%.0f", i + 1, "fm"[i % 2], value);
        if (strchr(heading, ','))
            g_string_append_printf(table, ",%.0f", value);
        g_string_append_printf(table, has_head_width ? ",15.%zu\n" : "\n", i * 7 % 10);
    }
    g_autofree char *path = g_build_filename(folder, "measures.csv", NULL);
    write_text(path, table->str);
}

static double sd_of(json_t *report, const char *method)
{
    return number_at(report, "results/%s/sd_db/0.2-15", method);
}

static json_t *study(const char *folder, const char *options)
{
    return shell_json("earmap run --data %s --conditions full-pca,ridge --only-fold 1" RUN " %s",
                      folder, options);
}

TEST(a_column_of_any_name_does_what_one_of_cipics_does)
{
    write_planted("known", "x14", true);
    write_planted("other", "Arm span (cm)", true);
    write_planted("sided", "L_reach,R_reach", true);
    write_planted("alone", "arm_span", false);
    g_autoptr(json_t) known = study("known", "--inputs x14");
    check_between(sd_of(known, "mean") - sd_of(known, "ridge"), 1, INFINITY);
    static const char *const cases[][2] = {{"other", "--inputs arm_span"},
                                           {"other", "--inputs 'ArmSpan(cm)'"},
                                           {"sided", "--inputs reach"},
                                           {"alone", "--inputs armspan"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) report = study(cases[i][0], cases[i][1]);
        check_near(sd_of(report, "ridge"), sd_of(known, "ridge"), 1e-4);
        check_near(sd_of(report, "full-pca"), sd_of(known, "full-pca"), 1e-2);
    }
    check_refused(2, "--inputs any of armspan", "earmap run --data alone --conditions ridge");
}

TEST(it_is_an_input_only_when_named_and_can_be_withheld_and_ranked)
{
    write_planted("lab", "span", true);
    const char *run = "earmap run --data lab --conditions ridge --only-fold 1" RUN;
    g_autoptr(json_t) usual = shell_json("%s", run), width = shell_json("%s --inputs x1", run),
                      more = shell_json("%s --inputs own,span", run),
                      withheld = shell_json("%s --inputs x1,span --without span", run),
                      ranked = shell_json("earmap measures --data lab --inputs all,span" RUN);
    check_near(sd_of(usual, "ridge"), sd_of(width, "ridge"), 0);
    check_near(sd_of(withheld, "ridge"), sd_of(width, "ridge"), 0);
    check_between(sd_of(usual, "ridge") - sd_of(more, "ridge"), 1, INFINITY);
    assert_string_equal(json_string_value(json_at(ranked, "ranking/0/measure")), "span");
    check_refused(2, "theta2, span", "%s --inputs spam", run);
    check_refused(2, "no numeric column", "%s --inputs sex", run);
    check_refused(2, "no numeric column", "%s --without spam", run);
}

TEST(cipics_table_has_age_and_weight)
{
    g_autofree char *cipic = real_data("cipic");
    const char *run = "--subjects 8 --only-fold 1 --conditions ridge" RUN;
    g_autoptr(json_t) none = shell_json("earmap run --data '%s' %s --inputs x1", cipic, run),
                      both = shell_json("earmap run --data '%s' %s --inputs x1,age,weight", cipic,
                                        run);
    check_that(sd_of(none, "ridge") != sd_of(both, "ridge"));
}

RUN_TESTS(CASE(a_column_of_any_name_does_what_one_of_cipics_does),
          CASE(it_is_an_input_only_when_named_and_can_be_withheld_and_ranked),
          CASE(cipics_table_has_age_and_weight))
