#include "base/draft.h"
#include "base/memory.h"
#include "cli/folds.h"
#include "cli/study_command.h"
#include "datasets/external/head_arrays.h"
#include "experiment/subjects.h"
#include "methods/anthropometric/inputs.h"

static const Option OPTION_GRID = {
    "grid", "NAME",
    .help = "Which directions: interaural (CIPIC's grid, as in study 1) or measured (the "
            "database's own, as in study 2)",
    .initial = "interaural", .words = WORD_LIST("interaural", "measured")};
enum { GRID_INTERAURAL, GRID_MEASURED };

enum { RECORDINGS, FOLDS, REQUEST_COUNT };

/* Folds count from 1, as earmap split prints them, and 0 is for those who only train. One who can
 * neither train nor be tested is left out. */
static bool write_subjects(const Experiment *experiment, const Heads *all, const Run *run,
                           const char *path, GError **error)
{
    const Cohort *cohort = experiment->cohort;
    const Recordings *recordings = run_value(run, RECORDINGS);
    const uint32_t *tested_folds = run_value(run, FOLDS);
    g_autofree Head *heads = g_new(Head, all->count);
    g_autofree const char **names = g_new(const char *, all->count);
    g_autofree Anthropometry *anthropometry = g_new(Anthropometry, all->count);
    g_autofree uint32_t *people = g_new(uint32_t, all->count), *folds = g_new(uint32_t, all->count);
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const size_t place = i - cohort->first_tested;
        const bool is_tested = i >= cohort->first_tested && place < cohort->tested_count;
        if (is_tested && tested_folds[place] == FOLD_NONE)
            continue;
        heads[count] = all->at[i];
        names[count] = cohort_subject(cohort, i)->name;
        anthropometry[count] = cohort_anthropometry(cohort, i);
        people[count] = recordings->people[i];
        folds[count++] = is_tested ? tested_folds[place] + 1 : 0;
    }

    g_autoptr(HeadArrays) list =
        head_arrays_new(all->at, other_columns_named(experiment->settings, &SETTING_INPUTS));
    head_arrays_add_texts(list, "subjects", names, count);
    head_arrays_add_indexes(list, "person", people, count);
    head_arrays_add_indexes(list, "fold", folds, count);
    head_arrays_add_spectra(list, "spectra_db", heads, count, all->at->count);
    head_arrays_add_itds(list, "itd_us", heads, count);
    head_arrays_add_anthropometry(list, "anthropometry", anthropometry, count);
    g_autoptr(Draft) draft =
        draft_new(path, arrays_bytes((const void *)list->arrays->data, list->arrays->len), error);
    if (!draft || !head_arrays_write(list, draft->path, path, error) || !draft_commit(draft, error))
        return false;
    remark("wrote %s: %zu subjects, %zu directions and %zu frequencies", path, count,
           all->at->count, FULL_BINS);
    return true;
}

/* A database that is too thin for study 1 still has folds, of everyone. */
static bool choose_subjects(Experiment *experiment, const Workspace *workspace, Settings settings,
                            GError **error)
{
    if (grid_size(&workspace->dataset->grid) > 0)
        return folds_prepare(experiment, workspace, settings, NULL, error);
    settings = settings_with(settings_with(settings, &SETTING_CONDITIONS, "none"),
                             &SETTING_EVERYONE, "on");
    return experiment_choose_subjects(experiment, workspace->engine,
                                      workspace->invocation->command->study, settings, error);
}

static bool write_cohort(const Workspace *workspace, const Experiment *experiment, const char *path,
                         GError **error)
{
    const Cohort *cohort = experiment->cohort;
    const Request requests[REQUEST_COUNT] = {
        [RECORDINGS] = {.stage = &STAGE_RECORDINGS, .settings = experiment->staged},
        [FOLDS] = {.stage = &STAGE_FOLDS, .settings = experiment->staged, .follows = true}};
    g_autofree Direction *interaural = grid_directions(&cohort->grid);
    Placing placing = {interaural, grid_size(&cohort->grid), .bins = FULL_BINS};
    if (option_choice(workspace->invocation, &OPTION_GRID, GRID_INTERAURAL) == GRID_MEASURED ||
        placing.direction_count == 0)
        placing = (Placing){cohort->directions, cohort->direction_count, .bins = FULL_BINS};
    const size_t count = cohort->subjects->len,
                 directions = placing.direction_count + workspace->dataset->direction_count;
    if (!memory_require(count * EAR_COUNT * directions * FULL_BINS * sizeof(float), "the export",
                        "give fewer --subjects", error))
        return false;
    g_autoptr(Run) run = workspace_run(workspace, requests, REQUEST_COUNT, error);
    const Recordings *recordings = run ? run_value(run, RECORDINGS) : NULL;
    const Work work = {.pool = engine_pool(workspace->engine)};
    g_autoptr(Heads) heads =
        run ? heads_placed(recordings->heads, count, placing, &work, error) : NULL;
    if (!heads)
        return false;
    remark_on_caveats(experiment);
    return write_subjects(experiment, heads, run, path, error);
}

static bool export_database(const Invocation *invocation, GError **error)
{
    Settings settings = {0};
    const char *path = invocation_output(invocation, error);
    if (!path || !arrays_check_name(path, error) ||

        !invocation_settings(invocation, &settings, error))
        return false;
    g_autoptr(Workspace) workspace = workspace_open(invocation, &settings, false, error);
    Experiment experiment;
    return workspace && workspace_check_output(workspace, &OPTION_OUTPUT, error) &&
           choose_subjects(&experiment, workspace, settings, error) &&
           write_cohort(workspace, &experiment, path, error);
}

const Command COMMAND_EXPORT = {
    .name = "export",
    .summary = "Write a database and its folds for Python, MATLAB or Octave",
    .study = &STUDY_ANTHROPOMETRIC,
    .options = {&OPTION_OUTPUT, &OPTION_GRID, &OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS},
    .run = export_database,
};
