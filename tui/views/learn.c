/* The Learn view: a workbench for every embedding method, and lessons made of real runs. */
#include "base/intern.h"
#include "tui/app.h"
#include "tui/learn/captions.h"
#include "tui/learn/learn_view.h"
#include "tui/learn/page_plots.h"
#include "tui/request.h"
#include "tui/widgets/progress_widget.h"

/* All the methods fit at once from this size of the view on. */
enum { CAPTION_ROWS = 2, ROOMY_WIDTH = 100, ROOMY_HEIGHT = 28 };

static void start(App *app, void *state)
{
    Workbench *bench = &((LearnView *)state)->bench;
    workbench_init(bench, &PAGES[PAGE_POINTS]);
    g_autofree char *values = g_strcompress(settings_text(app->given, &SETTING_FOR_LEARN));
    const Settings given = bench->settings = (Settings){.values = *values ? intern(values) : NULL};
    if (!settings_is_default(given, &SETTING_TRANSFORM))
        bench->page = &PAGES[PAGE_PLACING];
    else if (!settings_is_default(given, &SETTING_EMBEDDER) || colours_by_misplacement(given))
        bench->page = &PAGES[PAGE_EMBEDDING];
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
    if (is_shown && ear_kind(view) && !app->dataset)
        app_want_data(app);
    update_ears(app, view, is_shown && ear_kind(view) && app->dataset ? learn_step(view) : NULL);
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
    return ear_kind(view) ? view->ears.count > 0 && !view->refusal && !awaited_run(view)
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
    const Lesson *lesson = lesson_at(view->lesson);
    Rect line = rect_cut_top(body, 1);
    canvas_print(canvas, &line, TONE_PLAIN, " %s, %zu of %zu: ", lesson->title, view->step + 1,
                 lesson->step_count);
    canvas_print(canvas, &line, TONE_STRONG, "%s", learn_step(view)->title);
}

/* A lesson's text, and what the figures say. Outside a lesson the cursor's row takes their place.
 */
static char *caption(const LearnView *view)
{
    const Workbench *bench = &view->bench;
    const Step *step = learn_step(view);
    if (bench->cloud.has_cursor && bench->page->scene != SCENE_NONE &&
        !(step && (step->shows_item || step->ears)))
        return cursor_caption(bench);
    g_autofree char *finding =
        ear_kind(view) ? step->ears->finding(&view->ears) : bench->page->finding(bench);
    if (step)
        return g_strjoin(" ", step->text, finding, NULL);
    const Toy *toy = bench->page == &PAGES[PAGE_POINTS] ? workbench_set(bench)->toy : NULL;
    return toy ? g_strdup_printf("%s. %s", toy->choice.help, finding) : g_steal_pointer(&finding);
}

/* False if there is more to draw than a notice. */
static bool draw_wait(const LearnView *view, const Canvas *canvas, Rect body)
{
    const FileReading *file = ear_kind(view) ? NULL : workbench_awaited_file(&view->bench);
    const char *notice = view->refusal ? view->refusal->message : NULL;
    if (file)
        notice = file->error ? file->error->message : "Reading the file…";
    else if (ear_kind(view) && view->ears.count == 0)
        notice = "This lesson needs a database of ears. Press 1 to download one or to use "
                 "simulated ears, and then 6.";
    if (!notice && !awaited_run(view))
        return false;
    canvas_caption(canvas, &body, CAPTION_ROWS, learn_step(view) ? learn_step(view)->text : "");
    if (notice)
        progress_draw_notice(canvas, body, notice);
    else
        progress_draw_waiting(canvas, body, awaited_run(view));
    return true;
}

static void keep_sheet(GPtrArray *plots, size_t sheet)
{
    g_ptr_array_remove_range(plots, 0, (unsigned)(sheet * SHEET_PLOTS));
    g_ptr_array_set_size(plots, (int)MIN(plots->len, SHEET_PLOTS));
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    const LearnView *view = state;
    const Workbench *bench = &view->bench;
    const bool has_focus = app_slot(app)->focus != FOCUS_SETTINGS;
    if (view->mode == MODE_MENU) {
        draw_menu(view, canvas, body, has_focus);
        return;
    }
    if (learn_step(view))
        draw_heading(view, canvas, &body);
    if (draw_wait(view, canvas, body))
        return;
    g_autofree char *text = caption(view);
    g_autoptr(GPtrArray) shown = plots_so_far(view),
                         item = ear_kind(view) ? NULL : plot_item(bench);
    if (!shown) {
        g_autoptr(Table) figures = bench->page->table(bench);
        canvas_caption(canvas, &body, CAPTION_ROWS, text ? text : "The empty rows are to come.");
        table_widget_draw(canvas, body, figures, &(Scroll){0}, has_focus);
        return;
    }
    if (!ear_kind(view))
        plots_shorten_figures(bench, shown);
    if (bench->page == &PAGES[PAGE_CURVE] && body.width < ROOMY_WIDTH)
        g_ptr_array_set_size(shown, (int)MIN(shown->len, 2));
    if (shown->len > SHEET_PLOTS && (body.width < ROOMY_WIDTH || body.height < ROOMY_HEIGHT)) {
        keep_sheet(shown, view->sheet);
        g_autofree char *finding = text;
        text = g_strjoin(" ", "Press v for the other methods.", finding, NULL);
    }
    cloud_widget_draw(&bench->cloud, canvas, body, shown, item, text ? text : "", has_focus);
}

static char *hint(G_GNUC_UNUSED App *app, void *state)
{
    const LearnView *view = state;
    const Workbench *bench = &view->bench;
    if (view->mode == MODE_MENU)
        return g_strdup("Up and Down choose a lesson, and Enter starts it.");
    const Layout *layout = workbench_layout(bench);
    if (layout && !layout_is_finished(layout))
        return g_strdup_printf("Iteration %zu of %zu%s; , and . step, and E goes to the end.",
                               layout->iteration, layout->iterations,
                               bench->is_paused ? ", paused: p goes on" : ": p pauses");
    if (learn_step(view))
        return g_strdup("] goes to the next step, [ goes back, and T leaves the lesson.");
    if (!workbench_set(bench) && toy_of(bench->settings))
        return NULL;
    if (!workbench_set(bench))
        return g_strdup(
            "Tab leads to the settings, where you can choose the header and the columns.");
    if (workbench_found(bench))
        return g_strdup_printf(
            "'%s' finds %u of %zu points. I embeds only those, and e exports them.", bench->find,
            workbench_found(bench)->len, workbench_set(bench)->points.rows);
    double value = 0;
    const Setting *setting = learn_main_setting(bench, &value);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%zu points, %s = %g", workbench_set(bench)->points.rows,
                    setting == &SETTING_K ? "K" : setting->name, value);
    if (toy_of(bench->settings))
        g_string_append_printf(text, ", noise %g", settings_real(bench->settings, &SETTING_NOISE));
    if (settings_switch(bench->settings, &SETTING_STANDARDIZE))
        g_string_append(text, ", standardized");
    if (!settings_is_default(bench->settings, &SETTING_ONLY))
        g_string_append_printf(text, ", only '%s' (I shows all)",
                               settings_text(bench->settings, &SETTING_ONLY));
    return g_string_free(g_string_append(text, layout ? ". p plays it again." : "."), false);
}

static char *explain(G_GNUC_UNUSED App *app, void *state)
{
    const LearnView *view = state;
    const Workbench *bench = &view->bench;
    if (view->mode == MODE_MENU)
        return g_strdup(
            "Each step of a lesson is a real computation. Its text ends with what that finds.");
    if (ear_kind(view))
        return g_strdup(learn_step(view)->text);
    GString *text = g_string_new(bench->page->about);
    for (size_t i = 0; bench->page->panels != PANELS_ALL && i < workbench_panel_count(bench); i++) {
        const Choice *method = &embedder_of(workbench_panel_settings(bench, i))->choice;
        g_string_append_printf(text, " %s: %s.", method->label, method->help);
    }
    return g_string_free(text, false);
}

static const char *page_name(const void *state, size_t index)
{
    return ((const LearnView *)state)->mode == MODE_WORKBENCH && index < PAGE_COUNT
               ? PAGES[index].name
               : NULL;
}

static size_t page(const void *state)
{
    return (size_t)(((const LearnView *)state)->bench.page - PAGES);
}

static void show_page(G_GNUC_UNUSED App *app, void *state, size_t index)
{
    ((LearnView *)state)->bench.page = &PAGES[index];
}

/* What a setting comes to on these points, where that is not its value. */
static char *setting_text(G_GNUC_UNUSED App *app, void *state, const Setting *setting)
{
    const Workbench *bench = &((const LearnView *)state)->bench;
    const PointSet *set = workbench_set(bench);
    const Shading *shading = feed_value(&bench->points, &STAGE_SHADING);
    const bool is_default = settings_is_default(bench->settings, setting);
    if ((setting == &SETTING_FILE || setting == &SETTING_TRANSFORM) && !is_default)
        return g_path_get_basename(settings_text(bench->settings, setting));
    if (setting == &SETTING_COLOUR && shading && is_default)
        return g_strdup(shading->label);
    if (set && !toy_of(bench->settings) && setting == &SETTING_POINTS)
        return g_strdup_printf("%zu", set->points.rows);
    if (set && !toy_of(bench->settings) && setting == &SETTING_COLUMNS && is_default)
        return g_strdup_printf("auto (%zu)", set->points.cols);
    if (set && setting == &SETTING_POINT_METRIC && is_default)
        return g_strdup(SETTING_POINT_METRIC.choice(1 + set->metric)->label);
    if (set && setting == &SETTING_K && is_default)
        return g_strdup_printf("auto (%zu)",
                               embedding_options(bench->settings, set->points.rows).neighbours);
    return NULL;
}

static bool uses_setting(G_GNUC_UNUSED App *app, void *state, const Setting *setting)
{
    const Workbench *bench = &((const LearnView *)state)->bench;
    const SettingList of_toys = SETTING_LIST(&SETTING_POINTS, &SETTING_NOISE),
                      of_files = SETTING_LIST(&SETTING_TRANSFORM, POINT_FILE_SETTINGS);
    for (SettingList each = toy_of(bench->settings) ? of_files : of_toys; *each; each++) {
        if (*each == setting)
            return false;
    }
    bool is_a_methods = false;
    for (size_t i = 0; embedder_at(i); i++)
        is_a_methods |= embedder_reads(embedder_at(i), setting);
    /* Isomap's graph gives the geodesics, and the seed draws a toy. */
    return !is_a_methods || bench->page->panels == PANELS_ALL || setting == &SETTING_K ||
           setting == &SETTING_SEED || embedder_reads(embedder_of(bench->settings), setting) ||
           embedder_reads(embedder_at(settings_choice(bench->settings, &SETTING_BESIDE)), setting);
}

static bool uses_key(const void *state, int key)
{
    const LearnView *view = state;
    const Workbench *bench = &view->bench;
    const Page *shown = bench->page;
    if (view->mode == MODE_MENU || ear_kind(view))
        return key == 'T' || (key == '[' && ear_kind(view));
    switch (key) {
    case PRESS_ENTER:
    case 't':
    case '+':
    case '/':
        return shown->scene != SCENE_NONE;
    case 'c':
        return shown->scene != SCENE_NONE || shown->places_points;
    case 'b':
    case 'P':
        return shown->panels == PANELS_PAIR;
    case 'v':
        return shown == &PAGES[PAGE_ALL] || shown == &PAGES[PAGE_SHEPARD];
    case 'I':
        return bench->find || bench->cloud.has_cursor ||
               !settings_is_default(bench->settings, &SETTING_ONLY);
    case 'p':
    case ',':
    case 'E':
        return workbench_layout(bench) != NULL;
    default:
        return true;
    }
}

static const char *source(App *app, void *state)
{
    const LearnView *view = state;
    if (ear_kind(view))
        return app->dataset ? app->dataset->name : "";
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
    .uses_setting = uses_setting,
    .uses_key = uses_key,
    .draw = draw,
    .hint = hint,
    .source = source,
    .late_table = late_table,
    .plots = plots,
    .about = "Learn teaches manifold learning: how to draw points that have many coordinates with "
             "only two or three. It needs no database. It works on toy shapes, whose true form is "
             "known, and on your own table of points. T opens the lessons.",
    .explain = explain,
    .page_name = page_name,
    .page = page,
    .show_page = show_page,
    .back = learn_back,
    .needs_no_data = true,
};
