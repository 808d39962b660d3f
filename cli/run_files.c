#include "cli/run_files.h"

#include "methods/measures/regression.h"
#include "report/export.h"
#include "report/fit_tables.h"
#include "report/manifold_plots.h"
#include "report/score_plots.h"
#include "report/spectrum_plots.h"

static size_t first_fold(const Experiment *experiment)
{
    return MAX(settings_count(experiment->settings, &SETTING_ONLY_FOLD), 1) - 1;
}

static bool write_figure(const Workspace *workspace, const Method *method, const char *kind,
                         GPtrArray *plots, GError **error)
{
    g_autofree char *name = g_strconcat(method->choice.name, "-", kind, NULL);
    return workspace_write_figure(workspace, name, plots, error);
}

static bool write_manifold(const Workspace *workspace, const Experiment *experiment,
                           const Method *method, GError **error)
{
    Request requests[EMBEDDING_REQUESTS + 1];
    embedding_requests(experiment, method, first_fold(experiment), requests);
    requests[EMBEDDING_REQUESTS] =
        (Request){.stage = &STAGE_REGRESSION, .settings = requests->settings, .follows = true};
    g_autoptr(Run) run = workspace_run(workspace, requests, G_N_ELEMENTS(requests), error);
    if (!run)
        return false;
    const FoldEmbedding embedding = fold_embedding(run, 0);
    const Camera camera = camera_flat();
    const TrainingLog *log = &((const Regression *)run_value(run, EMBEDDING_REQUESTS))->log;
    return write_figure(workspace, method, "manifold",
                        plots_of(manifold_plot(&embedding, &camera, COLOUR_ELEVATION),
                                 manifold_plot(&embedding, &camera, COLOUR_AZIMUTH)),
                        error) &&
           write_figure(workspace, method, "components", component_plots(&embedding, 0, 2),
                        error) &&
           write_figure(workspace, method, "network",
                        plots_of(training_plot(method->choice.label, log->training_error,
                                               log->validation_error, log->steps),
                                 NULL),
                        error);
}

static bool write_spectra(const Workspace *workspace, const Experiment *experiment,
                          const Method *method, GError **error)
{
    static const char *const names[] = {"spectrum", "parts", "notches"};
    Request requests[TEST_SUBJECT_REQUESTS];
    test_subject_requests(experiment, method, first_fold(experiment), requests);
    g_autoptr(Run) run = workspace_run(workspace, requests, G_N_ELEMENTS(requests), error);
    for (SpectraDisplay display = 0; run && display < G_N_ELEMENTS(names); display++) {
        const Split *split = ((const TrainingSet *)run_value(run, 1))->split;
        if (!write_figure(workspace, method, names[display],
                          test_subject_plots(run, split->test[0], EAR_LEFT,
                                             grid_ahead(&split->cohort->grid), display),
                          error))
            return false;
    }
    return run != NULL;
}

bool write_study_figures(const Workspace *workspace, const Session *session, GError **error)
{
    for (size_t i = 0; STUDY_PLOTS[i].name; i++) {
        if (!workspace_write_figure(workspace, STUDY_PLOTS[i].name,
                                    STUDY_PLOTS[i].make(session->result), error))
            return false;
    }
    const Experiment *experiment = &session->experiment;
    g_autoptr(GPtrArray) methods = study_methods(experiment->study, experiment->settings);
    for (size_t i = 0; i < methods->len; i++) {
        const Method *method = methods->pdata[i];
        if (method->uses == USES_MEASURES && !write_spectra(workspace, experiment, method, error))
            return false;
        if (method->reducer && !write_manifold(workspace, experiment, method, error))
            return false;
    }
    return true;
}

bool write_coordinates(const Workspace *workspace, const Session *session, const char *path,
                       GError **error)
{
    g_autoptr(GPtrArray) methods = embedded_methods(session->result);
    if (methods->len == 0)
        return fail(error, ERROR_USAGE, "--coordinates needs a condition that has an embedding");
    Request requests[EMBEDDING_REQUESTS];
    embedding_requests(&session->experiment, methods->pdata[0], first_fold(&session->experiment),
                       requests);
    g_autoptr(Run) run = workspace_run(workspace, requests, G_N_ELEMENTS(requests), error);
    if (!run)
        return false;
    const FoldEmbedding embedding = fold_embedding(run, 0);
    g_autoptr(Table) table =
        coordinates_table(&embedding, settings_count(session->result->settings, &SETTING_DIMS));
    return export_table(table, workspace->dataset->name, path, error);
}
