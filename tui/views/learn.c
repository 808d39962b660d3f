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
    GError *refusal; /* why the tour's step cannot run */
    Camera camera;
    size_t page, tour_step, file_readings;
    bool is_touring;
} LearnView;

static void start(G_GNUC_UNUSED App *app, void *state)
{
    *(LearnView *)state = (LearnView){.settings = settings_default(), .camera = camera_turned()};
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
    if (changed->file != view->settings.file && *changed->file)
        changed->shape = TOY_FILE;
    view->file_readings += changed->shape == TOY_FILE;
    view->is_touring = false;
    return true;
}

static void update(App *app, void *state, bool is_shown)
{
    LearnView *view = state;
    g_clear_error(&view->refusal);
    if (!is_shown || !view->is_touring) {
        const Job job = {{.part = view->settings.shape == TOY_FILE ? view->file_readings : 0},
                         {&STAGE_LESSON}};
        request_jobs(app, &view->run, &view->settings, &job, is_shown);
        return;
    }
    Settings touring = settings_default();
    touring.subjects = app->settings.subjects;
    touring.folds = app->settings.folds;
    g_autoptr(GArray) jobs = tour_jobs(app->dataset, view->tour_step, &touring, &view->refusal);
    request_jobs(app, &view->run, &touring, jobs ? (const void *)jobs->data : NULL,
                 jobs ? jobs->len : 0);
}

static bool is_ready(const LearnView *view)
{
    return view->run && run_state(view->run) == RUN_FINISHED;
}

static GPtrArray *plots(App *app, void *state)
{
    const LearnView *view = state;
    if (!is_ready(view))
        return NULL;
    return view->is_touring
               ? tour_plots(app->dataset, view->tour_step, view->run, &view->camera)
               : lesson_plots(run_value(view->run, 0, &STAGE_LESSON), view->page, &view->camera);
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
        g_autofree char *text =
            view->is_touring ? tour_text(app->dataset, view->tour_step, view->run)
                             : lesson_caption(run_value(view->run, 0, &STAGE_LESSON), view->page);
        canvas_caption(canvas, &body, CAPTION_ROWS, text);
        plot_widget_draw_all(canvas, body, shown, app_slot(app)->focus != FOCUS_SETTINGS);
    }
}

static char *hint(G_GNUC_UNUSED App *app, void *state)
{
    const LearnView *view = state;
    if (view->is_touring)
        return g_strdup("Space goes on, b goes back, and t leaves the tour.");
    return g_strdup_printf(
        "K = %d, noise %g. Tab has the shape and your own file. Press t for a tour.",
        view->settings.k ? view->settings.k : LESSON_DEFAULT_K, view->settings.noise);
}

static const char *source(App *app, void *state)
{
    const LearnView *view = state;
    if (view->is_touring && is_ready(view) && !run_value(view->run, 0, &STAGE_LESSON))
        return app->dataset->name;
    return !view->is_touring && view->settings.shape == TOY_FILE ? view->settings.file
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
    const Setting *setting = setting_named(key == '[' || key == ']' ? "k" : "noise");
    view->is_touring = false;
    view->settings.k = view->settings.k ? view->settings.k : LESSON_DEFAULT_K;
    setting->kind->step(setting, setting_value(setting, &view->settings), key_direction(key));
    view->settings.k = MAX(view->settings.k, 1);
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
    FOR_LEARN,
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
