#include "cli/run_files.h"

#include "report/export.h"
#include "report/manifold_plots.h"
#include "report/spectrum_plots.h"
#include "report/study_plots.h"
#include "study/study.h"

static size_t first_fold(const Settings *settings)
{
    return (size_t)MAX(settings->only_fold, 1) - 1;
}

static bool write_figure(const Workspace *workspace, size_t condition, const char *kind,
                         GPtrArray *plots, GError **error)
{
    g_autofree char *name = g_strconcat(condition_at(condition)->choice.name, "-", kind, NULL);
    return workspace_write_figure(workspace, name, plots, error);
}

static bool write_manifold(const Workspace *workspace, const Settings *settings, size_t condition,
                           GError **error)
{
    const Job jobs[] = {study_embedding_job(condition, first_fold(settings)),
                        {condition_task(condition, first_fold(settings)), {&STAGE_REGRESSION}}};
    g_autoptr(Run) run = workspace_run(workspace, settings, jobs, G_N_ELEMENTS(jobs), error);
    if (!run)
        return false;
    const FoldEmbedding embedding = fold_embedding(run, 0);
    const Camera camera = camera_flat();
    const TrainingLog *log = &((const Regression *)run_value(run, 1, &STAGE_REGRESSION))->log;
    return write_figure(workspace, condition, "manifold",
                        plots_of(manifold_plot(&embedding, &camera, COLOUR_ELEVATION),
                                 manifold_plot(&embedding, &camera, COLOUR_AZIMUTH)),
                        error) &&
           write_figure(workspace, condition, "components", component_plots(&embedding, 0, 2),
                        error) &&
           write_figure(
               workspace, condition, "network",
               plots_of(training_plot(condition_at(condition)->choice.label, log->training_error,
                                      log->validation_error, log->steps),
                        NULL),
               error);
}

static bool write_spectra(const Workspace *workspace, const Settings *settings, size_t condition,
                          GError **error)
{
    static const char *const names[] = {"spectrum", "parts", "notches"};
    const Job job = test_subject_job(condition, first_fold(settings));
    g_autoptr(Run) run = workspace_run(workspace, settings, &job, 1, error);
    for (SpectraDisplay display = 0; run && display < G_N_ELEMENTS(names); display++) {
        const Fold *fold = run_value(run, 0, &STAGE_FOLD);
        if (!write_figure(workspace, condition, names[display],
                          test_subject_plots(run, fold->test[0], EAR_LEFT,
                                             grid_ahead(&fold->cohort->grid), display),
                          error))
            return false;
    }
    return run != NULL;
}

bool write_study_figures(const Workspace *workspace, const StudyResult *result, GError **error)
{
    const Settings *settings = &result->origin.settings;
    for (size_t i = 0; STUDY_PLOTS[i].name; i++) {
        if (!workspace_write_figure(workspace, STUDY_PLOTS[i].name, STUDY_PLOTS[i].make(result),
                                    error))
            return false;
    }
    for (size_t i = 0; i < condition_of_mean(); i++) {
        if (condition_is_chosen(settings, i) &&
            (!write_spectra(workspace, settings, i, error) ||
             (condition_at(i)->reducer && !write_manifold(workspace, settings, i, error))))
            return false;
    }
    return true;
}

bool write_coordinates(const Workspace *workspace, const Settings *settings, const char *path,
                       GError **error)
{
    size_t condition = 0;
    while (!condition_is_chosen(settings, condition))
        condition++;
    if (!condition_at(condition)->reducer)
        return fail(error, ERROR_USAGE, "--coordinates needs a condition that has an embedding");
    const Job job = study_embedding_job(condition, first_fold(settings));
    g_autoptr(Run) run = workspace_run(workspace, settings, &job, 1, error);
    if (!run)
        return false;
    const FoldEmbedding embedding = fold_embedding(run, 0);
    g_autoptr(Table) table = coordinates_table(&embedding, (size_t)settings->dims);
    return export_table(table, workspace->dataset->name, path, error);
}
