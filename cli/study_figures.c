#include "cli/study_figures.h"

#include "methods/anthropometric/regression.h"
#include "report/budget_plot.h"
#include "report/captions.h"
#include "report/completion_plots.h"
#include "report/export.h"
#include "report/fit_tables.h"
#include "report/manifold_plots.h"
#include "report/score_plots.h"
#include "report/spectrum_plots.h"

#include <math.h>

const Option OPTION_COORDINATES = {
    "coordinates", "FILE",
    .help =
        "Write the coordinates of the first condition's embedding, in the first fold, as a table"};

typedef struct StudyFigures {
    const Workspace *workspace;
    const Experiment *experiment;
    const Result *result;
    FigureFocus focus;
    size_t row;           /* the subject among the result's, which may lack some, */
    size_t subject, fold; /* and in the cohort */
} StudyFigures;

static bool write_plots(const StudyFigures *figures, const char *name, GPtrArray *plots,
                        GError **error)
{
    return figures_write(figures->workspace->invocation, figures->result->dataset_name, name, plots,
                         error);
}

static bool write_of(const StudyFigures *figures, const Method *method, const char *kind,
                     GPtrArray *plots, GError **error)
{
    g_autofree char *name = g_strconcat(method->choice.name, "-", kind, NULL);
    return write_plots(figures, name, plots, error);
}

/* Predictions from files may lack a subject, and folds may be left out. */
static bool has_scored(const Result *result, const Method *method, size_t subject)
{
    const Row row = {method->choice.name, counts_most(&result->counts)};
    const Tally *tally = result_find(result, row, METRIC_SD);
    return tally && subject < tally->length && !isnan(tally->values[subject]);
}

/* Its name, or the number in that. */
static bool is_called(const char *name, const char *wanted)
{
    guint64 number = 0;
    const char *digits = name + strcspn(name, G_CSET_DIGITS);
    if (*digits && g_ascii_string_to_unsigned(wanted, 10, 0, G_MAXUINT32, &number, NULL))
        return g_ascii_strtoull(digits, NULL, 10) == number;
    return g_ascii_strcasecmp(name, wanted) == 0;
}

static bool refuse_subject(const char *wanted, const GPtrArray *tested, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    text_append_listed(list, tested);
    return fail(error, ERROR_USAGE,
                "--figure-subject cannot be '%s'; give one of the test subjects: %s", wanted,
                list->str);
}

/* The one that was asked for, or else the first of those that most methods have scored. */
static bool choose_subject(StudyFigures *figures, const GPtrArray *methods, GError **error)
{
    const GPtrArray *names = figures->result->subject_names;
    const char *wanted = figures->focus.subject;
    g_autoptr(GPtrArray) scored = g_ptr_array_new();
    size_t most = 0;
    for (size_t subject = 0; subject < names->len; subject++) {
        size_t count = 0;
        for (size_t i = 0; i < methods->len; i++)
            count += has_scored(figures->result, methods->pdata[i], subject);
        if (count > 0)
            g_ptr_array_add(scored, names->pdata[subject]);
        if (count > most && (!wanted || is_called(names->pdata[subject], wanted))) {
            most = count;
            figures->row = subject;
        }
    }
    return most > 0 || !wanted || refuse_subject(wanted, scored, error);
}

static bool find_fold(StudyFigures *figures, GError **error)
{
    const Cohort *cohort = figures->experiment->cohort;
    const char *name = figures->result->subject_names->pdata[figures->row];
    size_t tested = 0;
    while (tested + 1 < cohort->tested_count &&
           !g_str_equal(cohort_subject(cohort, cohort->first_tested + tested)->name, name))
        tested++;
    figures->subject = cohort->first_tested + tested;
    const Request request = {.stage = &STAGE_FOLDS, .settings = figures->experiment->staged};
    g_autoptr(Run) run = workspace_run(figures->workspace, &request, 1, error);
    if (run)
        figures->fold = ((const uint32_t *)run_value(run, 0))[tested];
    return run != NULL;
}

static size_t nearest_direction(const StudyFigures *figures, const Direction *directions,
                                size_t count)
{
    /* All of a ring may be equally near, as for 90:0. Then the one furthest ahead is taken. */
    Direction aim = figures->focus.direction;
    aim.x += 1e-6;
    const size_t nearest = direction_nearest(directions, count, aim);
    if (!direction_is_same(directions[nearest], figures->focus.direction))
        remark("the figures are at the nearest direction that has data, %.1f:%.1f",
               direction_azimuth_deg(directions[nearest]),
               direction_elevation_deg(directions[nearest]));
    return nearest;
}

/* Only a regressor that trains step by step has a curve. */
static bool write_training(const StudyFigures *figures, const Method *method, const Run *run,
                           GError **error)
{
    const TrainingLog *log = &((const Regression *)run_value(run, EMBEDDING_REQUESTS))->log;
    if (log->steps == 0)
        return true;
    Plot *plot =
        training_plot(method->choice.label, log->training_error, log->validation_error, log->steps);
    g_autofree char *fold = fold_caption(run_request(run, 0)->settings);
    plot_set_subtitle(plot, "Training subjects, both ears, %s", fold);
    return write_of(figures, method, "network", plots_of(plot, NULL), error);
}

static GPtrArray *every_component(const FoldEmbedding *embedding)
{
    GPtrArray *plots = component_plots(embedding, 0, embedding->dims);
    for (size_t i = 0; i < plots->len; i++)
        ((Plot *)plots->pdata[i])->row_length = CORRELATE_COUNT;
    return plots;
}

static bool write_manifold(const StudyFigures *figures, const Method *method, GError **error)
{
    Request requests[EMBEDDING_REQUESTS + 1];
    embedding_requests(figures->experiment, method, figures->fold, requests);
    requests[EMBEDDING_REQUESTS] =
        (Request){.stage = &STAGE_REGRESSION, .settings = requests->settings, .follows = true};
    g_autoptr(Run) run = workspace_run(figures->workspace, requests, G_N_ELEMENTS(requests), error);
    if (!run)
        return false;
    const FoldEmbedding embedding = fold_embedding(run, 0);
    const Camera camera = camera_flat();
    return write_of(figures, method, "manifold",
                    plots_of(manifold_plot(&embedding, &camera, COLOUR_ELEVATION),
                             manifold_plot(&embedding, &camera, COLOUR_AZIMUTH)),
                    error) &&
           write_of(figures, method, "ears", manifold_ear_plots(&embedding, &camera), error) &&
           write_of(figures, method, "components", every_component(&embedding), error) &&
           write_training(figures, method, run, error);
}

static bool write_spectra(const StudyFigures *figures, const Method *method, size_t direction,
                          GError **error)
{
    static const char *const names[] = {"spectrum", "parts", "notches"};
    Request requests[TEST_SUBJECT_REQUESTS];
    test_subject_requests(figures->experiment, method, figures->fold, requests);
    g_autoptr(Run) run = workspace_run(figures->workspace, requests, G_N_ELEMENTS(requests), error);
    for (SpectraDisplay display = 0; run && display < G_N_ELEMENTS(names); display++) {
        if (!write_of(
                figures, method, names[display],
                test_subject_plots(run, figures->subject, figures->focus.ear, direction, display),
                error))
            return false;
    }
    return run != NULL;
}

static bool write_fold_figures(const StudyFigures *figures, const GPtrArray *methods,
                               GError **error)
{
    const Result *result = figures->result;
    g_autoptr(GPtrArray) embedded = embedded_methods(result);
    for (size_t i = 0; STUDY_PLOTS[i].name; i++) {
        if ((i != PLOTS_OF_RESIDUAL || embedded->len > 0) &&
            !write_plots(figures, STUDY_PLOTS[i].name, STUDY_PLOTS[i].make(result), error))
            return false;
    }
    Plot *budget = budget_plot(result);
    if (budget && !write_plots(figures, "budget", plots_of(budget, NULL), error))
        return false;
    const Grid *grid = &figures->experiment->cohort->grid;
    g_autofree Direction *directions = grid_directions(grid);
    const size_t direction = nearest_direction(figures, directions, grid_size(grid));
    for (size_t i = 0; i < methods->len; i++) {
        const Method *method = methods->pdata[i];
        if (method->uses != USES_NOTHING && !write_spectra(figures, method, direction, error))
            return false;
        if (method->embedder && !write_manifold(figures, method, error))
            return false;
    }
    return true;
}

static Run *run_preview(const StudyFigures *figures, const Method *method, size_t count,
                        GError **error)
{
    Request requests[PREVIEW_REQUESTS];
    preview_requests(figures->experiment, method, figures->fold, count, requests);
    return workspace_run(figures->workspace, requests, G_N_ELEMENTS(requests), error);
}

/* At the highest count. */
static bool write_preview(const StudyFigures *figures, const Method *method, GError **error)
{
    g_autoptr(Run) run =
        run_preview(figures, method, counts_most(&figures->experiment->counts), error);
    if (!run)
        return false;
    const Preview preview = preview_of(figures->experiment, run);
    const Ear ear = figures->focus.ear;
    return write_of(figures, method, "map", plots_of(preview_map_plot(&preview, ear), NULL),
                    error) &&
           write_of(figures, method, "median", preview_median_plots(&preview, ear), error);
}

/* At the middle count, where the methods differ most. */
static bool write_side_by_side(const StudyFigures *figures, const GPtrArray *methods,
                               GError **error)
{
    const Counts *counts = &figures->experiment->counts;
    const Cohort *cohort = figures->experiment->cohort;
    const size_t direction =
        nearest_direction(figures, cohort->directions, cohort->direction_count);
    g_autoptr(GPtrArray) medians = plots_new(), spectra = plots_new();
    for (size_t i = 0; i < methods->len; i++) {
        g_autoptr(Run) run =
            run_preview(figures, methods->pdata[i], counts->values[counts->length / 2], error);
        if (!run)
            return false;
        const Preview preview = preview_of(figures->experiment, run);
        preview_add_median_plot(medians, &preview, figures->focus.ear);
        preview_add_spectrum(spectra, &preview, figures->focus.ear, direction);
    }
    return write_plots(figures, "medians", g_steal_pointer(&medians), error) &&
           write_plots(figures, "spectrum", g_steal_pointer(&spectra), error);
}

static bool write_completion_figures(const StudyFigures *figures, const GPtrArray *methods,
                                     GError **error)
{
    if (!write_plots(figures, "bands", plots_of(band_plot(figures->result), NULL), error))
        return false;
    for (size_t i = 0; i < methods->len; i++) {
        if (!write_preview(figures, methods->pdata[i], error))
            return false;
    }
    return write_side_by_side(figures, methods, error);
}

/* Across laboratories, plain spectral distortion would show little but their levels. */
static bool write_score_figures(const StudyFigures *figures, GError **error)
{
    const Result *result = figures->result;
    g_autoptr(GPtrArray) quantities = result_quantities(result);
    const char *stem = result->study->counts ? "curve" : "score";
    for (size_t i = 0; i < quantities->len; i++) {
        const Quantity *quantity = quantities->pdata[i];
        const bool is_leading = quantity == leading_quantity(result->settings);
        if (!quantity->is_error || (!is_leading && g_str_equal(quantity->key, METRIC_SD.key)))
            continue;
        g_autofree char *name = is_leading ? g_strdup(stem) : quantity_file_name(stem, quantity);
        if (!write_plots(figures, name, quantity_plots(result, quantity), error))
            return false;
    }
    return true;
}

static bool write_figures(const Workspace *workspace, const Session *session, GError **error)
{
    const Result *result = session->result;
    StudyFigures figures = {
        .workspace = workspace, .experiment = &session->experiment, .result = result};
    g_autoptr(GPtrArray) methods = study_methods(result->study, result->settings);
    if (!figures_read_focus(workspace->invocation, &figures.focus, error) ||
        !choose_subject(&figures, methods, error) || !find_fold(&figures, error) ||
        !write_score_figures(&figures, error))
        return false;
    for (unsigned i = methods->len; i-- > 0;) {
        if (!has_scored(result, methods->pdata[i], figures.row))
            g_ptr_array_remove_index(methods, i);
    }
    if (result->study->counts)
        return write_completion_figures(&figures, methods, error);
    return write_fold_figures(&figures, methods, error);
}

/* Of the first condition that has an embedding, in the first fold. */
static bool write_coordinates(const Workspace *workspace, const Session *session, const char *path,
                              GError **error)
{
    g_autoptr(GPtrArray) methods = embedded_methods(session->result);
    g_autoptr(GArray) folds = experiment_folds(&session->experiment);
    Request requests[EMBEDDING_REQUESTS];
    embedding_requests(&session->experiment, methods->pdata[0], g_array_index(folds, uint32_t, 0),
                       requests);
    g_autoptr(Run) run = workspace_run(workspace, requests, G_N_ELEMENTS(requests), error);
    if (!run)
        return false;
    const FoldEmbedding embedding = fold_embedding(run, 0);
    g_autoptr(Table) table = coordinates_table(&embedding, embedding.dims);
    return export_table(table, workspace->dataset->name, path, error);
}

bool study_figures_check(const Workspace *workspace, const Result *planned, GError **error)
{
    const char *path = option_text(workspace->invocation, &OPTION_COORDINATES),
               *wanted = option_text(workspace->invocation, &OPTION_FIGURE_SUBJECT);
    g_autoptr(GPtrArray) embedded = embedded_methods(planned);
    if (path && embedded->len == 0)
        return fail(error, ERROR_USAGE,
                    "--coordinates needs a condition that has an embedding, such as intra-iso");
    if (path && !export_is_table(path))
        return fail(error, ERROR_USAGE, "%s: a table's name ends in " EXPORT_TABLE_ENDINGS, path);
    bool is_known = !wanted;
    for (size_t i = 0; !is_known && i < planned->subject_names->len; i++)
        is_known = is_called(planned->subject_names->pdata[i], wanted);
    return is_known ? workspace_check_output(workspace, &OPTION_COORDINATES, error)
                    : refuse_subject(wanted, planned->subject_names, error);
}

bool study_figures_write(const Workspace *workspace, const Session *session, GError **error)
{
    const char *path = option_text(workspace->invocation, &OPTION_COORDINATES);
    return (!path || write_coordinates(workspace, session, path, error)) &&
           (!option_text(workspace->invocation, &OPTION_FIGURES) ||
            write_figures(workspace, session, error));
}
