/* The Learn view: Isomap step by step on small manifolds, and the guided tour. */
#include "report/lesson_plots.h"
#include "tui/app.h"
#include "tui/camera_keys.h"
#include "tui/request.h"
#include "tui/tour.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"

static const char *const PAGE_NAMES[] = {"Points", "Graph", "Geodesics", "Embedding", NULL};
enum { CAPTION_ROWS = 2 };

typedef struct LearnView {
    Settings settings;
    Run *run;
    Experiment experiment; /* of the tour's step, if that is about ears */
    GError *refusal;       /* why the tour's step cannot run */
    Camera camera;
    size_t page, tour_step;
    bool is_touring;
} LearnView;

static void start(G_GNUC_UNUSED App *app, void *state)
{
    *(LearnView *)state = (LearnView){.camera = camera_turned()};
}

static void clear(void *state)
{
    LearnView *view = state;
    g_clear_pointer(&view->run, run_free);
    g_clear_error(&view->refusal);
}

static Settings *settings(void *state)
{
    return &((LearnView *)state)->settings;
}

/* Naming a file picks it. A change also reads the file afresh, and ends the tour. */
static bool accept(G_GNUC_UNUSED App *app, void *state, Settings *changed,
                   G_GNUC_UNUSED GError **error)
{
    LearnView *view = state;
    const char *file = settings_text(*changed, &SETTING_FILE);
    if (*file && !g_str_equal(file, settings_text(view->settings, &SETTING_FILE)))
        *changed = settings_with(*changed, &SETTING_SHAPE, "file");
    if (settings_choice(*changed, &SETTING_SHAPE) == TOY_FILE)
        *changed = settings_stepped(*changed, &SETTING_READING, 1);
    view->is_touring = false;
    return true;
}

static void update(App *app, void *state, bool is_shown)
{
    LearnView *view = state;
    g_clear_error(&view->refusal);
    if (!is_shown || !view->is_touring) {
        keep_requested(app, &view->run,
                       &(Request){.stage = &STAGE_LESSON, .settings = view->settings}, is_shown);
        return;
    }
    const Settings shared = settings_within(
        app->settings, SETTING_LIST(&SETTING_DATA, &SETTING_SUBJECTS, &SETTING_FOLDS));
    g_autoptr(GArray) requests = requests_new();
    tour_add_requests(app->engine, view->tour_step, (Settings){.values = shared.values},
                      &view->experiment, requests, &view->refusal);
    keep_requested(app, &view->run, (const void *)requests->data, requests->len);
}

static GPtrArray *plots(G_GNUC_UNUSED App *app, void *state)
{
    const LearnView *view = state;
    if (!is_finished(view->run))
        return NULL;
    return view->is_touring
               ? tour_plots(&view->experiment, view->tour_step, view->run, &view->camera)
               : lesson_plots(run_value(view->run, 0), view->page, &view->camera);
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    const LearnView *view = state;
    if (view->is_touring) {
        Rect line = rect_cut_top(&body, 1);
        canvas_print(canvas, &line, TONE_STRONG, " Tour %zu of %zu: %s", view->tour_step + 1,
                     tour_length(), tour_title(view->tour_step));
    } else {
        canvas_pages(canvas, &body, PAGE_NAMES, view->page);
    }
    g_autoptr(GPtrArray) shown = plots(app, state);
    if (!shown && view->refusal) {
        progress_draw_notice(canvas, body, view->refusal->message);
    } else if (!shown) {
        progress_draw_waiting(canvas, body, view->run);
    } else {
        g_autofree char *text = view->is_touring
                                    ? tour_text(&view->experiment, view->tour_step, view->run)
                                    : lesson_caption(run_value(view->run, 0), view->page);
        canvas_caption(canvas, &body, CAPTION_ROWS, text);
        plot_widget_draw_all(canvas, body, shown, app_slot(app)->focus != FOCUS_SETTINGS);
    }
}

static int neighbours_of(const LearnView *view)
{
    const int k = settings_number(view->settings, &SETTING_K);
    return k ? k : LESSON_DEFAULT_K;
}

static char *hint(G_GNUC_UNUSED App *app, void *state)
{
    const LearnView *view = state;
    if (view->is_touring)
        return g_strdup("Space goes on, b goes back, and t leaves the tour.");
    return g_strdup_printf(
        "K = %d, noise %g. Tab has the shape and your own file. Press t for a tour.",
        neighbours_of(view), settings_real(view->settings, &SETTING_NOISE));
}

static const char *source(App *app, void *state)
{
    const LearnView *view = state;
    if (view->is_touring && is_finished(view->run) &&
        run_request(view->run, 0)->stage != &STAGE_LESSON)
        return app->dataset->name;
    return !view->is_touring && settings_choice(view->settings, &SETTING_SHAPE) == TOY_FILE
               ? settings_text(view->settings, &SETTING_FILE)
               : "a toy manifold";
}

static void steer(G_GNUC_UNUSED App *app, void *state, int key)
{
    camera_steer(&((LearnView *)state)->camera, key);
}

static void step(G_GNUC_UNUSED App *app, void *state, int key)
{
    LearnView *view = state;
    const int direction = key == 'b' ? PRESS_LEFT : PRESS_RIGHT;
    if (key == 't')
        view->is_touring = !view->is_touring;
    else if (view->is_touring)
        view->tour_step = cycle(view->tour_step, tour_length(), direction);
    else
        view->page = cycle(view->page, LESSON_STEPS, direction);
}

static void adjust(G_GNUC_UNUSED App *app, void *state, int key)
{
    LearnView *view = state;
    view->is_touring = false;
    if (key == '[' || key == ']')
        view->settings =
            settings_with_number(view->settings, &SETTING_K,
                                 CLAMP(neighbours_of(view) + key_direction(key), 1, SETTING_K.max));
    else
        view->settings = settings_stepped(view->settings, &SETTING_NOISE, key_direction(key));
}

static const Action ACTIONS[] = {
    {{' '}, "step", "Go to the next step", step},
    {{'b'}, NULL, "Go back a step", step},
    {{'t'}, "tour", "Start or leave the guided tour", step},
    {{'[', ']'}, "K", "Lower or raise K", adjust},
    {{'<', '>'}, "noise", "Lower or raise the noise", adjust},
    {{PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT}, NULL, "Turn the points", steer},
    CAMERA_ACTIONS(steer),
    {{0}, NULL, NULL, NULL},
};

const View VIEW_LEARN = {
    "Learn",
    ACTIONS,
    1,
    .own_settings = SETTING_LIST(LESSON_SETTINGS),
    .state_size = sizeof(LearnView),
    .start = start,
    .clear = clear,
    .update = update,
    .settings = settings,
    .accept = accept,
    .draw = draw,
    .hint = hint,
    .source = source,
    .plots = plots,
};
