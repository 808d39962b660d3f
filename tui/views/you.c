/* The You view: a form of body measures, the spectra that they predict, and a SOFA file of them. */
#include "datasets/csv/measure_table.h"
#include "datasets/sofa/delivery.h"
#include "personal/prediction.h"
#include "report/measure_form.h"
#include "report/spectrum_plots.h"
#include "study/ridge.h"
#include "tui/app.h"
#include "tui/request.h"
#include "tui/widgets/export_prompt.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"

#include <math.h>

enum { PANE_FORM = 1, PANE_SPECTRA, FORM_WIDTH = 36 };

typedef struct YouView {
    Run *run;
    Anthropometry measures;
    Matrix predicted_db; /* [ear and direction][bin] for these measures, or empty */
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
    matrix_clear(&view->predicted_db);
}

static Anthropometry measures_for_both_ears(const YouView *view)
{
    Listener listener = {0};
    listener_set_measures(&listener, &view->measures);
    return listener.measures;
}

static void update(App *app, void *state, bool is_shown)
{
    YouView *view = state;
    const Settings defaults = settings_default();
    const Job job = {condition_task(condition_named("ridge"), EVERYONE),
                     {&STAGE_MEANS, &STAGE_RIDGE, &STAGE_DATABASE}};
    request_jobs(app, &view->run, &defaults, &job, is_shown && app->study.session);
    if (view->predicted_db.data || !view->run || !run_job_is_done(view->run, 0))
        return;
    const Anthropometry measures = measures_for_both_ears(view);
    const size_t size = grid_size(&app->dataset->grid);
    view->predicted_db = matrix_new(EAR_COUNT * size, PAPER_BINS);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        ridge_predict(run_value(view->run, 0, &STAGE_RIDGE), &measures, ear,
                      matrix_rows(view->predicted_db, ear * size, size));
}

static bool is_ready(const YouView *view)
{
    return view->predicted_db.data && run_job_is_done(view->run, 0);
}

static GPtrArray *plots(App *app, void *state)
{
    const YouView *view = state;
    if (!is_ready(view))
        return NULL;
    const size_t size = grid_size(&app->dataset->grid);
    const Means *means = run_value(view->run, 0, &STAGE_MEANS);
    g_autofree char *name = g_strdup_printf("Your %s ear", EAR_NAMES[view->ear]);
    const EarSpectra ears[] = {
        {"Mean", matrix_rows(means->spectra_db[SPECTRA_FULL], view->ear * size, size)},
        {name, matrix_rows(view->predicted_db, view->ear * size, size)}};
    return ear_plots(&app->dataset->grid, ears, G_N_ELEMENTS(ears), view->direction,
                     view->shows_notches ? SPECTRA_BY_ELEVATION : SPECTRA_AS_THEY_ARE);
}

static Table *table(G_GNUC_UNUSED App *app, void *state)
{
    return measure_form(&((YouView *)state)->measures);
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
    view->scroll.selected = (int)view->slot + 1;
    table_widget_draw(canvas, rect_cut_left(&body, FORM_WIDTH), form, &view->scroll,
                      app_slot(app)->focus == PANE_FORM);
    rect_cut_left(&body, 1);
    g_autoptr(GPtrArray) shown = plots(app, view);
    if (shown)
        plot_widget_draw_all(canvas, body, shown, app_slot(app)->focus == PANE_SPECTRA);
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
    matrix_clear(&view->predicted_db);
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
    matrix_clear(&view->predicted_db);
    app_tell(app, TONE_PLAIN, "%s", remark ? remark : "Loaded.");
    return true;
}

static bool write_sofa(App *app, const char *path, GError **error)
{
    const YouView *view = app_slot(app)->state;
    if (!is_ready(view))
        return fail(error, ERROR_USAGE, "the prediction is not ready yet");
    const Anthropometry measures = measures_for_both_ears(view);
    g_autoptr(Head) profile =
        profile_from_grid(run_value(view->run, 0, &STAGE_DATABASE),
                          run_value(view->run, 0, &STAGE_MEANS), view->predicted_db, &measures);
    Receipt receipt;
    return deliver(app->dataset, profile,
                   &(Delivery){SPECTRUM_RATE_HZ, false, false, "ridge", path},
                   &(Work){.pool = engine_pool(app->engine)}, &receipt, error);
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
