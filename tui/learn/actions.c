/* What the Learn view's keys do. */
#include "tui/learn/learn_view.h"

#include "tui/app.h"
#include "tui/camera_keys.h"

enum { ITERATIONS_A_STEP = 5 };

const Setting *const LEARN_SETTINGS[] = {&SETTING_SHAPE,
                                         &SETTING_POINTS,
                                         &SETTING_NOISE,
                                         &SETTING_SEED,
                                         &SETTING_COLOUR,
                                         &SETTING_FILE,
                                         POINT_FILE_SETTINGS,
                                         &SETTING_STANDARDIZE,
                                         &SETTING_EMBEDDER,
                                         &SETTING_BESIDE,
                                         &SETTING_PICTURE_DIMS,
                                         &SETTING_DISTANCES,
                                         NULL};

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
                               SETTING_LIST(POINT_FILE_SETTINGS), (Settings){0});
    if (is_new_file || differs(*changed, bench->settings, &SETTING_SHAPE)) {
        *changed = settings_with(*changed, &SETTING_COLOUR, "");
        bench->row = 0;
    }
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

static void change(App *app, Settings settings)
{
    g_autoptr(GError) error = NULL;
    if (!app_change_settings(app, settings, &error))
        app_tell(app, TONE_BAD, "%s", error->message);
}

/* A step starts from the defaults, but the user's file is not forgotten. */
static void enter_step(LearnView *view)
{
    view->mode = MODE_LESSON;
    const Step *step = learn_step(view);
    if (step->ears)
        return;
    Workbench *bench = &view->bench;
    const Settings fresh = with_copies(
        (Settings){0}, SETTING_LIST(&SETTING_FILE, POINT_FILE_SETTINGS, &SETTING_STANDARDIZE),
        bench->settings);
    bench->settings = step_settings(fresh, LEARN_SETTINGS, step->settings);
    bench->kept = step_settings(bench->settings, LEARN_SETTINGS, step->versus);
    bench->has_kept = step->versus != NULL;
    bench->page = &PAGES[step->page];
    bench->is_paused = bench->has_cursor = false;
    camera_steer(&bench->picture_camera, '0');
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
    const int way = key == 'b' ? PRESS_LEFT : PRESS_RIGHT;
    if (view->mode == MODE_LESSON)
        take_step(view, key_direction(way));
    else if (view->mode == MODE_MENU && key == 'b')
        view->mode = MODE_WORKBENCH;
    else if (view->mode == MODE_MENU)
        start_lesson(view);
    else
        view->bench.page = &PAGES[cycle((size_t)(view->bench.page - PAGES), PAGE_COUNT, way)];
}

static void toggle_lessons(G_GNUC_UNUSED App *app, void *state, G_GNUC_UNUSED int key)
{
    LearnView *view = state;
    view->mode = view->mode == MODE_WORKBENCH ? MODE_MENU : MODE_WORKBENCH;
}

static void toggle_grid(G_GNUC_UNUSED App *app, void *state, G_GNUC_UNUSED int key)
{
    LearnView *view = state;
    view->mode = MODE_WORKBENCH;
    view->bench.page = &PAGES[view->bench.page == &PAGES[PAGE_ALL] ? PAGE_EMBEDDING : PAGE_ALL];
}

/* Goes to a page with two methods. False if there was one on show already. */
static bool show_pair(LearnView *view)
{
    const bool was_hidden = view->mode == MODE_MENU || (learn_step(view) && learn_step(view)->ears);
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
    if (!show_pair(view))
        change(app, settings_stepped(view->bench.settings, side, key_direction(key)));
}

/* Both give the right panel what the left one has. A swap also does the reverse. */
static void move_sides(App *app, void *state, int key)
{
    LearnView *view = state;
    Workbench *bench = &view->bench;
    if (show_pair(view))
        return;
    const Settings left = bench->settings;
    const bool keeps = key == 'y' || bench->has_kept;
    const Settings next = key == 'y' ? left : workbench_panel_settings(bench, 1);
    change(app, settings_with(next, &SETTING_BESIDE, settings_text(left, &SETTING_EMBEDDER)));
    bench->kept = left;
    bench->has_kept = keeps;
}

const Setting *learn_main_setting(const Workbench *bench, double *value)
{
    Settings settings =
        settings_with(bench->settings, &SETTING_EMBEDDER, EMBEDDER_ISOMAP.choice.name);
    for (size_t side = bench->has_kept ? 1 : 2; bench->page->panels == PANELS_PAIR && side > 0;
         side--) {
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
        change(app, settings_with_number(
                        bench->settings, setting,
                        CLAMP((int)value + key_direction(key), setting->min, setting->max)));
    else
        change(app, settings_stepped(bench->settings, setting, key_direction(key)));
}

static void adjust(App *app, void *state, int key)
{
    Workbench *bench = &((LearnView *)state)->bench;
    const Setting *setting = &SETTING_NOISE;
    if (key == 'z')
        setting = &SETTING_STANDARDIZE;
    else if (key == 'v')
        setting = &SETTING_DISTANCES;
    else if (key == '{' || key == '}')
        setting = &SETTING_PICTURE_DIMS;
    const bool is_toy = toy_of(bench->settings);
    if (setting == (is_toy ? &SETTING_STANDARDIZE : &SETTING_NOISE)) {
        app_tell(app, TONE_PLAIN, "%s is for %s.", setting->label,
                 is_toy ? "your own file; o opens one" : "the toy shapes");
        return;
    }
    const bool is_new_shepard = key == 'v' && bench->page != &PAGES[PAGE_SHEPARD];
    if (is_new_shepard)
        bench->page = &PAGES[PAGE_SHEPARD];
    change(app, is_new_shepard ? bench->settings
                               : settings_stepped(bench->settings, setting,
                                                  key == '{' ? -1 : key_direction(key)));
}

static void pick_shape(App *app, void *state, int key)
{
    Settings settings = ((LearnView *)state)->bench.settings;
    do
        settings = settings_stepped(settings, &SETTING_SHAPE, key_direction(key));
    while (!toy_of(settings) && settings_is_default(settings, &SETTING_FILE));
    change(app, settings);
}

static void pick_colour(App *app, void *state, int key)
{
    const Workbench *bench = &((LearnView *)state)->bench;
    const PointSet *set = workbench_set(bench);
    if (!set)
        return;
    const Shading *shown = feed_value(&bench->points, POINTS_SHADING);
    size_t column =
        point_table_find_column(set->table, settings_text(bench->settings, &SETTING_COLOUR));
    if (column == SIZE_MAX)
        column = shown ? shown->column : set->table->column_count - 1;
    g_autofree char *handle =
        point_table_column_handle(set->table, cycle(column, set->table->column_count, key));
    change(app, settings_with(bench->settings, &SETTING_COLOUR, handle));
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
    prompt_open_file(app, "Open", "A CSV with a row for each point; Tab completes its name",
                     settings_text(*app_settings(app), &SETTING_FILE), take_file, NULL);
}

static bool take_row(App *app, const char *text, G_GNUC_UNUSED const void *subject, GError **error)
{
    Workbench *bench = &((LearnView *)app_slot(app)->state)->bench;
    const PointSet *set = workbench_set(bench);
    guint64 row = 0;
    if (!set)
        return fail(error, ERROR_USAGE, "there are no points here now");
    if (!g_ascii_string_to_unsigned(text, 10, 1, set->points.rows, &row, NULL))
        return fail(error, ERROR_USAGE, "give a row from 1 to %zu", set->points.rows);
    bench->row = row - 1;
    bench->has_cursor = true;
    return true;
}

static void ask_for_row(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    prompt_open(app, "Row", "The point for the cursor, counted from 1 without the header", "",
                take_row, NULL);
}

static void toggle_cursor(G_GNUC_UNUSED App *app, void *state, G_GNUC_UNUSED int key)
{
    LearnView *view = state;
    if (view->mode == MODE_MENU)
        start_lesson(view);
    else
        view->bench.has_cursor = !view->bench.has_cursor;
}

static void steer(G_GNUC_UNUSED App *app, void *state, int key)
{
    LearnView *view = state;
    Workbench *bench = &view->bench;
    const int right = (key == PRESS_RIGHT) - (key == PRESS_LEFT),
              up = (key == PRESS_UP) - (key == PRESS_DOWN);
    Projection projection;
    Camera camera;
    if (view->mode == MODE_MENU && up)
        view->lesson = cycle(view->lesson, lesson_count(), key);
    if (view->mode == MODE_MENU || !pages_cursor_view(bench, &projection, &camera))
        return;
    if (bench->has_cursor && (right || up)) {
        bench->row = cloud_step(&projection, &camera, MIN(bench->row, projection.points.rows - 1),
                                right, up);
        return;
    }
    camera_steer(&camera, key);
    *(bench->page->panels == PANELS_NONE ? &bench->points_camera : &bench->picture_camera) = camera;
}

static void control_motion(App *app, void *state, int key)
{
    Workbench *bench = &((LearnView *)state)->bench;
    const Layout *layout = workbench_layout(bench);
    if (!layout) {
        app_tell(app, TONE_PLAIN, "Nothing on this page moves. Choose t-SNE or UMAP with m.");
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
    {{' '}, "next", "Go to the next page, or the next step of a lesson", turn_page},
    {{'b'}, NULL, "Go back a page or a step", turn_page},
    {{'t'}, "lessons", "Choose a lesson; or leave it, and keep its picture", toggle_lessons},
    {{'m', 'M'}, "method", "Show the next method on the left, or the one before", pick_method},
    {{'n', 'N'}, NULL, "The same on the right", pick_method},
    {{'g'}, "all", "Show all the methods in a grid, or two again", toggle_grid},
    {{'x'}, NULL, "Swap the two sides", move_sides},
    {{'y'}, NULL, "Keep the left picture on the right, to compare settings", move_sides},
    {{'[', ']'}, "K", "Lower or raise K, or t-SNE's perplexity", adjust_main},
    {{'{', '}'}, NULL, "Lower or raise d", adjust},
    {{'v'}, NULL, "Show the Shepard diagram; there, straight distances or geodesics", adjust},
    {{'p'}, NULL, "Pause t-SNE and UMAP, go on, or play them again", control_motion},
    {{',', '.'}, NULL, "Take them five iterations back or on", control_motion},
    {{'E'}, NULL, "Take them to the end", control_motion},
    {{'f', 'F'}, "shape", "Show the next shape, or the one before", pick_shape},
    {{'<', '>'}, "noise", "Lower or raise a shape's noise", adjust},
    {{'o'}, "open", "Open your own CSV of points", ask_for_file},
    {{'z'}, NULL, "Standardize its columns, or stop doing so", adjust},
    {{'c', 'C'}, "colour", "Colour by the next label or column, or the one before", pick_colour},
    {{PRESS_ENTER},
     "cursor",
     "Show or hide the cursor; in the menu, start the lesson",
     toggle_cursor},
    {{'/'}, NULL, "Put the cursor on a row", ask_for_row},
    {{PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT},
     NULL,
     "Move the cursor; without it, turn or pan",
     steer},
    CAMERA_ACTIONS(steer),
    {{0}, NULL, NULL, NULL},
};
