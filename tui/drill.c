#include "tui/drill.h"

#include "experiment/comparison.h"
#include "report/by_subject.h"
#include "report/change_table.h"
#include "report/direction_plots.h"
#include "report/spectrum_plots.h"
#include "tui/app.h"

#include <math.h>

enum { LEVEL_SUBJECTS, LEVEL_MAP, LEVEL_SPECTRA };
enum { AT_METHOD, AT_MEAN };

/* A step of the cursor goes at least so far, and prefers the straight way by this factor. */
enum { LEAST_STEP_DEG = 4, LEAST_LEAP_DEG = 30, ASIDE_COST = 3 };

typedef struct Drill {
    StudyView view;
    size_t first_level; /* above which Esc closes it */
    bool has_moved;     /* until then the cursor stays on the worst subject */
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

static void open_subject(App *app, StudyView *view)
{
    const Result *result = study_view_result(view);
    if (!study_method_named(result->study, result->settings, view->figure.method)) {
        app_tell(app, TONE_PLAIN, "\"%s\" is a yardstick, with no prediction to show.",
                 result_label(result, view->figure.method));
        return;
    }
    ((Drill *)view)->has_moved = true;
    view->direction_count = 0;
    view->page = LEVEL_MAP;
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

/* Another laboratory's level and equipment would hide all else. */
static bool is_directional(const StudyView *view)
{
    const Quantity *quantity = view->figure.key ? quantity_named(view->figure.key) : NULL;
    const Score *directional = score_of(quantity_named(KEY_DIRECTIONAL_SD));
    return (quantity && score_of(quantity) == directional) ||
           score_of(leading_quantity(study_view_result(view)->settings)) == directional;
}

static size_t band_of(const StudyView *view)
{
    for (size_t band = 0; view->figure.column && band < BAND_COUNT; band++) {
        if (g_str_equal(BANDS[band].name, view->figure.column))
            return band;
    }
    return BAND_ALL;
}

static void add_comparisons(const StudyView *view, size_t fold, GArray *requests)
{
    ComparisonChoice choice = {view->method, study_view_tested(view), fold, view->count_index,
                               is_directional(view)};
    requests_add(requests, comparison_request(study_view_experiment(view), choice));
    choice.method = &METHOD_MEAN;
    requests_add(requests, comparison_request(study_view_experiment(view), choice));
}

static const Comparison *comparison_of(const StudyView *view)
{
    return run_value(view->run, AT_METHOD);
}

static const float *errors_of(const StudyView *view)
{
    return matrix_row(comparison_of(view)->errors_db, band_of(view)) +
           view->ear * view->direction_count;
}

static Direction direction_of(const StudyView *view)
{
    return comparison_of(view)->truth->directions[view->direction];
}

/* The cursor starts on the worst ear and direction. */
static void settle_direction(StudyView *view)
{
    const Comparison *comparison = comparison_of(view);
    if (view->direction_count == comparison->truth->count)
        return;
    const size_t worst = comparison_worst(comparison, band_of(view));
    view->direction_count = comparison->truth->count;
    view->direction = worst % view->direction_count;
    view->ear = (Ear)(worst / view->direction_count);
}

/* The left of the map is the listener's left, where azimuths are positive. */
static void step_direction(StudyView *view, int key)
{
    const Head *head = comparison_of(view)->truth;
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

static const char *method_label(const StudyView *view)
{
    return result_label(study_view_result(view), view->method->choice.name);
}

static void set_caption(Plot *plot, const StudyView *view)
{
    g_autofree char *count = study_view_count(view)
                                 ? g_strdup_printf(" from %zu directions", study_view_count(view))
                                 : g_strdup("");
    plot_set_subtitle(plot, "%s, %s ear, %s%s%s%s", study_view_subject_name(view),
                      EAR_NAMES[view->ear], method_label(view), count,
                      is_directional(view) ? ", levels matched" : "",
                      result_is_leaked(study_view_result(view)) ? ", LEAKED" : "");
}

static GPtrArray *map_plots(G_GNUC_UNUSED App *app, const StudyView *view)
{
    const Head *head = comparison_of(view)->truth;
    Plot *plot = direction_map_plot(g_strdup_printf("%s, %s kHz",
                                                    is_directional(view) ? "Directional SD" : "SD",
                                                    BANDS[band_of(view)].name),
                                    head->directions, errors_of(view), head->count, "dB");
    set_caption(plot, view);
    for (size_t i = 0; i < head->count; i++) {
        if (isnan(errors_of(view)[i]))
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

static char *direction_hint(const StudyView *view)
{
    g_autofree char *name = direction_name(view);
    const float error_db = errors_of(view)[view->direction];
    const bool is_worst = comparison_worst(comparison_of(view), band_of(view)) ==
                          view->ear * view->direction_count + view->direction;
    if (isnan(error_db))
        return g_strdup_printf("%s was measured, so it is not scored.", name);
    return g_strdup_printf("%s, %s ear: SD %.1f dB%s.", name, EAR_NAMES[view->ear], error_db,
                           is_worst ? ", this subject's worst" : "");
}

static GPtrArray *spectra_plots(G_GNUC_UNUSED App *app, const StudyView *view)
{
    const Comparison *own = comparison_of(view), *mean = run_value(view->run, AT_MEAN);
    Plot *plot = spectrum_plot(direction_name(view));
    set_caption(plot, view);
    if (view->method != &METHOD_MEAN)
        spectrum_plot_add(plot, METHOD_MEAN.choice.label, 2,
                          head_spectrum(mean->guess, view->ear, view->direction));
    spectrum_plot_add(plot, view->method->choice.label, 1,
                      head_spectrum(own->guess, view->ear, view->direction));
    spectrum_plot_add(plot, "Measured", 0, head_spectrum(own->truth, view->ear, view->direction));
    return plots_of(plot, NULL);
}

static const StudyPage PAGE_SPECTRA = {
    .name = "spectra",
    .about =
        "The spectrum that was measured at one direction, beside the prediction and the mean. A "
        "gap of one "
        "size all along is a level offset. A notch in the wrong place misleads a listener more.",
    .picks = PICKS_SUBJECT | PICKS_EAR,
    .add_requests = add_comparisons,
    .plots = spectra_plots,
    .settle = settle_direction,
    .move = step_direction,
    .hint = direction_hint,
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
    .about = "One test subject's spectral distortion at each direction, "
             "for one ear. The middle of the map is "
             "straight ahead. The line below says when the cursor is on the worst direction.",
    .picks = PICKS_METHOD | PICKS_SUBJECT | PICKS_EAR | PICKS_COUNT,
    .add_requests = add_comparisons,
    .plots = map_plots,
    .settle = settle_direction,
    .move = step_direction,
    .open = open_direction,
    .hint = direction_hint,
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

static bool back(App *app, void *state)
{
    Drill *drill = state;
    if (drill->view.page > drill->first_level)
        drill->view.page--;
    else
        app_show_view(app, app->view);
    return true;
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

static bool is_spectral_distortion(const StudyView *view)
{
    const char *key = view->figure.key;
    return !key || g_str_equal(key, KEY_SD) || g_str_equal(key, KEY_DIRECTIONAL_SD);
}

/* The way that led here is above it. */
static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    const StudyView *view = state;
    Rect line = rect_cut_top(&body, 1);
    canvas_print(canvas, &line, TONE_FAINT, " %s", view_at(app->view)->name);
    if (view->figure.method) {
        g_autofree char *name = figure_name(view->figure);
        canvas_print(canvas, &line, view->page == LEVEL_SUBJECTS ? TONE_STRONG : TONE_FAINT,
                     " > %s: %s", result_label(study_view_result(view), view->figure.method), name);
    }
    if (view->page >= LEVEL_MAP)
        canvas_print(canvas, &line, view->page == LEVEL_MAP ? TONE_STRONG : TONE_FAINT, " > %s",
                     study_view_subject_name(view));
    if (view->page == LEVEL_MAP && !is_spectral_distortion(view))
        canvas_print(canvas, &line, TONE_PLAIN, " (only SD has a map)");
    if (view->page == LEVEL_SPECTRA)
        canvas_print(canvas, &line, TONE_STRONG, " > spectra");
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

static void go_up(App *app, void *state, G_GNUC_UNUSED int key)
{
    back(app, state);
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
    {{'S'}, NULL, "Sort the subjects by name, or by the figure", sort},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_DRILL = {
    .name = "Figure",
    .about = "This follows one figure of a table to its cause: first by subject, then over the "
             "directions of one "
             "subject, and last to the spectra at one direction.",
    .actions = ACTIONS,
    .state_size = sizeof(Drill),
    .clear = study_view_clear,
    .update = update,
    .draw = draw,
    STUDY_VIEW_FUNCTIONS,
};
