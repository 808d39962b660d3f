/* The You view: a form of body measures, the spectra that they predict, and a SOFA file of them. */
#include "datasets/csv/measure_table.h"
#include "datasets/delivery.h"
#include "experiment/personal.h"
#include "report/measure_form.h"
#include "report/spectrum_plots.h"
#include "tui/app.h"
#include "tui/request.h"
#include "tui/widgets/export_prompt.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"

#include <math.h>

enum { PANE_FORM = 1, PANE_SPECTRA, FORM_WIDTH = 36 };

typedef struct YouView {
    Run *run, *trials, *writing;
    Personal personal;
    GError *refusal;
    Anthropometry measures;
    size_t slot, direction;
    Ear ear;
    bool shows_notches;
    Scroll scroll;
} YouView;

static void start(App *app, void *state)
{
    *(YouView *)state = (YouView){.measures = anthropometry_unknown(),
                                  .direction = grid_ahead(&app->dataset->grid)};
}

static void clear(void *state)
{
    YouView *view = state;
    g_clear_pointer(&view->run, run_free);
    g_clear_pointer(&view->trials, run_free);
    g_clear_pointer(&view->writing, run_free);
    g_clear_error(&view->refusal);
}

enum { AT_ON_GRID, AT_MEAN, AT_WHOLE, YOU_REQUESTS };

static bool prepare(App *app, YouView *view)
{
    Listener *listener = listener_new();
    listener_set_measures(listener, &view->measures);
    g_free(anthropometry_set_aside(&listener->measures, CONVENTION_CIPIC,
                                   dataset_convention(app->dataset)));
    const Settings data =
        settings_with((Settings){0}, &SETTING_DATA, settings_text(app->settings, &SETTING_DATA));
    return personal_prepare(&view->personal, app->engine, data, listener, method_named("ridge"),
                            &view->refusal);
}

static void report_writing(App *app, YouView *view)
{
    if (!view->writing || run_state(view->writing) == RUN_BUSY)
        return;
    if (run_error(view->writing))
        app_tell(app, TONE_BAD, "%s", run_error(view->writing)->message);
    else
        app_tell(app, TONE_GOOD, "Wrote %s", (const char *)run_value(view->writing, 0));
    g_clear_pointer(&view->writing, run_free);
}

static void update(App *app, void *state, bool is_shown)
{
    YouView *view = state;
    report_writing(app, view);
    g_clear_error(&view->refusal);
    Request requests[YOU_REQUESTS];
    g_autoptr(GArray) trials = requests_new();
    const bool works = is_shown && app->study.session && prepare(app, view);
    if (works) {
        requests[AT_WHOLE] = requests[AT_ON_GRID] = view->personal.prediction;
        requests[AT_WHOLE].follows = true;
        requests[AT_ON_GRID].settings =
            settings_with(requests[AT_ON_GRID].settings, &SETTING_WHOLE, "off");
        requests[AT_MEAN] = (Request){.stage = &STAGE_TRAINING_ON_GRID,
                                      .settings = requests[AT_ON_GRID].settings,
                                      .follows = true};
        personal_add_trials(&view->personal, trials);
    }
    /* The later run goes first. */
    keep_requested(app, &view->trials, (const void *)trials->data, trials->len);
    keep_requested(app, &view->run, requests, works ? YOU_REQUESTS : 0);
}

static GPtrArray *plots(App *app, void *state)
{
    const YouView *view = state;
    if (!is_finished(view->run))
        return NULL;
    const Predictions *predictions = run_value(view->run, AT_ON_GRID);
    const TrainingSet *training = run_value(view->run, AT_MEAN);
    g_autofree char *name = g_strdup_printf("Your %s ear", EAR_NAMES[view->ear]);
    const EarSpectra ears[] = {{"Mean", head_ear(training->mean, view->ear)},
                               {name, head_ear(predictions->heads->at, view->ear)}};
    return ear_plots(&app->dataset->grid, ears, G_N_ELEMENTS(ears), view->direction,
                     view->shows_notches ? SPECTRA_BY_ELEVATION : SPECTRA_AS_THEY_ARE);
}

static Table *table(G_GNUC_UNUSED App *app, void *state)
{
    return measure_form(&((YouView *)state)->measures);
}

static void add_expectation(Table *form, const YouView *view)
{
    if (!is_finished(view->trials))
        return;
    g_autoptr(Result) trials = result_of_run(&view->personal.experiment, view->trials);
    table_note(form, "Expect %.2f dB; the mean gives %.2f.",
               personal_expectation(trials, view->personal.method, METRIC_SD).mean,
               personal_expectation(trials, &METHOD_MEAN, METRIC_SD).mean);
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    YouView *view = state;
    g_autoptr(Table) form =
        table_new("Your measures: %zu", MEASURE_SLOTS - anthropometry_gaps(&view->measures));
    table_headings(form, (const char *[]){"cm or degrees", "value"}, 2);
    for (size_t slot = 0; slot < MEASURE_SLOTS; slot++) {
        g_autofree char *name = slot_name(slot);
        table_row(form, TONE_PLAIN, "%.27s", name);
        table_figure(form, TONE_STRONG, slot_measure(slot)->typical < 10 ? 2 : 1,
                     view->measures.slots[slot]);
    }
    add_expectation(form, view);
    view->scroll.selected = (int)view->slot + 1;
    table_widget_draw(canvas, rect_cut_left(&body, FORM_WIDTH), form, &view->scroll,
                      app_slot(app)->focus == PANE_FORM);
    rect_cut_left(&body, 1);
    g_autoptr(GPtrArray) shown = plots(app, view);
    if (shown)
        plot_widget_draw_all(canvas, body, shown, app_slot(app)->focus == PANE_SPECTRA);
    else if (view->refusal)
        progress_draw_notice(canvas, body, view->refusal->message);
    else
        progress_draw_waiting(canvas, body, view->run);
}

static char *hint(App *app, void *state)
{
    const Choice *measure = &slot_measure(((YouView *)state)->slot)->choice;
    if (app_slot(app)->focus == PANE_SPECTRA)
        return g_strdup("Arrows move the direction, o shows the other ear, and Space the notches.");
    return g_strdup_printf("%s: %s", measure->name, measure->help);
}

static void set_measure(YouView *view, double value)
{
    view->measures.slots[view->slot] = value;
}

static void move(App *app, void *state, int key)
{
    YouView *view = state;
    const Measure *measure = slot_measure(view->slot);
    const double now = view->measures.slots[view->slot],
                 next =
                     isnan(now) ? measure->typical : now + key_direction(key) * measure->spread / 2;
    if (app_slot(app)->focus == PANE_SPECTRA)
        view->direction = direction_by_key(&app->dataset->grid, view->direction, key);
    else if (key == PRESS_UP || key == PRESS_DOWN)
        view->slot = cycle(view->slot, MEASURE_SLOTS, key);
    else
        set_measure(view, CLAMP(next, measure->least, measure->most));
}

static void choose(G_GNUC_UNUSED App *app, void *state, int key)
{
    YouView *view = state;
    view->shows_notches ^= key == ' ';
    view->ear = key == 'o' ? EAR_RIGHT - view->ear : view->ear;
    if (key == PRESS_BACKSPACE)
        set_measure(view, NAN);
}

static bool take_value(G_GNUC_UNUSED App *app, const char *text, const void *subject,
                       GError **error)
{
    YouView *view = (YouView *)subject;
    g_autofree char *plain = g_strstrip(g_strdelimit(g_strdup(text), ",", '.'));
    char *end = NULL;
    const double value = g_ascii_strtod(plain, &end);
    if (*end)
        return fail(error, ERROR_USAGE, "'%s' is not a plain number of %s", text,
                    slot_unit(view->slot));
    if (*plain && !slot_check(view->slot, value, error))
        return false;
    set_measure(view, *plain ? value : NAN);
    return true;
}

static bool take_file(App *app, const char *text, const void *subject, GError **error)
{
    YouView *view = (YouView *)subject;
    Anthropometry measures;
    g_autofree char *remark = NULL;
    if (g_str_equal(text, "-"))
        return fail(error, ERROR_USAGE, "give the name of a file");
    if (!measures_read(text, app->dataset->has_hutubs_measures, &measures, &remark, error))
        return false;
    view->measures = measures;
    app_tell(app, TONE_PLAIN, "%s", remark ? remark : "Loaded.");
    return true;
}

static const Setting SETTING_PATH = {.name = "path", .kind = &KIND_TEXT, .initial = ""};

/* The time of asking, so that a file is written again when that is asked again. */
static const Setting SETTING_ASKED_AT = {.name = "asked-at", .kind = &KIND_TEXT, .initial = ""};

static void *write_prediction(const Call *call, size_t *bytes, GError **error)
{
    const Predictions *predictions = stage_get(call, STUDY_FROM_MEASURES.predictions, error);
    const Dataset *dataset = cohort_subject(cohort_of(call->engine, call->settings), 0)->dataset;
    const Delivery delivery = {.path = settings_text(call->settings, &SETTING_PATH),
                               .method = method_of(call->settings)->choice.name,
                               .database = dataset->name,
                               .is_simulated = dataset->is_simulated,
                               .is_forced = true};
    *bytes = strlen(delivery.path);
    return predictions && deliver(predictions->heads->at, &delivery, &call->work, NULL, error)
               ? g_strdup(delivery.path)
               : NULL;
}

static const Stage STAGE_WRITING = {
    .phase = "write",
    .reads = SETTING_LIST(&SETTING_STUDY, &SETTING_PATH, &SETTING_ASKED_AT),
    .compute = write_prediction,
    .free = g_free};

static bool write_sofa(App *app, const char *path, GError **error)
{
    YouView *view = app_slot(app)->state;
    if (!view->run || view->writing)
        return fail(error, ERROR_USAGE, "the prediction is not ready yet");
    Settings settings = settings_with_number(view->personal.prediction.settings, &SETTING_ASKED_AT,
                                             g_get_monotonic_time());
    if (!settings_parse(&settings, &SETTING_PATH, path, error) ||
        !delivery_check(&(Delivery){.path = path, .is_forced = true}, error))
        return false;
    view->writing =
        run_start(app->engine, &(Request){.stage = &STAGE_WRITING, .settings = settings}, 1);
    app_tell(app, TONE_PLAIN, "Writing %s", path);
    return true;
}

static void ask(App *app, void *state, int key)
{
    const YouView *view = state;
    g_autofree char *name = slot_name(view->slot),
                    *advice =
                        g_strdup_printf("In %s; about %g is usual. Nothing leaves it out.",
                                        slot_unit(view->slot), slot_measure(view->slot)->typical);
    if (key == 'w')
        ask_where_to_write(app, "Write SOFA to",
                           "For other rates and grids, export the form and use earmap personalize",
                           "you.sofa", write_sofa);
    else if (key == 'f')
        prompt_open(app, "Load measures from", "A CSV as earmap personalize reads it", "",
                    take_file, view);
    else
        prompt_open(app, name, advice, "", take_value, view);
}

static const Action ACTIONS[] = {
    {{PRESS_ENTER}, "type", "Type the measure", ask},
    {{PRESS_LEFT, PRESS_RIGHT}, "adjust", "Lower or raise it; in the plot, move the azimuth", move},
    {{'w'}, "write SOFA", "Write the prediction as a SOFA file", ask},
    {{PRESS_UP, PRESS_DOWN}, NULL, "Pick a measure; in the plot, move the elevation", move},
    {{PRESS_BACKSPACE}, NULL, "Leave the measure out", choose},
    {{'f'}, NULL, "Load measures from a file", ask},
    {{'o'}, NULL, "Show the other ear", choose},
    {{' '}, NULL, "Show the notches by elevation, or one spectrum", choose},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_YOU = {
    "You",
    ACTIONS,
    PANE_SPECTRA,
    .needs_study = true,
    .state_size = sizeof(YouView),
    .start = start,
    .clear = clear,
    .update = update,
    .draw = draw,
    .hint = hint,
    .table = table,
    .plots = plots,
};
