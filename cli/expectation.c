#include "cli/expectation.h"

#include "cli/output.h"
#include "complete/sparse_study.h"
#include "study/study.h"

#include <math.h>

/* Leaving out each subject of a large database in turn would take far longer than the prediction.
 */
enum { MAX_HELD_OUT = 15 };

static bool expect_from_measures(const Workspace *workspace, Settings settings, size_t condition,
                                 Expectation *expectation, GError **error)
{
    g_autoptr(GPtrArray) subjects = dataset_measured_subjects(workspace->dataset, 0);
    const size_t people = dataset_people(subjects, NULL);
    settings.conditions = condition == condition_of_mean() ? 0 : 1 << condition;
    settings.folds = (int)MIN((size_t)settings.folds, people);
    g_autoptr(Run) run = study_start(workspace->engine, &settings, error);
    if (!run || !await_run(run, "cross-validation", error))
        return false;
    g_autoptr(StudyResult) result = result_of_run(workspace->dataset, run);
    *expectation = (Expectation){result_estimate(result, condition, METRIC_SD, BAND_ALL),
                                 result_estimate(result, condition_of_mean(), METRIC_SD, BAND_ALL)};
    return true;
}

static bool expect_from_measurements(const Workspace *workspace, const Settings *settings,
                                     size_t method, Expectation *expectation, GError **error)
{
    const size_t subjects = workspace->dataset->subjects->len, count = MIN(subjects, MAX_HELD_OUT),
                 mean = method_named("mean");
    if (!sparse_check(workspace->dataset, settings, NULL))
        return true;
    Job jobs[2 * MAX_HELD_OUT];
    for (size_t i = 0; i < count; i++) {
        jobs[i] = (Job){method_task(method, i * subjects / count), {&STAGE_SPARSE_SCORE}};
        jobs[count + i] = (Job){method_task(mean, i * subjects / count), {&STAGE_SPARSE_SCORE}};
    }
    g_autoptr(Run) run = workspace_run(workspace, settings, jobs, 2 * count, error);
    if (!run)
        return false;
    g_autoptr(SparseResult) result = sparse_result_of_run(workspace->dataset, run);
    *expectation =
        (Expectation){sparse_estimate(result, method, 0), sparse_estimate(result, mean, 0)};
    return true;
}

bool expect_error(const Workspace *workspace, const Settings *settings, const Listener *listener,
                  size_t method, Expectation *expectation, GError **error)
{
    const Settings alike = listener_like_settings(listener, workspace->dataset, *settings);
    *expectation = (Expectation){{.mean = NAN, .margin = NAN}, {.mean = NAN, .margin = NAN}};
    return listener->measured
               ? expect_from_measurements(workspace, &alike, method, expectation, error)
               : expect_from_measures(workspace, alike, method, expectation, error);
}
