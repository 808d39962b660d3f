#include "cli/run_files.h"

#include "methods/anthropometric/regression.h"
#include "report/captions.h"
#include "report/completion_plots.h"
#include "report/export.h"
#include "report/fit_tables.h"
#include "report/manifold_plots.h"
#include "report/score_plots.h"
#include "report/spectrum_plots.h"

static size_t first_fold(const Experiment *experiment)
{
    return MAX(settings_count(experiment->settings, &SETTING_ONLY_FOLD), 1) - 1;
}

static bool write_plots(const Workspace *workspace, const Result *result, const char *name,
                        GPtrArray *plots, GError **error)
{
    return figures_write(workspace->invocation, result->dataset_name, name, plots, error);
}

static bool write_figure(const Workspace *workspace, const Session *session, const Method *method,
                         const char *kind, GPtrArray *plots, GError **error)
{
    g_autofree char *name = g_strconcat(method->choice.name, "-", kind, NULL);
    return write_plots(workspace, session->result, name, plots, error);
}

static GPtrArray *network_plots(const Regression *regression, Settings settings)
{
    const TrainingLog *log = &regression->log;
    Plot *plot = training_plot(method_of(settings)->choice.label, log->training_error,
                               log->validation_error, log->steps);
    g_autofree char *fold = fold_caption(settings);
    plot_set_subtitle(plot, "Training subjects, both ears, %s", fold);
    return plots_of(plot, NULL);
}

static GPtrArray *every_component(const FoldEmbedding *embedding, Settings settings)
{
    GPtrArray *plots = component_plots(embedding, 0, settings_count(settings, &SETTING_DIMS));
    for (size_t i = 0; i < plots->len; i++)
        ((Plot *)plots->pdata[i])->row_length = CORRELATE_COUNT;
    return plots;
}

static bool write_manifold(const Workspace *workspace, const Session *session, const Method *method,
                           GError **error)
{
    const Experiment *experiment = &session->experiment;
    Request requests[EMBEDDING_REQUESTS + 1];
    embedding_requests(experiment, method, first_fold(experiment), requests);
    requests[EMBEDDING_REQUESTS] =
        (Request){.stage = &STAGE_REGRESSION, .settings = requests->settings, .follows = true};
    g_autoptr(Run) run = workspace_run(workspace, requests, G_N_ELEMENTS(requests), error);
    if (!run)
        return false;
    const FoldEmbedding embedding = fold_embedding(run, 0);
    const Camera camera = camera_flat();
    const Settings settings = requests->settings;
    return write_figure(workspace, session, method, "manifold",
                        plots_of(manifold_plot(&embedding, &camera, COLOUR_ELEVATION),
                                 manifold_plot(&embedding, &camera, COLOUR_AZIMUTH)),
                        error) &&
           write_figure(workspace, session, method, "ears", manifold_ear_plots(&embedding, &camera),
                        error) &&
           write_figure(workspace, session, method, "components",
                        every_component(&embedding, experiment->settings), error) &&
           write_figure(workspace, session, method, "network",
                        network_plots(run_value(run, EMBEDDING_REQUESTS), settings), error);
}

static bool write_spectra(const Workspace *workspace, const Session *session, const Method *method,
                          GError **error)
{
    const Experiment *experiment = &session->experiment;
    static const char *const names[] = {"spectrum", "parts", "notches"};
    Request requests[TEST_SUBJECT_REQUESTS];
    test_subject_requests(experiment, method, first_fold(experiment), requests);
    g_autoptr(Run) run = workspace_run(workspace, requests, G_N_ELEMENTS(requests), error);
    for (SpectraDisplay display = 0; run && display < G_N_ELEMENTS(names); display++) {
        const Split *split = ((const TrainingSet *)run_value(run, 1))->split;
        if (!write_figure(workspace, session, method, names[display],
                          test_subject_plots(run, split->test[0], EAR_LEFT,
                                             grid_ahead(&split->cohort->grid), display),
                          error))
            return false;
    }
    return run != NULL;
}

static bool write_fold_figures(const Workspace *workspace, const Session *session,
                               const GPtrArray *methods, GError **error)
{
    const Result *result = session->result;
    g_autoptr(GPtrArray) embedded = embedded_methods(result);
    for (size_t i = 0; STUDY_PLOTS[i].name; i++) {
        if ((i != PLOTS_OF_RESIDUAL || embedded->len > 0) &&
            !write_plots(workspace, result, STUDY_PLOTS[i].name, STUDY_PLOTS[i].make(result),
                         error))
            return false;
    }
    for (size_t i = 0; i < methods->len; i++) {
        const Method *method = methods->pdata[i];
        if (method->uses == USES_MEASURES && !write_spectra(workspace, session, method, error))
            return false;
        if (method->embedder && !write_manifold(workspace, session, method, error))
            return false;
    }
    return true;
}

static Run *run_preview(const Workspace *workspace, const Session *session, const Method *method,
                        size_t count, GError **error)
{
    Request requests[PREVIEW_REQUESTS];
    preview_requests(&session->experiment, method, 0, count, requests);
    return workspace_run(workspace, requests, G_N_ELEMENTS(requests), error);
}

/* Of the first subject, at the highest count. */
static bool write_preview(const Workspace *workspace, const Session *session, const Method *method,
                          GError **error)
{
    g_autoptr(Run) run =
        run_preview(workspace, session, method, counts_most(&session->experiment.counts), error);
    if (!run)
        return false;
    const Preview preview = preview_of(&session->experiment, run);
    return write_figure(workspace, session, method, "map",
                        plots_of(preview_map_plot(&preview, EAR_LEFT), NULL), error) &&
           write_figure(workspace, session, method, "median",
                        preview_median_plots(&preview, EAR_LEFT), error);
}

/* At the middle count, where the methods differ most. */
static bool write_side_by_side(const Workspace *workspace, const Session *session,
                               const GPtrArray *methods, GError **error)
{
    const Counts *counts = &session->experiment.counts;
    g_autoptr(GPtrArray) plots = plots_new();
    for (size_t i = 0; i < methods->len; i++) {
        g_autoptr(Run) run = run_preview(workspace, session, methods->pdata[i],
                                         counts->values[counts->length / 2], error);
        if (!run)
            return false;
        const Preview preview = preview_of(&session->experiment, run);
        preview_add_median_plot(plots, &preview, EAR_LEFT);
    }
    return write_plots(workspace, session->result, "medians", g_steal_pointer(&plots), error);
}

static bool write_completion_figures(const Workspace *workspace, const Session *session,
                                     const GPtrArray *methods, GError **error)
{
    const Result *result = session->result;
    if (!write_plots(workspace, result, "bands", plots_of(band_plot(result), NULL), error))
        return false;
    for (size_t i = 0; i < methods->len; i++) {
        if (!write_preview(workspace, session, methods->pdata[i], error))
            return false;
    }
    return write_side_by_side(workspace, session, methods, error);
}

static bool write_score_figures(const Workspace *workspace, const Result *result, GError **error)
{
    g_autoptr(GPtrArray) quantities = result_quantities(result);
    const char *stem = result->study->counts ? "curve" : "score";
    for (size_t i = 0; i < quantities->len; i++) {
        const Quantity *quantity = quantities->pdata[i];
        g_autofree char *name = quantity_file_name(stem, quantity);
        if (quantity->is_error &&
            !write_plots(workspace, result, name, quantity_plots(result, quantity), error))
            return false;
    }
    return true;
}

bool write_study_figures(const Workspace *workspace, const Session *session, GError **error)
{
    const Result *result = session->result;
    g_autoptr(GPtrArray) methods = study_methods(result->study, result->settings);
    if (!write_score_figures(workspace, result, error))
        return false;
    if (result->study->counts)
        return write_completion_figures(workspace, session, methods, error);
    return write_fold_figures(workspace, session, methods, error);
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
