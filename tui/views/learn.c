/* The Learn view: a workbench for every embedding method, and lessons made of real runs. */
#include "tui/app.h"
#include "tui/learn/captions.h"
#include "tui/learn/learn_view.h"
#include "tui/request.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"

/* The grid's cells have room for settings and figures from this size of the view on. */
enum { CAPTION_ROWS = 2, ROOMY_WIDTH = 100, ROOMY_HEIGHT = 28 };

static void start(G_GNUC_UNUSED App *app, void *state)
{
    workbench_init(&((LearnView *)state)->bench, &PAGES[PAGE_POINTS]);
}

static void clear(void *state)
{
    LearnView *view = state;
    workbench_clear(&view->bench);
    for (size_t i = 0; i < EAR_MOST_CASES; i++)
        g_clear_pointer(&view->ears.runs[i], run_free);
    g_clear_error(&view->refusal);
}

static Settings *settings(void *state)
{
    return &((LearnView *)state)->bench.settings;
}

static const EarKind *ear_kind(const LearnView *view)
{
    return learn_step(view) ? learn_step(view)->ears : NULL;
}

/* Of the explorer's settings, a lesson takes only those that name the subjects. */
static void update_ears(App *app, LearnView *view, const Step *step)
{
    const Settings shared = settings_within(
        app->settings, SETTING_LIST(&SETTING_DATA, &SETTING_SUBJECTS, &SETTING_FOLDS));
    Settings staged = {.values = shared.values};
    EarCases *ears = &view->ears;
    ears->count = step ? 1 + (step->versus != NULL) : 0;
    g_clear_error(&view->refusal);
    for (size_t i = 0; i < EAR_MOST_CASES; i++) {
        g_autoptr(GArray) requests = requests_new();
        if (step && i < ears->count && !view->refusal) {
            const Study *study = step->ears->study;
            staged = step_settings(staged, study->settings, i == 0 ? step->settings : step->versus);
            if (experiment_prepare(&ears->experiments[i], app->engine, study, staged,
                                   &view->refusal) &&
                experiment_check_memory(&ears->experiments[i], &view->refusal))
                step->ears->add_requests(&ears->experiments[i], requests);
        }
        keep_requested(app, &ears->runs[i], (const void *)requests->data, requests->len);
    }
}

static void update(App *app, void *state, bool is_shown)
{
    LearnView *view = state;
    update_ears(app, view, is_shown && ear_kind(view) ? learn_step(view) : NULL);
    workbench_update(&view->bench, app, is_shown && !ear_kind(view) && view->mode != MODE_MENU);
}

/* The run without which there is nothing to draw; NULL if there is none. */
static const Run *awaited_run(const LearnView *view)
{
    for (size_t i = 0; i < view->ears.count; i++) {
        if (!is_finished(view->ears.runs[i]))
            return view->ears.runs[i];
    }
    const Run *points = feed_shown(&view->bench.points);
    return is_finished(points) ? NULL : points;
}

static bool is_whole(const LearnView *view)
{
    return ear_kind(view) ? !view->refusal && !awaited_run(view)
                          : workbench_is_settled(&view->bench);
}

static Table *menu_table(void)
{
    static const char *const headings[] = {"Lesson", "About", "Steps"};
    Table *table = table_new("Lessons");
    table->text_columns = 2;
    table_headings(table, headings, G_N_ELEMENTS(headings));
    for (size_t i = 0; lesson_at(i); i++) {
        table_row(table, TONE_PLAIN, "%s", lesson_at(i)->title);
        table_text(table, TONE_PLAIN, "%s", lesson_at(i)->summary);
        table_figure(table, TONE_PLAIN, 0, (double)lesson_at(i)->step_count);
    }
    return table;
}

static GPtrArray *plots_so_far(const LearnView *view)
{
    if (ear_kind(view))
        return ear_kind(view)->plots(&view->ears);
    return view->bench.page->plots ? view->bench.page->plots(&view->bench) : NULL;
}

static GPtrArray *plots(G_GNUC_UNUSED App *app, void *state)
{
    return is_whole(state) ? plots_so_far(state) : NULL;
}

static Table *table(G_GNUC_UNUSED App *app, void *state)
{
    const LearnView *view = state;
    if (view->mode == MODE_MENU)
        return menu_table();
    return ear_kind(view) && is_whole(view) ? ear_kind(view)->table(&view->ears) : NULL;
}

static Table *page_table(const void *bench)
{
    return ((const Workbench *)bench)->page->table(bench);
}

static LateTable late_table(App *app, void *state)
{
    const LearnView *view = state;
    if (view->mode == MODE_MENU || ear_kind(view) || !is_whole(view))
        return (LateTable){0};
    return (LateTable){page_table, workbench_copy(&view->bench, app->engine),
                       (GDestroyNotify)workbench_free};
}

static void draw_menu(const LearnView *view, const Canvas *canvas, Rect body, bool has_focus)
{
    g_autoptr(Table) menu = menu_table();
    const Rect top = rect_cut_top(&body, table_widget_height(menu, body.width) + 1);
    table_widget_draw(canvas, top, menu, &(Scroll){.selected = (int)view->lesson + 1}, has_focus);
    const Lesson *lesson = lesson_at(view->lesson);
    body = canvas_pane(canvas, body, lesson->title, false);
    for (size_t i = 0; i < lesson->step_count; i++) {
        Rect line = rect_cut_top(&body, 1);
        canvas_print(canvas, &line, TONE_PLAIN, " %zu. %s", i + 1, lesson->steps[i].title);
    }
}

static void draw_heading(const LearnView *view, const Canvas *canvas, Rect *body)
{
    if (learn_step(view)) {
        const Lesson *lesson = lesson_at(view->lesson);
        Rect line = rect_cut_top(body, 1);
        canvas_print(canvas, &line, TONE_PLAIN, " %s, %zu of %zu: ", lesson->title, view->step + 1,
                     lesson->step_count);
        canvas_print(canvas, &line, TONE_STRONG, "%s", learn_step(view)->title);
        return;
    }
    const char *names[PAGE_COUNT + 1] = {0};
    for (size_t i = 0; i < PAGE_COUNT; i++)
        names[i] = PAGES[i].name;
    canvas_pages(canvas, body, names, (size_t)(view->bench.page - PAGES));
}

/* A lesson's text or the page's guide, and what the figures say. The cursor's row takes their
 * place. */
static char *caption(const LearnView *view)
{
    const Workbench *bench = &view->bench;
    const Step *step = learn_step(view);
    Projection projection;
    Camera camera;
    if (!ear_kind(view) && bench->has_cursor && pages_cursor_view(bench, &projection, &camera))
        return cursor_caption(bench);
    g_autofree char *finding =
        ear_kind(view) ? step->ears->finding(&view->ears) : bench->page->finding(bench);
    const char *guide = step ? step->text : bench->page->guide;
    if (!guide && bench->page == &PAGES[PAGE_POINTS] && workbench_set(bench)->toy)
        return g_strdup_printf("%s. %s", workbench_set(bench)->toy->choice.help, finding);
    return guide ? g_strjoin(" ", guide, finding, NULL) : g_steal_pointer(&finding);
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    const LearnView *view = state;
    const bool has_focus = app_slot(app)->focus != FOCUS_SETTINGS;
    if (view->mode == MODE_MENU) {
        draw_menu(view, canvas, body, has_focus);
        return;
    }
    draw_heading(view, canvas, &body);
    if (!ear_kind(view) && !view->bench.points.run) {
        const GError *error = view->bench.file.error;
        progress_draw_notice(canvas, body, error ? error->message : "Reading the file…");
        return;
    }
    if (view->refusal || awaited_run(view)) {
        canvas_caption(canvas, &body, CAPTION_ROWS, learn_step(view) ? learn_step(view)->text : "");
        if (view->refusal)
            progress_draw_notice(canvas, body, view->refusal->message);
        else
            progress_draw_waiting(canvas, body, awaited_run(view));
        return;
    }
    g_autofree char *text = caption(view);
    canvas_caption(canvas, &body, CAPTION_ROWS, text ? text : "");
    g_autoptr(GPtrArray) shown = plots_so_far(view);
    if (!shown) {
        g_autoptr(Table) figures = view->bench.page->table(&view->bench);
        table_widget_draw(canvas, body, figures, &(Scroll){0}, has_focus);
        return;
    }
    if (!ear_kind(view))
        pages_shorten_titles(&view->bench, shown,
                             body.width < ROOMY_WIDTH || body.height < ROOMY_HEIGHT);
    plot_widget_draw_all(canvas, body, shown, has_focus);
}

static char *hint(G_GNUC_UNUSED App *app, void *state)
{
    const LearnView *view = state;
    const Workbench *bench = &view->bench;
    if (view->mode == MODE_MENU)
        return g_strdup("Up and Down choose a lesson, Enter starts it, and t goes back.");
    const Layout *layout = workbench_layout(bench);
    if (layout && !layout_is_finished(layout))
        return g_strdup_printf("Iteration %zu of %zu%s; , and . step, and E goes to the end.",
                               layout->iteration, layout->iterations,
                               bench->is_paused ? ", paused: p goes on" : ": p pauses");
    if (learn_step(view))
        return g_strdup("Space goes on, b goes back, and t leaves the lesson.");
    if (bench->file.error ? !bench->points.run : bench->points.run && run_error(bench->points.run))
        return g_strdup(
            "Tab leads to the settings, o opens a file, and f goes back to the shapes.");
    double value = 0;
    const Setting *setting = learn_main_setting(bench, &value);
    const char *keys = "f changes the shape, o opens a CSV, t has lessons";
    if (layout && bench->page->panels == PANELS_PAIR)
        keys = "p plays it again, m and n change the methods";
    else if (bench->page->keys)
        keys = bench->page->keys;
    else if (!toy_of(bench->settings))
        keys = "c changes the colour, z standardizes, Tab has columns";
    if (!toy_of(bench->settings))
        return g_strdup_printf("%s = %g. %s.", setting->label, value, keys);
    return g_strdup_printf("%s = %g, noise %g. %s.", setting->label, value,
                           settings_real(bench->settings, &SETTING_NOISE), keys);
}

/* What a setting comes to on these points, where that is not its value. */
static char *setting_text(G_GNUC_UNUSED App *app, void *state, const Setting *setting)
{
    const Workbench *bench = &((const LearnView *)state)->bench;
    const PointSet *set = workbench_set(bench);
    const Shading *shading = feed_value(&bench->points, POINTS_SHADING);
    const bool is_default = settings_is_default(bench->settings, setting);
    if (setting == &SETTING_FILE && !is_default)
        return g_path_get_basename(settings_text(bench->settings, setting));
    if (setting == &SETTING_COLOUR && shading)
        return g_strdup(shading->label);
    if (!toy_of(bench->settings) &&
        (setting == &SETTING_NOISE || (setting == &SETTING_POINTS && !set)))
        return g_strdup("-");
    if (set && !set->toy && setting == &SETTING_POINTS)
        return g_strdup_printf("%zu", set->points.rows);
    if (set && !set->toy && setting == &SETTING_COLUMNS && is_default)
        return g_strdup_printf("auto (%zu)", set->points.cols);
    if (set && setting == &SETTING_K && is_default)
        return g_strdup_printf("auto (%zu)",
                               embedding_options(bench->settings, set->points.rows).neighbours);
    return NULL;
}

static const char *source(App *app, void *state)
{
    const LearnView *view = state;
    if (ear_kind(view))
        return app->dataset->name;
    const Toy *toy = toy_of(view->bench.settings);
    return toy ? toy->choice.label : settings_text(view->bench.settings, &SETTING_FILE);
}

const View VIEW_LEARN = {
    "Learn",
    LEARN_ACTIONS,
    1,
    .own_settings = LEARN_SETTINGS,
    .state_size = sizeof(LearnView),
    .start = start,
    .clear = clear,
    .update = update,
    .settings = settings,
    .accept = learn_accept,
    .setting_text = setting_text,
    .draw = draw,
    .hint = hint,
    .source = source,
    .table = table,
    .late_table = late_table,
    .plots = plots,
};
