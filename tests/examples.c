/* The methods in examples/, run as their headers say. */
#include "tests/support/interpreters.h"
#include "tests/support/shell.h"

static json_t *run_example(const char *study, const char *interpreter, const char *name)
{
    g_autofree char *folder = source_path("examples");
    return shell_json("earmap %s --simulated --format json --plugin 'mine=%s \"%s/%s\"'", study,
                      interpreter, folder, name);
}

/* The simulated ears follow their body measurements, so a sound method gains by them. */
static void check_beats_the_mean(json_t *report, const char *column)
{
    check_between(number_at(report, "results/mine/sd_db/%s", column), 0.1,
                  number_at(report, "results/mean/sd_db/%s", column) - 0.02);
}

TEST(python_predicts_from_anthropometry)
{
    g_autoptr(json_t) report = run_example("run --conditions none --subjects 20 --only-fold 1",
                                           python_with("numpy"), "from_anthropometry.py");
    check_beats_the_mean(report, "0.2-15");
}

TEST(python_predicts_from_measured_directions)
{
    g_autoptr(json_t) report = run_example("sparse --methods mean --measurements 5 --subjects 6",
                                           python_with("numpy"), "from_measurements.py");
    check_beats_the_mean(report, "5");
}

TEST(octave_predicts_from_anthropometry)
{
    g_autoptr(json_t) report =
        run_example("run --conditions none --subjects 20 --only-fold 1 --plugin-format mat",
                    octave(), "nearest_subjects.m");
    check_beats_the_mean(report, "0.2-15");
}

TEST(octave_reads_an_export_and_writes_predictions)
{
    write_text("own.m", "load all.mat\n"
                        "subjects = cellstr(subjects(fold == 2, :));\n"
                        "spectra_db = spectra_db(fold == 2, :, :, :) + 2;\n"
                        "save -v7 own.mat subjects spectra_db\n");
    const char *data = "--simulated --subjects 4 --folds 2";
    g_autoptr(json_t) report = shell_json(
        "earmap export %s -o all.mat && %s own.m && earmap score own.mat %s --format json", data,
        octave(), data);
    check_near(number_at(report, "dataset/subjects"), 2, 0);
    check_near(number_at(report, "results/scored/sd_db/0.2-15"), 2, 1e-4);
}

RUN_TESTS(CASE(python_predicts_from_anthropometry), CASE(python_predicts_from_measured_directions),
          CASE(octave_predicts_from_anthropometry),
          CASE(octave_reads_an_export_and_writes_predictions))
