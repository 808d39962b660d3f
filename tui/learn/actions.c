/* What the Learn view's keys do. */
#include "tui/learn/learn_view.h"

#include "base/intern.h"
#include "tui/app.h"
#include "tui/learn/page_plots.h"

enum { ITERATIONS_A_STEP = 5 };

const Setting *const LEARN_SETTINGS[] = {LEARN_COMMON_SETTINGS, &SETTING_FILE, &SETTING_TRANSFORM,
                                         POINT_FILE_SETTINGS, NULL};

const Setting SETTING_FOR_LEARN = {.name = "for-learn", .kind = &KIND_TEXT, .initial = ""};

const Step *learn_step(const LearnView *view)
{
    return view->mode == MODE_LESSON ? &lesson_at(view->lesson)->steps[view->step] : NULL;
}

static bool differs(Settings a, Settings b, const Setting *setting)
{
    return !g_str_equal(settings_text(a, setting), settings_text(b, setting));
}

static Settings with_copies(Settings settings, SettingList list, Settings source)
{
    for (; *list; list++)
        settings = settings_with(settings, *list, settings_text(source, *list));
    return settings;
}

bool learn_accept(App *app, void *state, Settings *changed, G_GNUC_UNUSED GError **error)
{
    LearnView *view = state;
    Workbench *bench = &view->bench;
    const char *file = settings_text(*changed, &SETTING_FILE);
    const bool is_new_file = *file && differs(*changed, bench->settings, &SETTING_FILE);
    if (is_new_file)
        *changed = with_copies(settings_with(*changed, &SETTING_SHAPE, SHAPE_FILE),
                               SETTING_LIST(POINT_FILE_SETTINGS, &SETTING_TRANSFORM,
                                            &SETTING_POINT_METRIC, &SETTING_STANDARDIZE),
                               (Settings){0});
    if (is_new_file || differs(*changed, bench->settings, &SETTING_SHAPE)) {
        *changed =
            with_copies(*changed, SETTING_LIST(&SETTING_COLOUR, &SETTING_ONLY), (Settings){0});
        workbench_reset_view(bench);
    }
    if (differs(*changed, bench->settings, &SETTING_TRANSFORM) &&
        !settings_is_default(*changed, &SETTING_TRANSFORM))
        bench->page = &PAGES[PAGE_PLACING];
    /* The points alone are not misplaced. */
    if (colours_by_misplacement(*changed) && !colours_by_misplacement(bench->settings) &&
        bench->page->scene != SCENE_EMBEDDING)
        bench->page = &PAGES[PAGE_EMBEDDING];
    /* From auto, the pane's arrow would go to 1, and not to the next K. */
    if (app_slot(app)->focus == FOCUS_SETTINGS && !app->prompt &&
        settings_is_default(bench->settings, &SETTING_K) &&
        settings_count(*changed, &SETTING_K) == 1)
        *changed = settings_with_number(
            *changed, &SETTING_K,
            (long long)embedding_options(bench->settings, SIZE_MAX).neighbours);
    bench->has_kept &= !differs(*changed, bench->settings, &SETTING_BESIDE);
    view->mode = MODE_WORKBENCH;
    return true;
}

/* A step starts from the defaults, but the user's file is not forgotten. One about ears has
 * settings of its own, and leaves a fresh workbench. */
static void enter_step(LearnView *view)
{
    view->mode = MODE_LESSON;
    const Step *step = learn_step(view);
    Workbench *bench = &view->bench;
    bench->settings = with_copies((Settings){0}, SETTING_LIST(&SETTING_FILE, POINT_FILE_SETTINGS),
                                  bench->settings);
    bench->page = &PAGES[step->page];
    bench->is_paused = bench->has_kept = false;
    view->sheet = 0;
    workbench_reset_view(bench);
    if (step->ears)
        return;
    bench->settings = step_settings(bench->settings, LEARN_SETTINGS, step->settings);
    bench->kept = step_settings(bench->settings, LEARN_SETTINGS, step->versus);
    bench->has_kept = step->versus != NULL;
    bench->cloud.has_cursor = step->shows_item;
    bench->cloud.row = settings_count(bench->settings, &SETTING_POINTS) / 2;
    if (step->yaw_deg != 0) {
        bench->cameras[SCENE_POINTS].yaw_deg = step->yaw_deg;
        bench->cameras[SCENE_POINTS].pitch_deg = step->yaw_deg / 2;
    }
}

/* Past either end of a lesson is the menu, and past its last step, the next lesson there. */
static void take_step(LearnView *view, int direction)
{
    if (direction < 0 && view->step == 0) {
        view->mode = MODE_MENU;
    } else if (direction > 0 && view->step + 1 == lesson_at(view->lesson)->step_count) {
        view->mode = MODE_MENU;
        view->lesson = cycle(view->lesson, lesson_count(), PRESS_DOWN);
    } else {
        view->step = direction < 0 ? view->step - 1 : view->step + 1;
        enter_step(view);
    }
}

static void start_lesson(LearnView *view)
{
    view->step = 0;
    enter_step(view);
}

static void turn_page(G_GNUC_UNUSED App *app, void *state, int key)
{
    LearnView *view = state;
    if (view->mode == MODE_LESSON)
        take_step(view, key_direction(key));
    else if (view->mode == MODE_MENU && key_direction(key) > 0)
        start_lesson(view);
    else if (view->mode == MODE_WORKBENCH)
        view->bench.page = &PAGES[cycle((size_t)(view->bench.page - PAGES), PAGE_COUNT, key)];
}

static bool shows_workbench(const LearnView *view)
{
    return view->mode != MODE_MENU && !(learn_step(view) && learn_step(view)->ears);
}

/* A step about ears has no picture to leave on the workbench. */
static void toggle_lessons(G_GNUC_UNUSED App *app, void *state, G_GNUC_UNUSED int key)
{
    LearnView *view = state;
    const bool leaves =
        view->mode == MODE_MENU || (view->mode == MODE_LESSON && shows_workbench(view));
    view->mode = leaves ? MODE_WORKBENCH : MODE_MENU;
}

bool learn_back(G_GNUC_UNUSED App *app, void *state)
{
    LearnView *view = state;
    Workbench *bench = &view->bench;
    if (view->mode == MODE_MENU) {
        view->mode = MODE_WORKBENCH;
        return true;
    }
    if (bench->page->scene != SCENE_NONE && cloud_widget_back(&bench->cloud))
        return true;
    return g_steal_pointer(&bench->find) != NULL;
}

/* Goes to a page with two methods. False if there was one on show already. */
static bool show_pair(LearnView *view)
{
    const bool was_hidden = !shows_workbench(view);
    view->mode = MODE_WORKBENCH;
    if (view->bench.page->panels == PANELS_PAIR)
        return was_hidden;
    view->bench.page = &PAGES[PAGE_EMBEDDING];
    return true;
}

static void pick_method(App *app, void *state, int key)
{
    LearnView *view = state;
    const Setting *side = g_ascii_tolower((char)key) == 'm' ? &SETTING_EMBEDDER : &SETTING_BESIDE;
    if ((side == &SETTING_EMBEDDER && view->bench.page->places_points) || !show_pair(view))
        app_try_settings(app, settings_stepped(view->bench.settings, side, key_direction(key)));
}

/* Both give the right panel what the left one has. A swap also does the reverse. */
static void move_sides(App *app, void *state, int key)
{
    LearnView *view = state;
    Workbench *bench = &view->bench;
    if (show_pair(view))
        return;
    const Settings left = bench->settings;
    const bool keeps = key == 'P' || bench->has_kept;
    const Settings next =
        key == 'P' ? left
                   : with_copies(workbench_panel_settings(bench, 1),
                                 SETTING_LIST(&SETTING_POINT_TABLE, &SETTING_DISTANCES), left);
    app_try_settings(app,
                     settings_with(next, &SETTING_BESIDE, settings_text(left, &SETTING_EMBEDDER)));
    bench->kept = left;
    bench->has_kept = keeps;
}

const Setting *learn_main_setting(const Workbench *bench, double *value)
{
    Settings settings =
        settings_with(bench->settings, &SETTING_EMBEDDER, EMBEDDER_ISOMAP.choice.name);
    const size_t sides = bench->page->panels == PANELS_ALL ? 0 : workbench_panel_count(bench);
    for (size_t side = MIN(sides, bench->has_kept ? 1 : 2); side > 0; side--) {
        if (embedder_of(workbench_panel_settings(bench, side - 1))->settings)
            settings = workbench_panel_settings(bench, side - 1);
    }
    const Setting *setting = embedder_of(settings)->settings[0];
    const PointSet *set = workbench_set(bench);
    *value = setting == &SETTING_K
                 ? (double)embedding_options(settings, set ? set->points.rows : SIZE_MAX).neighbours
                 : settings_real(settings, setting);
    return setting;
}

/* The points alone would not show the change. */
static void adjust_main(App *app, void *state, int key)
{
    Workbench *bench = &((LearnView *)state)->bench;
    if (bench->page == &PAGES[PAGE_POINTS])
        bench->page = &PAGES[PAGE_GRAPH];
    double value = 0;
    const Setting *setting = learn_main_setting(bench, &value);
    if (setting == &SETTING_K)
        app_try_settings(app, settings_with_number(bench->settings, setting,
                                                   CLAMP((int)value + key_direction(key),
                                                         setting->min, setting->max)));
    else
        app_try_settings(app, settings_stepped(bench->settings, setting, key_direction(key)));
}

static void vary(App *app, void *state, int key)
{
    LearnView *view = state;
    if (shows_workbench(view) && view->bench.page == &PAGES[PAGE_ALL])
        view->sheet = cycle(view->sheet,
                            (choice_count(embedder_choice) + SHEET_PLOTS - 1) / SHEET_PLOTS, key);
    else if (shows_workbench(view) && view->bench.page == &PAGES[PAGE_SHEPARD])
        app_try_settings(app, settings_stepped(view->bench.settings, &SETTING_DISTANCES, 1));
    else
        app_tell(app, TONE_PLAIN, "Only the pages All and Shepard can be shown another way.");
}

static void pick_shape(App *app, void *state, int key)
{
    Settings settings = ((LearnView *)state)->bench.settings;
    do
        settings = settings_stepped(settings, &SETTING_SHAPE, key_direction(key));
    while (!toy_of(settings) && settings_is_default(settings, &SETTING_FILE));
    app_try_settings(app, settings);
}

/* Misplacement comes between the labels and the coordinates, which may be hundreds. */
static void pick_colour(App *app, void *state, int key)
{
    const Workbench *bench = &((LearnView *)state)->bench;
    const PointSet *set = workbench_set(bench);
    if (!set)
        return;
    const PointTable *table = set->table;
    const Shading *shown = feed_value(&bench->points, &STAGE_SHADING);
    size_t place = point_table_find_column(table, settings_text(bench->settings, &SETTING_COLOUR));
    if (place == SIZE_MAX)
        place = shown ? shown->column : table->column_count - 1;
    place = colours_by_misplacement(bench->settings) ? table->label_count
                                                     : place + (place >= table->label_count);
    place = cycle(place, table->column_count + 1, key);
    if (place == table->label_count && bench->page->scene != SCENE_EMBEDDING)
        place = cycle(place, table->column_count + 1, key);
    g_autofree char *handle =
        place == table->label_count
            ? g_strdup(COLOUR_MISPLACEMENT)
            : point_table_column_handle(table, place - (place > table->label_count));
    app_try_settings(app, settings_with(bench->settings, &SETTING_COLOUR, handle));
}

static bool take_file(App *app, const char *path, G_GNUC_UNUSED const void *subject, GError **error)
{
    if (!*path)
        return fail(error, ERROR_USAGE, "give the name of a file");
    file_reading_clear(&((LearnView *)app_slot(app)->state)->bench.file);
    Settings settings = settings_with(*app_settings(app), &SETTING_SHAPE, SHAPE_FILE);
    return settings_parse(&settings, &SETTING_FILE, path, error) &&
           app_change_settings(app, settings, error);
}

static void ask_for_file(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    prompt_open_file(app, "Open",
                     "CSV, .npy, .npz or .mat, with a row for each point; Tab completes",
                     settings_text(*app_settings(app), &SETTING_FILE), take_file, NULL);
}

static bool take_search(App *app, const char *text, G_GNUC_UNUSED const void *subject,
                        G_GNUC_UNUSED GError **error)
{
    Workbench *bench = &((LearnView *)app_slot(app)->state)->bench;
    bench->find = *text ? intern(text) : NULL;
    bench->seeks_found = bench->find != NULL;
    if (bench->page->scene == SCENE_NONE)
        bench->page = &PAGES[PAGE_EMBEDDING];
    return true;
}

static void ask_for_search(App *app, void *state, G_GNUC_UNUSED int key)
{
    ((LearnView *)state)->mode = MODE_WORKBENCH;
    prompt_open(app, "Find", "A label or a part of one; COLUMN=label; or row 12", "", take_search,
                NULL);
}

/* What the search has found, or else the class under the cursor. NULL if there is neither. */
static char *selection_text(const Workbench *bench)
{
    const Shading *classes = feed_value(&bench->points, &STAGE_CLASSES);
    if (bench->find)
        return g_strdup(bench->find);
    if (!classes || !classes->categories || !bench->cloud.has_cursor)
        return NULL;
    const PointTable *table = workbench_set(bench)->table;
    g_autofree char *column = point_table_column_handle(table, classes->column),
                    *label = point_table_text(table, bench->cloud.row, classes->column);
    return g_strconcat(column, "=", label, NULL);
}

static void isolate(App *app, void *state, G_GNUC_UNUSED int key)
{
    Workbench *bench = &((LearnView *)state)->bench;
    Settings settings = bench->settings;
    g_autofree char *text =
        settings_is_default(settings, &SETTING_ONLY) ? selection_text(bench) : g_strdup("");
    if (!text || !settings_parse(&settings, &SETTING_ONLY, text, NULL)) {
        app_tell(app, TONE_PLAIN,
                 "First find a label with /, or put the cursor on a point of a class.");
        return;
    }
    bench->find = NULL;
    bench->cloud.has_cursor = false;
    app_try_settings(app, settings);
}

static void steer_cloud(App *app, Workbench *bench, Scene scene, int key)
{
    if (key == 't' && scene == SCENE_EMBEDDING &&
        settings_count(bench->settings, &SETTING_PICTURE_DIMS) < 3) {
        bench->cameras[scene].is_turnable = true;
        app_try_settings(app, with_dims(bench->settings, 3));
        return;
    }
    Projection projection;
    const bool is_turnable = bench->cameras[scene].is_turnable;
    const bool has_plot = page_projection(bench, &projection);
    bench->cloud = workbench_cloud(bench, scene);
    cloud_widget_press(&bench->cloud, has_plot ? &projection : NULL, key);
    bench->cameras[scene] = bench->cloud.camera;
    /* The widget's camera is flat for too few coordinates, which is not the user's choice. */
    bench->cameras[scene].is_turnable = key == 't' ? !is_turnable : is_turnable;
}

static void steer(App *app, void *state, int key)
{
    LearnView *view = state;
    Workbench *bench = &view->bench;
    const Scene scene = bench->page->scene;
    if (view->mode == MODE_MENU && key == PRESS_ENTER)
        start_lesson(view);
    else if (view->mode == MODE_MENU && (key == PRESS_UP || key == PRESS_DOWN))
        view->lesson = cycle(view->lesson, lesson_count(), key);
    else if (key == '|')
        cloud_widget_press(&bench->cloud, NULL, key);
    else if (shows_workbench(view) && scene != SCENE_NONE)
        steer_cloud(app, bench, scene, key);
}

static void control_motion(App *app, void *state, int key)
{
    Workbench *bench = &((LearnView *)state)->bench;
    const Layout *layout = workbench_layout(bench);
    if (!layout) {
        app_tell(app, TONE_PLAIN,
                 "Nothing is moving now. Only t-SNE and UMAP move; m chooses the method.");
        return;
    }
    const size_t now = MIN(bench->iteration, layout->iterations);
    if (key == 'p' && now == layout->iterations) {
        bench->iteration = 1;
        bench->is_paused = false;
    } else if (key == 'p') {
        bench->is_paused = !bench->is_paused;
    } else if (key == 'E') {
        bench->iteration = layout->iterations;
        bench->is_paused = false;
    } else {
        const size_t steps =
            key == '.' ? now / ITERATIONS_A_STEP + 1 : (now - 1) / ITERATIONS_A_STEP;
        bench->iteration = CLAMP(steps * ITERATIONS_A_STEP, 1, layout->iterations);
        bench->is_paused = bench->iteration < layout->iterations;
    }
}

const Action LEARN_ACTIONS[] = {
    {{'[', ']'}, "page", "Go back or on by a page, or by a step of a lesson", turn_page},
    {{'T'}, "lessons", "Choose a lesson; or leave it, and keep its picture", toggle_lessons},
    {{'m', 'M'}, "method", "Show the next method on the left, or the one before", pick_method},
    {{'v', 'V'},
     "variant",
     "Show the next few of all methods, or other distances in Shepard",
     vary},
    {{'d'}, "shape", "Show the next toy shape", pick_shape},
    {{'O'}, "open", "Open your own table of points", ask_for_file},
    CLOUD_ACTIONS(steer),
    {{'b', 'B'}, "beside", "Show the next method on the right, or the one before", pick_method},
    {{'P'}, "pin", "Keep the left picture on the right, to compare settings", move_sides},
    {{0}, "swap", "Swap the two sides", move_sides},
    {{'(', ')'}, NULL, "Lower or raise K, or t-SNE's perplexity", adjust_main},
    {{'c', 'C'}, "colour", "Colour by the next label, by misplacement or by a column", pick_colour},
    {{'/'}, "find", "Find points by label or row. An export then has only those.", ask_for_search},
    {{'I'}, "isolate", "Embed only what is found, or the cursor's class; or all again", isolate},
    {{'p'}, "pause", "Pause t-SNE and UMAP, go on, or play them again", control_motion},
    {{',', '.'}, "step", "Take them five iterations back or on", control_motion},
    {{'E'}, "end", "Take them to the end", control_motion},
    {.run = NULL},
};
