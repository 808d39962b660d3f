/* The You view: body measures or measurements, the spectra that they predict, and their file. */
#include "datasets/csv/measure_table.h"
#include "report/measure_form.h"
#include "report/personal_report.h"
#include "report/spectrum_plots.h"
#include "tui/app.h"
#include "tui/widgets/export_prompt.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"
#include "tui/you_work.h"

#include <math.h>

enum { PANE_LIST = 1, PANE_SPECTRA, FORM_WIDTH = 36, TAKES_WIDTH = 33 };

typedef struct YouView {
    YouWork work;
    const Dataset *dataset; /* whose grid the direction is on */
    size_t slot, take, direction;
    Ear ear;
    bool shows_notches, shows_takes;
    Scroll form_scroll, takes_scroll;
} YouView;

static void start(G_GNUC_UNUSED App *app, void *state)
{
    ((YouView *)state)->work.measures = anthropometry_unknown();
}

static void clear(void *state)
{
    you_work_clear(&((YouView *)state)->work);
}

static void update(App *app, void *state, bool is_shown)
{
    YouView *view = state;
    if (view->dataset != app->dataset)
        view->direction = grid_ahead(&app->dataset->grid);
    view->dataset = app->dataset;
    you_work_update(app, &view->work, is_shown);
}

/* NULL unless measurements are in sight. */
static const Examination *shown_examination(const YouView *view)
{
    return view->shows_takes ? you_work_examination(&view->work) : NULL;
}

static GPtrArray *plots(App *app, void *state)
{
    const YouView *view = state;
    if (shown_examination(view))
        return take_plots(shown_examination(view), view->take,
                          you_work_population_mean(&view->work));
    const Heads *heads = you_work_heads(&view->work);
    if (!heads)
        return NULL;
    g_autofree char *name = g_strdup_printf("Your %s ear", EAR_NAMES[view->ear]);
    const EarSpectra ears[] = {{"Mean", head_ear(&heads->at[0], view->ear)},
                               {name, head_ear(&heads->at[1], view->ear)}};
    return ear_plots(&app->dataset->grid, ears, G_N_ELEMENTS(ears), view->direction,
                     view->shows_notches ? SPECTRA_BY_ELEVATION : SPECTRA_AS_THEY_ARE);
}

static Table *table(G_GNUC_UNUSED App *app, void *state)
{
    const YouView *view = state;
    return shown_examination(view) ? examination_table(shown_examination(view))
                                   : measure_form(&view->work.measures);
}

static const char *source(G_GNUC_UNUSED App *app, void *state)
{
    const YouView *view = state;
    return shown_examination(view) ? view->work.path : NULL;
}

static void draw_form(YouView *view, const Canvas *canvas, Rect rect, bool has_focus)
{
    const Anthropometry *measures = &view->work.measures;
    g_autoptr(Table) form =
        table_new("Your measures: %zu", MEASURE_SLOTS - anthropometry_gaps(measures));
    table_headings(form, (const char *[]){"cm or degrees", "value"}, 2);
    for (size_t slot = 0; slot < MEASURE_SLOTS; slot++) {
        g_autofree char *name = slot_name(slot);
        table_row(form, TONE_PLAIN, "%.27s", name);
        table_figure(form, TONE_STRONG, slot_measure(slot)->typical < 10 ? 2 : 1,
                     measures->slots[slot]);
    }
    view->form_scroll.selected = (int)view->slot + 1;
    table_widget_draw(canvas, rect, form, &view->form_scroll, has_focus);
}

static void draw_takes(YouView *view, const Canvas *canvas, Rect rect, bool has_focus)
{
    const Examination *examination = shown_examination(view);
    g_autofree char *summary = examination_summary(examination);
    canvas_caption(canvas, &rect, 1, summary);
    g_autoptr(Table) takes = examination_table(examination);
    view->takes_scroll.selected = (int)view->take + 1;
    table_widget_draw(canvas, rect, takes, &view->takes_scroll, has_focus);
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    YouView *view = state;
    g_autofree char *outlook = you_work_outlook(app, &view->work);
    Rect line = rect_cut_top(&body, 1);
    canvas_print(canvas, &line, TONE_STRONG, "%s", outlook);
    const size_t focus = app_slot(app)->focus;
    if (shown_examination(view))
        draw_takes(view, canvas, rect_cut_left(&body, TAKES_WIDTH), focus == PANE_LIST);
    else
        draw_form(view, canvas, rect_cut_left(&body, FORM_WIDTH), focus == PANE_LIST);
    rect_cut_left(&body, 1);
    g_autoptr(GPtrArray) shown = plots(app, view);
    if (shown)
        plot_widget_draw_all(canvas, body, shown, focus == PANE_SPECTRA);
    else if (view->work.refusal)
        progress_draw_notice(canvas, body, view->work.refusal->message);
    else if (you_work_awaited(&view->work))
        progress_draw_waiting(canvas, body, you_work_awaited(&view->work));
    else
        progress_draw_notice(canvas, body, "The database has too few directions for this plot.");
}

static char *hint(App *app, void *state)
{
    const YouView *view = state;
    if (shown_examination(view)) {
        const Take *take = &shown_examination(view)->takes->at[view->take];
        return take->verdict == VERDICT_SOUND ? g_strdup(take->name) : take_fault(take);
    }
    if (app_slot(app)->focus == PANE_SPECTRA)
        return g_strdup("Arrows move the direction, o shows the other ear, and Space the notches.");
    const Choice *measure = &slot_measure(view->slot)->choice;
    return g_strdup_printf("%s: %s", measure->name, measure->help);
}

static void set_measure(YouView *view, double value)
{
    view->work.measures.slots[view->slot] = value;
    view->work.is_prepared = false;
}

static void adjust(YouView *view, int direction)
{
    const Measure *measure = slot_measure(view->slot);
    const double now = view->work.measures.slots[view->slot];
    const double next = isnan(now) ? measure->typical : now + direction * measure->spread / 2;
    set_measure(view, CLAMP(next, measure->least, measure->most));
}

static void move(App *app, void *state, int key)
{
    YouView *view = state;
    const Grid *grid = &app->dataset->grid;
    if (shown_examination(view))
        view->take = cycle(view->take, shown_examination(view)->takes->count, key);
    else if (app_slot(app)->focus == PANE_SPECTRA)
        view->direction = grid_size(grid) ? direction_by_key(grid, view->direction, key) : 0;
    else if (key == PRESS_UP || key == PRESS_DOWN)
        view->slot = cycle(view->slot, MEASURE_SLOTS, key);
    else
        adjust(view, key_direction(key));
}

static void choose(G_GNUC_UNUSED App *app, void *state, int key)
{
    YouView *view = state;
    view->shows_notches ^= key == ' ';
    view->ear = key == 'o' ? EAR_RIGHT - view->ear : view->ear;
    if (key == PRESS_BACKSPACE && !shown_examination(view))
        set_measure(view, NAN);
}

static void turn_page(App *app, void *state, G_GNUC_UNUSED int key)
{
    YouView *view = state;
    view->shows_takes = !view->shows_takes;
    if (!view->work.path)
        app_tell(app, TONE_PLAIN, "There are no measurements yet; m loads some.");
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
    view->work.measures = measures;
    view->work.is_prepared = false;
    view->shows_takes = false;
    app_tell(app, TONE_PLAIN, "%s", remark ? remark : "Loaded.");
    return true;
}

static bool take_measurements(G_GNUC_UNUSED App *app, const char *text, const void *subject,
                              GError **error)
{
    YouView *view = (YouView *)subject;
    if (*text && !g_file_test(text, G_FILE_TEST_IS_REGULAR))
        return fail(error, ERROR_USAGE, "%s is not a file", text);
    you_work_load(&view->work, *text ? text : NULL);
    view->shows_takes = true;
    view->take = 0;
    return true;
}

static bool write_file(App *app, const char *path, GError **error)
{
    return you_work_write(app, &((YouView *)app_slot(app)->state)->work, path, error);
}

static void ask_for_value(App *app, void *state, G_GNUC_UNUSED int key)
{
    YouView *view = state;
    view->shows_takes = false;
    g_autofree char *name = slot_name(view->slot);
    g_autofree char *advice =
        g_strdup_printf("In %s; about %g is usual. Nothing leaves it out.", slot_unit(view->slot),
                        slot_measure(view->slot)->typical);
    prompt_open(app, name, advice, "", take_value, view);
}

static void ask_for_file(App *app, void *state, int key)
{
    if (key == 'w')
        ask_where_to_write(app, "Write SOFA to",
                           "A file for headphones; end the name in .wav for HeSuVi or PipeWire",
                           "you.sofa", write_file);
    else if (key == 'm')
        prompt_open_file(app, "Load measurements from",
                         "A CSV of file,azimuth,elevation, or a SOFA file. Nothing forgets them.",
                         "", take_measurements, state);
    else
        prompt_open_file(app, "Load measures from", "A CSV as earmap personalize reads it", "",
                         take_file, state);
}

static const Action ACTIONS[] = {
    {{PRESS_ENTER}, "type", "Type the measure", ask_for_value},
    {{'m'},
     "measured",
     "Load measurements: a CSV that lists WAV files, or a SOFA file",
     ask_for_file},
    {{'v'}, "switch", "Show the measurements, or the measures and the prediction", turn_page},
    {{'w'}, "write", "Write the prediction as a file for headphones", ask_for_file},
    {{PRESS_LEFT, PRESS_RIGHT},
     "adjust",
     "Lower or raise the measure; in the plot, move the azimuth",
     move},
    {{PRESS_UP, PRESS_DOWN},
     NULL,
     "Pick a measure or measurement; in the plot, move the elevation",
     move},
    {{PRESS_BACKSPACE}, NULL, "Leave the measure out", choose},
    {{'f'}, NULL, "Load measures from a file", ask_for_file},
    {{'o'}, NULL, "Show the other ear", choose},
    {{' '}, NULL, "Show the notches by elevation, or one spectrum", choose},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_YOU = {
    .name = "You",
    .actions = ACTIONS,
    .pane_count = PANE_SPECTRA,
    .state_size = sizeof(YouView),
    .start = start,
    .clear = clear,
    .update = update,
    .draw = draw,
    .hint = hint,
    .source = source,
    .table = table,
    .plots = plots,
};
