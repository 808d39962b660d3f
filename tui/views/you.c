/* The You view: body measurements or measured directions, the spectra that they predict, their
 * file, and a listening test of it. */
#include "report/anthropometry_form.h"
#include "report/listening_report.h"
#include "report/personal_report.h"
#include "report/spectrum_plots.h"
#include "tui/app.h"
#include "tui/audition.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"
#include "tui/you_work.h"

#include <math.h>

enum { PANE_LIST = 1, PANE_SPECTRA, FORM_WIDTH = 36, TAKES_WIDTH = 33 };

enum { PAGE_BODY, PAGE_MEASURED, PAGE_LISTEN, PAGE_COUNT };
static const char *const PAGE_NAMES[PAGE_COUNT + 1] = {"Body", "Measured", "Listening"};

typedef struct YouView {
    YouWork work;
    Audition audition;
    const Dataset *dataset; /* whose grid the direction is on */
    size_t page, slot, take, direction;
    Ear ear;
    bool shows_notches;
    Scroll form_scroll, takes_scroll;
} YouView;

static void start(G_GNUC_UNUSED App *app, void *state)
{
    ((YouView *)state)->work.anthropometry = anthropometry_unknown();
}

static void clear(void *state)
{
    YouView *view = state;
    you_work_clear(&view->work);
    audition_clear(&view->audition);
}

static void update(App *app, void *state, bool is_shown)
{
    YouView *view = state;
    if (view->dataset != app->dataset)
        view->direction = grid_ahead(&app->dataset->grid);
    view->dataset = app->dataset;
    YouWork *work = &view->work;
    you_work_update(app, work, is_shown);
    audition_follow(app, &view->audition,
                    is_shown && you_work_predicts(work) ? &work->personal.prediction.settings
                                                        : NULL,
                    AUDITION_OUTSIDER);
    if (work->test && (!is_shown || view->page != PAGE_LISTEN || app->order == ORDER_CANCEL))
        listening_test_silence(work->test);
}

/* NULL unless measured directions are in sight. */
static const Examination *shown_examination(const YouView *view)
{
    return view->page == PAGE_MEASURED && view->work.measured ? view->work.measured->examination
                                                              : NULL;
}

/* NULL unless a test is in sight. */
static ListeningTest *shown_test(const YouView *view)
{
    return view->page == PAGE_LISTEN ? view->work.test : NULL;
}

static GPtrArray *plots(App *app, void *state)
{
    const YouView *view = state;
    if (shown_examination(view))
        return take_plots(shown_examination(view), view->take, view->work.measured->mean);
    if (shown_test(view) && listening_test_is_over(view->work.test))
        return listening_plots(view->work.listening);
    if (view->page != PAGE_BODY)
        return NULL;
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
    if (shown_test(view))
        return trials_table(view->work.listening, 0);
    return shown_examination(view) ? examination_table(shown_examination(view))
                                   : anthropometry_form(&view->work.anthropometry);
}

static const char *source(G_GNUC_UNUSED App *app, void *state)
{
    const YouView *view = state;
    return shown_examination(view) ? view->work.path : NULL;
}

static void draw_form(YouView *view, const Canvas *canvas, Rect rect, bool has_focus)
{
    const Anthropometry *anthropometry = &view->work.anthropometry;
    g_autoptr(Table) form =
        table_new("Your body: %zu given", FEATURE_SLOTS - anthropometry_gaps(anthropometry));
    table_headings(form, (const char *[]){"cm or degrees", "value"}, 2);
    for (size_t slot = 0; slot < FEATURE_SLOTS; slot++) {
        g_autofree char *name = slot_name(slot);
        table_row(form, TONE_PLAIN, "%.27s", name);
        table_figure(form, TONE_STRONG, slot_feature(slot)->typical < 10 ? 2 : 1,
                     anthropometry->slots[slot]);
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

/* For a page that has nothing yet. */
static const char *notice(const YouView *view)
{
    if (view->page == PAGE_LISTEN)
        return "Press ! for a blind listening test of your predicted ears against the mean ears. "
               "It takes about five minutes, and needs headphones.";
    if (view->work.refusal)
        return view->work.refusal->message;
    if (view->work.path && !view->work.measured)
        return "Reading your measurements…";
    if (view->page == PAGE_MEASURED)
        return "A few directions that were measured with microphones in your ears give a much "
               "better prediction. Press O to open them.";
    return "The database has too few directions for this plot.";
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    YouView *view = state;
    if (shown_test(view)) {
        listening_test_draw(shown_test(view), canvas, body);
        return;
    }
    g_autofree char *outlook = you_work_outlook(app, &view->work);
    Rect line = rect_cut_top(&body, 1);
    canvas_print(canvas, &line, TONE_STRONG, "%s", outlook);
    const size_t focus = app_slot(app)->focus;
    if (shown_examination(view))
        draw_takes(view, canvas, rect_cut_left(&body, TAKES_WIDTH), focus == PANE_LIST);
    else if (view->page == PAGE_BODY)
        draw_form(view, canvas, rect_cut_left(&body, FORM_WIDTH), focus == PANE_LIST);
    rect_cut_left(&body, 1);
    g_autoptr(GPtrArray) shown = plots(app, view);
    if (shown)
        plot_widget_draw_all(canvas, body, shown, focus == PANE_SPECTRA);
    else if (view->page == PAGE_BODY && view->work.prediction)
        progress_draw_waiting(canvas, body, view->work.prediction);
    else
        progress_draw_notice(canvas, body, notice(view));
}

static char *hint(App *app, void *state)
{
    const YouView *view = state;
    if (shown_examination(view)) {
        const Take *take = &shown_examination(view)->takes->at[view->take];
        return take->verdict == VERDICT_SOUND ? g_strdup(take->name) : take_fault(take);
    }
    if (shown_test(view) && listening_test_is_over(view->work.test))
        return g_strdup("The trials are kept only if you export them as CSV, with e.");
    if (view->page != PAGE_BODY)
        return NULL;
    if (app_slot(app)->focus == PANE_SPECTRA)
        return g_strdup("The arrows go to another direction.");
    const Choice *feature = &slot_feature(view->slot)->choice;
    return g_strdup_printf("%s (CIPIC's %s)", feature->help, feature->name);
}

static char *explain(G_GNUC_UNUSED App *app, void *state)
{
    const YouView *view = state;
    if (view->page == PAGE_LISTEN)
        return g_strdup("You hear noises through your predicted ears and through the mean ears, "
                        "without being told which, and point to each. "
                        "Quadrant errors are answers 90 degrees or more from the true polar angle, "
                        "such as front for back. "
                        "Polar error is the size of the other misses, and lateral error that of "
                        "misses to the left or right.");
    if (view->page == PAGE_MEASURED)
        return g_strdup("Each row is a direction that you measured, and says whether it is used. "
                        "Before is its spectrum as recorded. "
                        "After is without the room's echoes and the colouration of the equipment. "
                        "Cut is how much of the recording was kept.");
    const Choice *feature = &slot_feature(view->slot)->choice;
    return g_strdup_printf("Under the cursor is %s: %s. The plot shows the spectrum that is "
                           "predicted for one of your ears, beside the mean. "
                           "The top line is the spectral distortion of this database's held-out "
                           "subjects with as much input, without each ear's mean spectrum. "
                           "It may be above the mean's, since the prediction is given natural "
                           "contrast, which helps you to place sounds. "
                           "Its quadrant errors hold for those subjects and one model of hearing, "
                           "and are no forecast for you.",
                           feature->name, feature->help);
}

static void set_feature(YouView *view, double value)
{
    view->work.anthropometry.slots[view->slot] = value;
    view->work.is_prepared = false;
}

static void adjust(YouView *view, int direction)
{
    const Feature *feature = slot_feature(view->slot);
    const double now = view->work.anthropometry.slots[view->slot];
    const double next = isnan(now) ? feature->typical : now + direction * feature->spread / 2;
    set_feature(view, CLAMP(next, feature->least, feature->most));
}

static void move(App *app, void *state, int key)
{
    YouView *view = state;
    const Grid *grid = &app->dataset->grid;
    if (shown_test(view))
        listening_test_press(shown_test(view), key);
    else if (shown_examination(view))
        view->take = cycle(view->take, shown_examination(view)->takes->count, key);
    else if (view->page != PAGE_BODY)
        return;
    else if (app_slot(app)->focus == PANE_SPECTRA)
        view->direction = grid_size(grid) ? direction_by_key(grid, view->direction, key) : 0;
    else if (key == PRESS_UP || key == PRESS_DOWN)
        view->slot = cycle(view->slot, FEATURE_SLOTS, key);
    else
        adjust(view, key_direction(key));
}

static void choose(G_GNUC_UNUSED App *app, void *state, int key)
{
    YouView *view = state;
    view->shows_notches ^= key == 'v' || key == 'V';
    view->ear = key == 'o' ? EAR_RIGHT - view->ear : view->ear;
    if (key == PRESS_BACKSPACE && view->page == PAGE_BODY)
        set_feature(view, NAN);
}

static const char *page_name(G_GNUC_UNUSED const void *state, size_t index)
{
    return PAGE_NAMES[MIN(index, PAGE_COUNT)];
}

static size_t page(const void *state)
{
    return ((const YouView *)state)->page;
}

static void show_page(App *app, void *state, size_t index)
{
    ((YouView *)state)->page = index;
    app_slot(app)->focus = PANE_LIST;
}

static size_t panes_now(const void *state)
{
    return page(state) == PAGE_BODY ? PANE_SPECTRA : PANE_LIST;
}

static bool uses_key(const void *state, int key)
{
    const YouView *view = state;
    if (key == PRESS_ENTER)
        return view->page == PAGE_BODY;
    if (shown_test(view) && !listening_test_is_over(view->work.test))
        return key == 'a';
    return key != 'O' || view->page != PAGE_LISTEN;
}

static void play(App *app, void *state, int key)
{
    YouView *view = state;
    if (shown_test(view) && !listening_test_is_over(view->work.test)) {
        listening_test_press(view->work.test, key);
        return;
    }
    Direction direction = {.x = 1};
    if (shown_examination(view)) {
        direction = shown_examination(view)->takes->direct->directions[view->take];
    } else if (you_work_heads(&view->work)) {
        direction = you_work_heads(&view->work)->directions[view->direction];
    }
    audition_press(app, &view->audition, key, direction);
}

/* A test that is under way is only returned to, so that one key cannot lose its answers. */
static void begin_test(App *app, void *state, G_GNUC_UNUSED int key)
{
    YouView *view = state;
    const YouWork *work = &view->work;
    const bool is_kept = work->test && work->listening->trials->len > 0 &&
                         !(shown_test(view) && listening_test_is_over(work->test));
    g_autoptr(GError) error = NULL;
    audition_stop(app);
    if (is_kept || you_work_begin_test(app, &view->work, &error))
        show_page(app, view, PAGE_LISTEN);
    else
        app_tell(app, TONE_BAD, "%s", error->message);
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
    set_feature(view, *plain ? value : NAN);
    return true;
}

static bool take_anthropometry(App *app, const char *text, const void *subject, GError **error)
{
    YouView *view = (YouView *)subject;
    if (!*text)
        return fail(error, ERROR_USAGE, "give the name of a file");
    you_work_load_anthropometry(app, &view->work, text);
    show_page(app, view, PAGE_BODY);
    return true;
}

static bool take_measured(App *app, const char *text, const void *subject,
                          G_GNUC_UNUSED GError **error)
{
    YouView *view = (YouView *)subject;
    you_work_load_measured(app, &view->work, *text ? text : NULL);
    show_page(app, view, PAGE_MEASURED);
    view->take = 0;
    return true;
}

static bool write_file(App *app, const char *path, GError **error)
{
    return you_work_write(app, &((YouView *)app_slot(app)->state)->work, path, error);
}

static void ask_for_value(App *app, void *state, int key)
{
    YouView *view = state;
    if (shown_test(view))
        listening_test_press(shown_test(view), key);
    if (view->page != PAGE_BODY)
        return;
    g_autofree char *name = slot_name(view->slot);
    g_autofree char *advice =
        g_strdup_printf("In %s; about %g is usual. An empty answer leaves it out.",
                        slot_unit(view->slot), slot_feature(view->slot)->typical);
    prompt_open(app, name, advice, "", take_value, view);
}

static void ask_for_output(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    ask_where_to_write(app, "Write SOFA to",
                       "A file for headphones; end the name in .wav for HeSuVi or PipeWire",
                       "you.sofa", write_file);
}

static void ask_for_measured(App *app, void *state, G_GNUC_UNUSED int key)
{
    prompt_open_file(
        app, "Open measured directions from",
        "A CSV of file,azimuth,elevation, or a SOFA file. An empty answer forgets them.", "",
        take_measured, state);
}

static void ask_for_anthropometry(App *app, void *state, G_GNUC_UNUSED int key)
{
    prompt_open_file(app, "Open body measurements from",
                     "A CSV as earmap personalize --template prints it", "", take_anthropometry,
                     state);
}

static void ask_for_input(App *app, void *state, int key)
{
    (page(state) == PAGE_BODY ? ask_for_anthropometry : ask_for_measured)(app, state, key);
}

static const Action ACTIONS[] = {
    {{PRESS_ENTER},
     "edit",
     "Type the body measurement; in the listening test, answer",
     ask_for_value},
    AUDITION_ACTIONS(play),
    {{'!'},
     "listen",
     "Take a blind listening test of your predicted ears against the mean",
     begin_test},
    {{'w'}, "write", "Write the prediction as a file for headphones", ask_for_output},
    {{'O'},
     "open",
     "Open this page's file: body measurements, or measured directions",
     ask_for_input},
    {{PRESS_LEFT, PRESS_RIGHT},
     NULL,
     "Lower or raise the value; in the plot, move the azimuth",
     move},
    {{PRESS_UP, PRESS_DOWN}, NULL, "Pick a row; in the plot, move the elevation", move},
    {{PRESS_BACKSPACE}, NULL, "Leave the body measurement out", choose},
    {{'o'}, NULL, "Show the other ear", choose},
    {{'v', 'V'}, NULL, "Show the notches by elevation, or one spectrum", choose},
    {{0}, "anthro", "Open body measurements from a CSV file", ask_for_anthropometry},
    {{0},
     "measured",
     "Open measured directions: a CSV that lists WAV files, or a SOFA file",
     ask_for_measured},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_YOU = {
    .name = "You",
    .actions = ACTIONS,
    .state_size = sizeof(YouView),
    .start = start,
    .clear = clear,
    .update = update,
    .draw = draw,
    .hint = hint,
    .source = source,
    .table = table,
    .plots = plots,
    .panes_now = panes_now,
    .uses_key = uses_key,
    .about = "This view predicts your own HRTF, from body measurements that you type or from a few "
             "directions that were measured in your ears. You can hear it, test it blind, and "
             "write it as a file for headphones.",
    .explain = explain,
    .page_name = page_name,
    .page = page,
    .show_page = show_page,
};
