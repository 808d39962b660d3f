#include "tui/learn/workbench.h"

#include "points/placing.h"
#include "tui/app.h"
#include "tui/request.h"

/* Keys bring drawings of their own, which must not hurry the motion. */
enum { LEAST_FRAME_US = 80000 };

const Setting SETTING_BESIDE = {.name = "beside",
                                .kind = &KIND_CHOICE,
                                .initial = "pca",
                                .label = "Beside",
                                .help = "The method to compare it with",
                                .choice = embedder_choice};

static size_t feed_count(void)
{
    return choice_count(embedder_choice);
}

void workbench_reset_view(Workbench *bench)
{
    bench->cloud = (CloudWidget){0};
    bench->find = NULL;
    bench->cameras[SCENE_POINTS] = bench->cameras[SCENE_EMBEDDING] = camera_turned();
    /* Along an axis, a rolled-up sheet would look like a line. */
    bench->cameras[SCENE_POINTS].yaw_deg = 32;
    bench->cameras[SCENE_POINTS].pitch_deg = 12;
}

void workbench_init(Workbench *bench, const Page *page)
{
    *bench = (Workbench){.page = page, .iteration = 1, .panels = g_new0(Feed, feed_count())};
    workbench_reset_view(bench);
}

static void stop_panels(Workbench *bench)
{
    for (size_t i = 0; i < feed_count(); i++)
        feed_stop(&bench->panels[i]);
}

static void stop_all(Workbench *bench)
{
    feed_stop(&bench->points);
    feed_stop(&bench->nearest);
    feed_stop(&bench->found);
    stop_panels(bench);
}

void workbench_clear(Workbench *bench)
{
    stop_all(bench);
    file_reading_clear(&bench->file);
    file_reading_clear(&bench->new_file);
    g_free(bench->panels);
    g_list_free(bench->tables);
}

Workbench *workbench_copy(const Workbench *bench, Engine *engine)
{
    Workbench *copy = g_memdup2(bench, sizeof *bench);
    copy->points = feed_copy(&bench->points, engine);
    copy->nearest = (Feed){0};
    copy->tables = NULL;
    copy->found = feed_copy(&bench->found, engine);
    copy->new_file = (FileReading){.name = bench->new_file.name};
    copy->file = (FileReading){.name = bench->file.name};
    copy->panels = g_new(Feed, feed_count());
    for (size_t i = 0; i < feed_count(); i++)
        copy->panels[i] = feed_copy(&bench->panels[i], engine);
    return copy;
}

void workbench_free(Workbench *bench)
{
    workbench_clear(bench);
    g_free(bench);
}

const PointSet *workbench_set(const Workbench *bench)
{
    return feed_value(&bench->points, &STAGE_POINT_SET);
}

const IsomapSteps *workbench_steps(const Workbench *bench)
{
    return feed_value(&bench->points, &STAGE_ISOMAP_STEPS);
}

const Nearest *workbench_nearest(const Workbench *bench)
{
    return feed_value(&bench->nearest, &STAGE_NEAREST);
}

const GArray *workbench_found(const Workbench *bench)
{
    const GArray *found = feed_value(&bench->found, &STAGE_FOUND);
    return found && found->len > 0 ? found : NULL;
}

/* With the name of the file's points, once they are read. */
static Settings workbench_settings(const Workbench *bench)
{
    const bool has_table = bench->file.name && !toy_of(bench->settings);
    return settings_with(bench->settings, &SETTING_POINT_TABLE, has_table ? bench->file.name : "");
}

size_t workbench_panel_count(const Workbench *bench)
{
    return bench->page->panels == PANELS_ALL ? feed_count() : bench->page->panels;
}

const Feed *workbench_panel(const Workbench *bench, size_t index)
{
    return &bench->panels[index];
}

const void *workbench_value(const Workbench *bench, size_t panel, const Stage *stage)
{
    return feed_value(workbench_panel(bench, panel), stage);
}

static const char *path_of(const Workbench *bench, const Setting *setting)
{
    const bool is_read =
        !toy_of(bench->settings) && (setting == &SETTING_FILE || bench->page->places_points);
    return is_read && *settings_text(bench->settings, setting)
               ? settings_text(bench->settings, setting)
               : NULL;
}

const FileReading *workbench_awaited_file(const Workbench *bench)
{
    if (!path_of(bench, &SETTING_FILE))
        return NULL;
    if (!bench->file.name)
        return &bench->file;
    return path_of(bench, &SETTING_TRANSFORM) && !bench->new_file.name ? &bench->new_file : NULL;
}

static Settings page_settings(const Workbench *bench)
{
    Settings settings = workbench_settings(bench);
    if (bench->page->needs_geodesics)
        settings = settings_with(settings, &SETTING_DISTANCES, "geodesic");
    if (path_of(bench, &SETTING_TRANSFORM) && bench->new_file.name)
        return settings_with(settings, &SETTING_NEW_TABLE, bench->new_file.name);
    return settings_with(settings, &SETTING_PART,
                         bench->page->places_points ? PART_TRAINING : PART_ALL);
}

Settings workbench_panel_settings(const Workbench *bench, size_t index)
{
    Settings settings = page_settings(bench);
    if (bench->page->panels == PANELS_ALL)
        return settings_with(settings, &SETTING_EMBEDDER, embedder_choice(index)->name);
    if (index == 0)
        return settings;
    settings = settings_with(settings, &SETTING_EMBEDDER, settings_text(settings, &SETTING_BESIDE));
    /* The seed also draws a toy's points, which both panels must share. */
    for (SettingList each = embedder_of(settings)->settings; bench->has_kept && each && *each;
         each++) {
        if (*each != &SETTING_SEED)
            settings = settings_with(settings, *each, settings_text(bench->kept, *each));
    }
    return settings;
}

static bool has_ended(const Run *run)
{
    return is_finished(run) || (run && run_error(run));
}

bool workbench_is_settled(const Workbench *bench)
{
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        if (!has_ended(feed_shown(workbench_panel(bench, i))))
            return false;
    }
    return is_finished(feed_shown(&bench->points));
}

static bool panel_moves(const Workbench *bench, size_t index)
{
    return bench->page->scene == SCENE_EMBEDDING &&
           embedder_reads(embedder_of(workbench_panel_settings(bench, index)), &SETTING_PAUSE);
}

const Layout *workbench_layout(const Workbench *bench)
{
    const Layout *longest = NULL;
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        const EmbeddingResult *result =
            panel_moves(bench, i) ? workbench_value(bench, i, &STAGE_EMBEDDING_RESULT) : NULL;
        if (result && result->layout &&
            (!longest || result->layout->iterations > longest->iterations))
            longest = result->layout;
    }
    return longest;
}

static Settings panel_basis(const Workbench *bench, size_t index)
{
    return settings_within(workbench_panel_settings(bench, index), STAGE_EMBEDDING_RESULT.reads);
}

/* Whether a method that moves has new points or settings. */
static bool has_new_motion(const Workbench *bench)
{
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        if (panel_moves(bench, i) &&
            !settings_equal(panel_basis(bench, i), workbench_panel(bench, i)->basis))
            return true;
    }
    return false;
}

/* Whether it is playing, and every panel has the frame that was asked for. */
static bool is_ready_to_move(const Workbench *bench)
{
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        if (panel_moves(bench, i) && !has_ended(workbench_panel(bench, i)->run))
            return false;
    }
    const Layout *layout = workbench_layout(bench);
    return !bench->is_paused && layout && bench->iteration < layout->iterations;
}

static void move_on(Workbench *bench)
{
    const int64_t now_us = g_get_monotonic_time();
    if (now_us - bench->moved_at_us < LEAST_FRAME_US)
        return;
    bench->moved_at_us = now_us;
    bench->iteration = MIN((bench->iteration / ITERATIONS_A_FRAME + 1) * ITERATIONS_A_FRAME,
                           workbench_layout(bench)->iterations);
}

static void obey(Workbench *bench, Order order)
{
    const Layout *layout = workbench_layout(bench);
    if (order == ORDER_CANCEL && layout && !layout_is_finished(layout)) {
        bench->is_paused = true;
        bench->iteration = layout->iteration;
    } else if (order == ORDER_RESUME) {
        bench->is_paused = false;
    }
}

static void add_request(GArray *requests, const Stage *stage, Settings settings)
{
    if (stage)
        requests_add(requests, (Request){.stage = stage, .settings = settings, .follows = true});
}

static void request_points(Workbench *bench, App *app)
{
    const Settings settings = workbench_settings(bench);
    g_autoptr(GArray) requests = requests_new();
    add_request(requests, &STAGE_POINT_SET, settings);
    add_request(requests, &STAGE_SHADING, settings);
    add_request(requests, &STAGE_CLASSES, settings);
    for (size_t i = 0; i < PAGE_MOST_STAGES; i++)
        add_request(requests, bench->page->stages[i], settings);
    feed_request(&bench->points, app, settings_with(settings, &SETTING_COLOUR, ""), requests);
}

/* Asks for a stage of the points with one more setting, or for nothing if its text is NULL. */
static void request_about_points(Workbench *bench, App *app, Feed *feed, const Stage *stage,
                                 const Setting *setting, const char *text)
{
    if (!text) {
        feed_stop(feed);
        return;
    }
    const Settings settings = workbench_settings(bench);
    g_autoptr(GArray) requests = requests_new();
    add_request(requests, stage, settings_with(settings, setting, text));
    feed_request(feed, app, settings_within(settings, STAGE_POINT_SET.reads), requests);
}

/* The point of a row that is given as "12" or "row 12"; SIZE_MAX if there is none. */
static size_t point_numbered(const PointTable *table, const char *text)
{
    guint64 number = 0;
    const size_t skipped =
        g_ascii_strncasecmp(text, "row ", strlen("row ")) == 0 ? strlen("row ") : 0;
    g_ascii_string_to_unsigned(text + skipped, 10, 1, G_MAXINT, &number, NULL);
    for (size_t point = 0; number > 0 && point < point_table_count(table); point++) {
        if (point_table_number(table, point) == number)
            return point;
    }
    return SIZE_MAX;
}

static void go_to_found(Workbench *bench, App *app)
{
    const PointSet *set = workbench_set(bench);
    if (!bench->seeks_found || !set || !is_finished(bench->found.run))
        return;
    bench->seeks_found = false;
    const GArray *found = workbench_found(bench);
    const size_t point =
        found ? g_array_index(found, uint32_t, 0) : point_numbered(set->table, bench->find);
    if (point == SIZE_MAX)
        app_tell(app, TONE_BAD, "No point has the label or the row number '%s'.", bench->find);
    if (!found)
        bench->find = NULL;
    /* Among many, the cursor and its neighbours would only be in the way. */
    if (point != SIZE_MAX) {
        bench->cloud.row = point;
        bench->cloud.has_cursor |= !found || found->len == 1;
    }
}

static void request_marks(Workbench *bench, App *app)
{
    request_about_points(bench, app, &bench->found, &STAGE_FOUND, &SETTING_FIND, bench->find);
    go_to_found(bench, app);
    if (workbench_set(bench))
        bench->cloud.row = MIN(bench->cloud.row, workbench_set(bench)->points.rows - 1);
    g_autofree char *row =
        bench->cloud.has_cursor ? g_strdup_printf("%zu", bench->cloud.row) : NULL;
    request_about_points(bench, app, &bench->nearest, &STAGE_NEAREST, &SETTING_ROW, row);
}

/* On many points the figures take longer than a frame, so they wait for the motion to stop. */
static bool is_in_flight(const Workbench *bench, size_t index)
{
    const Layout *layout = workbench_layout(bench);
    return panel_moves(bench, index) && !bench->is_paused && layout &&
           layout->count > QUALITY_EXACT_UP_TO && bench->iteration < layout->iterations;
}

static void request_panel(Workbench *bench, App *app, size_t index)
{
    const Page *page = bench->page;
    Settings settings = workbench_panel_settings(bench, index);
    g_autoptr(GArray) requests = requests_new();
    if (page->scene == SCENE_EMBEDDING)
        settings = settings_with_number(settings, &SETTING_PAUSE, (long long)bench->iteration);
    const bool waits = is_in_flight(bench, index);
    for (size_t i = 0; i < (waits ? 1 : PAGE_MOST_STAGES); i++)
        add_request(requests, page->panel_stages[i], settings);
    if (page->scene == SCENE_EMBEDDING && !waits && colours_by_misplacement(settings))
        add_request(requests, &STAGE_MISPLACEMENT, settings);
    feed_request(&bench->panels[index], app, panel_basis(bench, index), requests);
}

/* Nothing is drawn without the points, which long panels would keep from the workers. */
static bool panels_must_wait(const Workbench *bench)
{
    const bool are_quick = toy_of(bench->settings) &&
                           settings_count(bench->settings, &SETTING_POINTS) <= QUALITY_EXACT_UP_TO;
    return !are_quick && !is_finished(feed_shown(&bench->points));
}

static void follow_file(Workbench *bench, App *app, FileReading *reading, const char *path,
                        const char *fitted)
{
    if (app->order == ORDER_RESUME && reading->error)
        file_reading_clear(reading);
    if (path)
        file_reading_follow(reading, app->engine, path, bench->settings, fitted);
    else if (fitted != reading->fitted)
        file_reading_clear(reading);
    if (app->order == ORDER_CANCEL)
        file_reading_cancel(reading);
    if (reading->name && !g_list_find(bench->tables, reading->name))
        bench->tables = g_list_prepend(bench->tables, (void *)reading->name);
}

static void free_closed_tables(Workbench *bench, Engine *engine)
{
    for (GList *link = bench->tables, *next = NULL; link; link = next) {
        const char *name = link->data;
        next = link->next;
        if (name != bench->file.name && name != bench->new_file.name &&
            engine_unregister(engine, name))
            bench->tables = g_list_delete_link(bench->tables, link);
    }
}

void workbench_update(Workbench *bench, App *app, bool is_shown)
{
    if (is_shown)
        follow_file(bench, app, &bench->file, path_of(bench, &SETTING_FILE), NULL);
    if (is_shown && bench->file.name)
        follow_file(bench, app, &bench->new_file, path_of(bench, &SETTING_TRANSFORM),
                    bench->file.name);
    free_closed_tables(bench, app->engine);
    if (!is_shown || workbench_awaited_file(bench)) {
        stop_all(bench);
        return;
    }
    /* Another page's feeds hold other stages. The new run starts first, so the points stay. */
    const bool is_new_page = bench->fed_page != bench->page;
    Feed last = is_new_page ? bench->points : (Feed){0};
    bench->fed_page = bench->page;
    if (is_new_page) {
        bench->points = (Feed){0};
        stop_panels(bench);
    }
    obey(bench, app->order);
    if (!bench->is_paused && has_new_motion(bench))
        bench->iteration = 1;
    else if (is_ready_to_move(bench))
        move_on(bench);
    request_points(bench, app);
    feed_stop(&last);
    request_marks(bench, app);
    if (panels_must_wait(bench)) {
        stop_panels(bench);
        return;
    }
    /* The latest run goes first. */
    for (size_t i = workbench_panel_count(bench); i > 0; i--)
        request_panel(bench, app, i - 1);
    /* A frame from the cache brings no signal of its own. */
    if (is_ready_to_move(bench))
        engine_signal(app->engine);
}

CloudWidget workbench_cloud(const Workbench *bench, Scene scene)
{
    const Matrix *outline = feed_value(&bench->points, &STAGE_OUTLINE);
    CloudWidget cloud = bench->cloud;
    cloud.camera = bench->cameras[scene];
    if (scene == SCENE_EMBEDDING)
        cloud.camera.is_turnable &= settings_count(bench->settings, &SETTING_PICTURE_DIMS) > 2;
    else if (outline)
        cloud.camera.is_turnable &= outline->cols > 2;
    return cloud;
}
