#include "tui/drill.h"

#include "experiment/saved_run.h"
#include "experiment/subject_errors.h"
#include "report/by_subject.h"
#include "report/change_table.h"
#include "report/direction_plots.h"
#include "report/spectrum_plots.h"
#include "tui/app.h"
#include "tui/databases.h"

#include <math.h>

enum { LEVEL_SUBJECTS, LEVEL_MAP, LEVEL_SPECTRA };
enum { AT_METHOD, AT_MEAN };

/* A step of the cursor goes at least so far, and prefers the straight way by this factor. */
enum { LEAST_STEP_DEG = 4, LEAST_LEAP_DEG = 30, ASIDE_COST = 3 };

typedef struct Drill {
    StudyView view;
    size_t first_level; /* above which Esc closes it */
    bool has_moved;     /* until then the cursor stays on the worst subject */
    LiveStudy saved;    /* if the figure is a saved run's */
} Drill;

/* The variant of the first level is its order. */
static GArray *order_of(const StudyView *view)
{
    return subjects_in_order(study_view_result(view), view->figure, view->variant == 1);
}

static Table *subjects_table(G_GNUC_UNUSED App *app, const StudyView *view, const Report *report)
{
    g_autoptr(GArray) order = order_of(view);
    return by_subject_table(report, view->figure, order);
}

/* Puts the cursor on the subject's row, or on the one that the key leads to. */
static void step_subject(StudyView *view, int key)
{
    g_autoptr(GArray) order = order_of(view);
    Scroll place = {0};
    for (unsigned i = 0; ((Drill *)view)->has_moved && i < order->len; i++) {
        if (g_array_index(order, uint32_t, i) == view->subject)
            place.row = (int)i;
    }
    scroll_by_key(&place, key);
    if (order->len == 0)
        return;
    place.row = CLAMP(place.row, 0, (int)order->len - 1);
    view->subject = g_array_index(order, uint32_t, place.row);
    view->scrolls[0].selected = place.row + 1;
    view->scrolls[0].column += place.column;
    ((Drill *)view)->has_moved |= key != PRESS_NONE;
}

static void settle_subject(StudyView *view)
{
    step_subject(view, PRESS_NONE);
}

static void show_map(Drill *drill)
{
    drill->has_moved = true;
    drill->view.direction_count = 0;
    drill->view.page = LEVEL_MAP;
}

/* A saved run has no spectra. They are computed again, if that is sure to give the same. */
static bool prepare_saved(App *app, Settings settings, const void *result, GError **error)
{
    Drill *drill = app->drill.state;
    Session *session = drill ? drill->saved.session : NULL;
    if (!session || session->result != result)
        return true;
    Experiment experiment;
    if (!experiment_prepare(&experiment, app->engine, drill->saved.study, settings, error) ||
        !experiment_check_memory(&experiment, error))
        return false;
    g_autofree char *fingerprint = saved_run_fingerprint(&experiment);
    if (session->result->fingerprint && !g_str_equal(fingerprint, session->result->fingerprint))
        return fail(
            error, ERROR_DATA,
            "its data or earmap's methods have changed since. In the list, G computes it afresh.");
    session->experiment = experiment;
    show_map(drill);
    return true;
}

static void open_subject(App *app, StudyView *view)
{
    const Result *result = study_view_result(view);
    const Method *method = study_method_named(result->study, result->settings, view->figure.method);
    Drill *drill = (Drill *)view;
    if (!method)
        app_tell(app, TONE_PLAIN, "\"%s\" is a yardstick, with no prediction to show.",
                 result_label(result, view->figure.method));
    else if (drill->saved.session && method->external)
        app_tell(app, TONE_PLAIN,
                 "A saved run keeps only the scores of your own method. Its maps are in the "
                 "study's own view.");
    else if (!study_view_experiment(view)->cohort)
        open_databases(app, result->settings, prepare_saved, result, "This run has no map: ");
    else
        show_map(drill);
}

static const StudyPage PAGE_SUBJECTS = {
    .name = "by subject",
    .about =
        "One figure for each test subject, the worst first. The level offset is how much louder "
        "the prediction is than the measurement, and the last column is SD once that is taken out.",
    .variant_count = 2,
    .table = subjects_table,
    .settle = settle_subject,
    .move = step_subject,
    .open = open_subject};

/* Whether the figure is a mean over directions. */
static bool has_own_map(const StudyView *view)
{
    return view->figure.key && figure_quantity(view->figure)->at;
}

/* The figure's own, or else the kind of SD that the study goes by. */
static const Quantity *quantity_of(const StudyView *view)
{
    return has_own_map(view) ? figure_quantity(view->figure)
                             : leading_quantity(study_view_result(view)->settings);
}

static size_t band_of(const StudyView *view)
{
    for (size_t band = 0; view->figure.column && band < BAND_COUNT; band++) {
        if (g_str_equal(BANDS[band].name, view->figure.column))
            return band;
    }
    return BAND_ALL;
}

static void add_errors(const StudyView *view, size_t fold, GArray *requests)
{
    SubjectChoice choice = {view->method,      study_view_tested(view), fold,
                            view->count_index, quantity_of(view),       band_of(view)};
    requests_add(requests, subject_errors_request(study_view_experiment(view), choice));
    choice.method = &METHOD_MEAN;
    requests_add(requests, subject_errors_request(study_view_experiment(view), choice));
}

static const SubjectErrors *errors_of(const StudyView *view)
{
    return run_value(view->run, AT_METHOD);
}

static const float *ear_errors(const StudyView *view)
{
    return matrix_row(errors_of(view)->values, view->ear);
}

static Direction direction_of(const StudyView *view)
{
    return errors_of(view)->truth->directions[view->direction];
}

static float worst_error(const SubjectErrors *errors, Ear ear)
{
    return matrix_row(errors->values, ear)[subject_errors_worst(errors, ear)];
}

/* The one that the figure is of, or else that with the worst direction. */
static Ear worst_ear(const StudyView *view)
{
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        if (g_str_has_suffix(quantity_of(view)->key, EAR_NAMES[ear]))
            return ear;
    }
    return worst_error(errors_of(view), EAR_RIGHT) > worst_error(errors_of(view), EAR_LEFT)
               ? EAR_RIGHT
               : EAR_LEFT;
}

/* The cursor starts on the worst ear and direction. */
static void settle_direction(StudyView *view)
{
    const SubjectErrors *errors = errors_of(view);
    if (view->direction_count == errors->truth->count)
        return;
    view->direction_count = errors->truth->count;
    view->ear = worst_ear(view);
    view->direction = subject_errors_worst(errors, view->ear);
}

/* The left of the map is the listener's left, where azimuths are positive. */
static void step_direction(StudyView *view, int key)
{
    const Head *head = errors_of(view)->truth;
    const Direction from = direction_of(view);
    const bool is_sideways = key == PRESS_LEFT || key == PRESS_RIGHT;
    const double least_deg =
        key == PRESS_PAGE_UP || key == PRESS_PAGE_DOWN ? LEAST_LEAP_DEG : LEAST_STEP_DEG;
    double lowest_cost = INFINITY;
    for (size_t i = 0; i < head->count; i++) {
        const double left_deg = remainder(direction_azimuth_deg(head->directions[i]) -
                                              direction_azimuth_deg(from),
                                          360),
                     up_deg = direction_elevation_deg(head->directions[i]) -
                              direction_elevation_deg(from);
        const double along_deg = -key_direction(key) * (is_sideways ? left_deg : up_deg),
                     cost = along_deg + ASIDE_COST * fabs(is_sideways ? up_deg : left_deg);
        if (along_deg >= least_deg && cost < lowest_cost) {
            lowest_cost = cost;
            view->direction = i;
        }
    }
}

static void set_caption(Plot *plot, const StudyView *view, bool is_of_one_ear)
{
    const Result *result = study_view_result(view);
    g_autoptr(GString) text = g_string_new(study_view_subject_name(view));
    if (is_of_one_ear)
        g_string_append_printf(text, ", %s ear", EAR_NAMES[view->ear]);
    g_string_append_printf(text, ", %s", result_label(result, view->method->choice.name));
    if (study_view_count(view) > 0)
        g_string_append_printf(text, " from %zu directions", study_view_count(view));
    plot_set_subtitle(
        plot, "%s%s%s%s", text->str,
        quantity_is_intraconic(quantity_of(view), result->settings) ? ", intraconic part" : "",
        quantity_is_directional(quantity_of(view)) ? ", levels matched" : "",
        result_is_leaked(result) ? ", LEAKED" : "");
}

/* Such as SD or ILD. That of one ear goes by its score's name, since the ear may change. */
static const char *score_name(const StudyView *view)
{
    const Quantity *quantity = quantity_of(view);
    return quantity->at == distortion_at ? score_of(quantity)->choice.label : quantity->heading;
}

static GPtrArray *map_plots(G_GNUC_UNUSED App *app, const StudyView *view)
{
    const Head *head = errors_of(view)->truth;
    const Quantity *quantity = quantity_of(view);
    char *title = score_of(quantity)->needs_whole_set
                      ? g_strdup(quantity->title)
                      : g_strdup_printf("%s, %s kHz", score_name(view), BANDS[band_of(view)].name);
    Plot *plot =
        direction_map_plot(title, head->directions, ear_errors(view), head->count, quantity->unit);
    set_caption(plot, view, !quantity->is_interaural);
    for (size_t i = 0; i < head->count; i++) {
        if (isnan(ear_errors(view)[i]))
            direction_map_mark(plot, "measured", SYMBOL_RING, head->directions[i]);
    }
    direction_map_mark(plot, "cursor", SYMBOL_SQUARE, direction_of(view));
    return plots_of(plot, NULL);
}

static char *direction_name(const StudyView *view)
{
    return g_strdup_printf("Azimuth %ld, elevation %ld",
                           lround(remainder(direction_azimuth_deg(direction_of(view)), 360)),
                           lround(direction_elevation_deg(direction_of(view))));
}

/* The title has the ear, and on the spectra the direction too. */
static char *error_hint(const StudyView *view)
{
    const float error = ear_errors(view)[view->direction];
    const bool is_worst = error == worst_error(errors_of(view), worst_ear(view));
    if (isnan(error))
        return g_strdup("It was measured, so it is not scored.");
    return g_strdup_printf("%s %.1f %s%s.", score_name(view), error, quantity_of(view)->unit,
                           is_worst ? ", this subject's worst" : "");
}

static char *map_hint(const StudyView *view)
{
    g_autofree char *name = direction_name(view), *error = error_hint(view);
    return g_strconcat(name, ": ", error, NULL);
}

/* In the band that the score looks at. */
static void add_spectrum(Plot *plot, const char *name, size_t style, const Head *head,
                         const StudyView *view)
{
    const size_t bins = score_of(quantity_of(view))->needs_whole_set ? FULL_BINS : PAPER_BINS;
    const Matrix spectra_db = spectra_in_band(head_ear(head, view->ear), bins);
    spectrum_plot_add_band(plot, name, style, matrix_row(spectra_db, view->direction), bins);
}

static GPtrArray *spectra_plots(G_GNUC_UNUSED App *app, const StudyView *view)
{
    const SubjectErrors *own = errors_of(view), *mean = run_value(view->run, AT_MEAN);
    Plot *plot = spectrum_plot(direction_name(view));
    set_caption(plot, view, true);
    if (view->method != &METHOD_MEAN)
        add_spectrum(plot, METHOD_MEAN.choice.label, 2, mean->guess, view);
    add_spectrum(plot, view->method->choice.label, 1, own->guess, view);
    add_spectrum(plot, "Measured", 0, own->truth, view);
    return plots_of(plot, NULL);
}

static const StudyPage PAGE_SPECTRA = {
    .name = "spectra",
    .about =
        "The spectrum that was measured at one direction, beside the prediction and the mean. A "
        "gap of one "
        "size all along is a level offset. A notch in the wrong place misleads a listener more.",
    .picks = PICKS_SUBJECT | PICKS_EAR,
    .add_requests = add_errors,
    .plots = spectra_plots,
    .settle = settle_direction,
    .move = step_direction,
    .hint = error_hint,
    .direction = direction_of};

static const StudyPage *const LEVELS[] = {&PAGE_SUBJECTS, &PAGE_ERROR_MAP, &PAGE_SPECTRA, NULL};

/* `from` may be a view of the app's own, whose runs stay with it. */
static StudyView *open_at(App *app, const StudyView *from, size_t level)
{
    slot_start(app, &app->drill, &VIEW_DRILL);
    Drill *drill = app->drill.state;
    *drill = (Drill){.view = {.pages = LEVELS,
                              .live = from->live,
                              .page = level,
                              .method = from->method,
                              .subject = from->subject,
                              .count_index = from->count_index,
                              .ear = from->ear,
                              .direction = from->direction,
                              .direction_count = from->direction_count},
                     .first_level = level};
    return &drill->view;
}

static void open_direction(App *app, StudyView *view)
{
    if (view->pages == LEVELS)
        view->page = LEVEL_SPECTRA;
    else
        open_at(app, view, LEVEL_SPECTRA);
}

const StudyPage PAGE_ERROR_MAP = {
    .name = "Map",
    .about = "One test subject's error at each direction. The middle of the map is straight ahead. "
             "The line below says when the cursor is on the worst direction.",
    .picks = PICKS_METHOD | PICKS_SUBJECT | PICKS_EAR | PICKS_COUNT,
    .add_requests = add_errors,
    .plots = map_plots,
    .settle = settle_direction,
    .move = step_direction,
    .open = open_direction,
    .hint = map_hint,
    .direction = direction_of};

void drill_open_figure(App *app, const StudyView *from, FigureLink figure)
{
    StudyView *view = open_at(app, from, LEVEL_SUBJECTS);
    const Result *result = study_view_result(view);
    view->figure = figure;
    view->method = study_method_named(result->study, result->settings, figure.method);
    for (size_t i = 0; i < result->counts.length; i++) {
        if (result->counts.values[i] == figure.count)
            view->count_index = i;
    }
}

void drill_open_saved(App *app, const Result *result, FigureLink figure)
{
    LiveStudy saved;
    live_study_of_saved(&saved, app->engine, result);
    drill_open_figure(app, &(StudyView){.live = &saved}, figure);
    Drill *drill = app->drill.state;
    drill->saved = saved;
    drill->view.live = &drill->saved;
}

static void clear(void *state)
{
    study_view_clear(state);
    live_study_clear(&((Drill *)state)->saved);
}

static const char *source(G_GNUC_UNUSED App *app, void *state)
{
    return ((const Drill *)state)->saved.session ? study_view_result(state)->dataset_name : NULL;
}

static void go_up(App *app, void *state, G_GNUC_UNUSED int key)
{
    Drill *drill = state;
    if (drill->view.page > drill->first_level)
        drill->view.page--;
    else
        app_show_view(app, app->view);
}

static void update(App *app, void *state, bool is_shown)
{
    StudyView *view = state;
    const Method *opened = view->method;
    study_view_update(app, view, is_shown);
    /* A change of settings may have taken its method away. */
    if (!study_view_has_subjects(view) || (opened && view->method != opened))
        app_show_view(app, app->view);
}

/* The way that led here is above it. */
static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    const StudyView *view = state;
    Rect line = rect_cut_top(&body, 1);
    canvas_print(canvas, &line, TONE_FAINT, " %s", view_at(app->view)->name);
    if (source(app, state))
        canvas_print(canvas, &line, TONE_FAINT, " > %s", source(app, state));
    if (view->figure.method) {
        g_autofree char *name = figure_name(view->figure);
        canvas_print(canvas, &line, view->page == LEVEL_SUBJECTS ? TONE_STRONG : TONE_FAINT,
                     " > %s: %s", result_label(study_view_result(view), view->figure.method), name);
    }
    if (view->page >= LEVEL_MAP)
        canvas_print(canvas, &line, view->page == LEVEL_MAP ? TONE_STRONG : TONE_FAINT, " > %s",
                     study_view_subject_name(view));
    if (view->page == LEVEL_SPECTRA)
        canvas_print(canvas, &line, TONE_STRONG, " > spectra");
    if (view->page == LEVEL_MAP && !has_own_map(view)) {
        line = rect_cut_top(&body, 1);
        canvas_print(canvas, &line, TONE_PLAIN,
                     " That figure has no value at one direction, so the map shows %s.",
                     score_name(view));
    }
    study_view_draw(app, state, canvas, body);
}

static void sort(G_GNUC_UNUSED App *app, void *state, G_GNUC_UNUSED int key)
{
    StudyView *view = state;
    view->variant = !view->variant;
}

/* In the order of the table, each at its worst direction. */
static void next_subject(G_GNUC_UNUSED App *app, void *state, int key)
{
    StudyView *view = state;
    if (view->figure.method)
        step_subject(view, key == '<' ? PRESS_UP : PRESS_DOWN);
    else
        view->subject = cycle(view->subject, study_view_result(view)->subject_names->len, key);
    view->direction_count = 0;
}

static const Action ACTIONS[] = {
    {{PRESS_ENTER},
     "open",
     "Open the subject's map of errors, or the direction's spectra",
     study_view_open},
    {{PRESS_ESCAPE}, "back", "Go back up", go_up},
    {MOVING_KEYS},
    {{'<', '>'}, "subject", "Go to the subject before, or the next", next_subject},
    {EAR_KEYS},
    AUDITION_ACTIONS(study_view_play),
    {{'S'}, "sort", "Sort the subjects by name, or by the figure", sort},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_DRILL = {
    .name = "Figure",
    .about = "This follows one figure of a table to its cause: first by subject, then over the "
             "directions of one "
             "subject, and last to the spectra at one direction.",
    .actions = ACTIONS,
    .state_size = sizeof(Drill),
    .clear = clear,
    .source = source,
    .update = update,
    .draw = draw,
    STUDY_VIEW_FUNCTIONS,
};
