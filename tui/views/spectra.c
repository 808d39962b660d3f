/* The Spectra view: a test subject's predictions, and where the errors of study 1 lie. */
#include "methods/anthropometric/regression.h"
#include "report/captions.h"
#include "report/score_plots.h"
#include "report/spectrum_plots.h"
#include "tui/app.h"
#include "tui/drill.h"

enum { PICKS_SPECTRUM = PICKS_METHOD | PICKS_SUBJECT | PICKS_EAR };

static void add_spectra(const StudyView *view, size_t fold, GArray *requests)
{
    g_array_set_size(requests, TEST_SUBJECT_REQUESTS);
    test_subject_requests(study_view_experiment(view), view->method, fold, (void *)requests->data);
}

/* The first pages are in the order of SpectraDisplay. */
static GPtrArray *spectra_plots(G_GNUC_UNUSED App *app, const StudyView *view)
{
    const size_t subject =
        study_view_experiment(view)->cohort->first_tested + study_view_tested(view);
    return test_subject_plots(view->run, subject, view->ear, view->direction,
                              (SpectraDisplay)view->page);
}

static void settle_direction(StudyView *view)
{
    const Grid *grid = &study_view_experiment(view)->cohort->grid;
    if (view->direction_count != grid_size(grid))
        view->direction = grid_ahead(grid);
    view->direction_count = grid_size(grid);
}

static void step_direction(StudyView *view, int key)
{
    settle_direction(view);
    view->direction =
        direction_by_key(&study_view_experiment(view)->cohort->grid, view->direction, key);
}

static Direction direction_in_view(const StudyView *view)
{
    g_autofree Direction *directions = grid_directions(&study_view_experiment(view)->cohort->grid);
    return directions[view->direction];
}

#define SPECTRA_PAGE                                                                               \
    .picks = PICKS_SPECTRUM, .add_requests = add_spectra, .plots = spectra_plots,                  \
    .settle = settle_direction, .move = step_direction,                                            \
    .note = "The arrows go to another direction.", .direction = direction_in_view,                 \
    .moves_early = true

static const StudyPage PAGE_SPECTRUM = {
    .name = "Spectrum",
    .about = "The measured spectrum at one direction, beside the prediction and the mean. The "
             "arrows change the interaural angles.",
    SPECTRA_PAGE};

static const StudyPage PAGE_PARTS = {
    .name = "Parts",
    .about = "The same spectra as the sum of three parts: the average over all directions, what "
             "the direction's cone adds to that, and the intraconic part.",
    SPECTRA_PAGE};

static const StudyPage PAGE_NOTCHES = {
    .name = "Notches",
    .about = "All the spectra of one cone, by interaural elevation. A notch shows as a dark track. "
             "A good prediction has its tracks where the measurement does.",
    SPECTRA_PAGE};

static GPtrArray *azimuth_plots(G_GNUC_UNUSED App *app, const StudyView *view)
{
    return STUDY_PLOTS[PLOTS_BY_AZIMUTH].make(study_view_result(view));
}

static GPtrArray *elevation_plots(G_GNUC_UNUSED App *app, const StudyView *view)
{
    return STUDY_PLOTS[PLOTS_BY_ELEVATION].make(study_view_result(view));
}

static const StudyPage PAGE_AZIMUTH = {
    .name = "Azimuth",
    .about = "Spectral distortion by interaural azimuth, for each ear, over all test subjects.",
    .plots = azimuth_plots};

static const StudyPage PAGE_ELEVATION = {
    .name = "Elevation",
    .about = "Spectral distortion by interaural elevation, for each ear, over all test subjects.",
    .plots = elevation_plots};

static void add_regression(const StudyView *view, size_t fold, GArray *requests)
{
    if (view->method->embedder)
        requests_add(requests, (Request){.stage = &STAGE_REGRESSION,
                                         .settings = experiment_case(study_view_experiment(view),
                                                                     view->method, (int)fold)});
}

/* NULL if none of the run's networks is in training. */
static Plot *live_network_plot(const Run *run)
{
    for (size_t job = 0; job < run_length(run); job++) {
        const Activity activity = run_activity(run, job);
        g_autofree char *name =
            activity.steps ? fold_caption(run_request(run, job)->settings) : NULL;
        if (name)
            return training_plot(name, activity.training_error, activity.validation_error,
                                 activity.steps);
    }
    return NULL;
}

static GPtrArray *network_plots(G_GNUC_UNUSED App *app, const StudyView *view)
{
    const Regression *regression = view->run ? run_value(view->run, 0) : NULL;
    if (!view->run || (regression && regression->log.steps == 0))
        return NULL;
    g_autofree char *name = fold_caption(run_request(view->run, 0)->settings);
    Plot *chosen = regression
                       ? training_plot(name, regression->log.training_error,
                                       regression->log.validation_error, regression->log.steps)
                       : live_network_plot(view->run);
    const Run *study = view->live->session->run;
    if (!chosen || run_state(study) != RUN_BUSY)
        return chosen ? plots_of(chosen, NULL) : NULL;
    Plot *live = live_network_plot(study);
    return plots_of(chosen, live ? live : training_plot("between networks", NULL, NULL, 0));
}

static const StudyPage PAGE_NETWORK = {
    .name = "Network",
    .about =
        "The network's error on the training and validation subjects, step by step, in the fold "
        "that tests this "
        "subject. Training stops ten steps after the lowest validation error, and keeps that step.",
    .picks = PICKS_METHOD | PICKS_SUBJECT,
    .add_requests = add_regression,
    .shows_progress = true,
    .plots = network_plots,
    .lack = "This method trains no network, so it has no training curve."};

static void start(App *app, void *state)
{
    static const StudyPage *const pages[] = {&PAGE_SPECTRUM,  &PAGE_PARTS,   &PAGE_NOTCHES,
                                             &PAGE_ERROR_MAP, &PAGE_HEARD,   &PAGE_AZIMUTH,
                                             &PAGE_ELEVATION, &PAGE_NETWORK, NULL};
    *(StudyView *)state = (StudyView){.pages = pages, .live = &app->study};
}

static const Action ACTIONS[] = {
    {MOVING_KEYS},
    {{PRESS_ENTER}, "open", "On the map, open the direction's spectra", study_view_open},
    {SUBJECT_KEYS},
    {METHOD_KEYS},
    {EAR_KEYS},
    AUDITION_ACTIONS(study_view_play),
    {{0}, NULL, NULL, NULL},
};

const View VIEW_SPECTRA = {
    .name = "Spectra",
    .about = "What the conditions of study 1 predict for one test subject, beside what was "
             "measured, and at which directions they go wrong.",
    .actions = ACTIONS,
    .study = &STUDY_ANTHROPOMETRIC,
    .needs_study = true,
    .state_size = sizeof(StudyView),
    .start = start,
    .clear = study_view_clear,
    .update = study_view_update,
    .draw = study_view_draw,
    STUDY_VIEW_FUNCTIONS,
    STUDY_VIEW_PAGES,
};
