#include "cli/folds.h"

#include "experiment/subjects.h"

static bool covers(const Cohort *cohort, const GPtrArray *subjects)
{
    for (size_t i = 0; subjects && i < subjects->len; i++) {
        if (!g_ptr_array_find(cohort->subjects, subjects->pdata[i], NULL))
            return false;
    }
    return true;
}

bool folds_prepare(Experiment *experiment, const Workspace *workspace, Settings settings,
                   const GPtrArray *covered, GError **error)
{
    const Settings choices[] = {settings, settings_with(settings, &SETTING_CONDITIONS, "ridge"),
                                settings_with(settings_with(settings, &SETTING_CONDITIONS, "none"),
                                              &SETTING_EVERYONE, "on")};
    const char *const options[] = {NULL, "--conditions ridge", "--conditions none --everyone"};
    const Invocation *invocation = workspace->invocation;
    const size_t count = setting_given(invocation, &SETTING_CONDITIONS) ? 1 : G_N_ELEMENTS(choices);
    if (setting_given(invocation, &SETTING_SUBJECTS))
        covered = NULL;
    size_t chosen = 0;
    while (chosen < count &&
           !(experiment_choose_subjects(experiment, workspace->engine, &STUDY_ANTHROPOMETRIC,
                                        choices[chosen], NULL) &&
             covers(experiment->cohort, covered)))
        chosen++;
    /* The last choice asks least of the data, so its fault is the one to mend. */
    if (chosen == count)
        chosen = covered && covered->len > 0 ? 0 : count - 1;
    else if (options[chosen])
        remark("the subjects and folds are those of earmap run %s", options[chosen]);
    return experiment_prepare(experiment, workspace->engine, &STUDY_ANTHROPOMETRIC, choices[chosen],
                              error);
}
