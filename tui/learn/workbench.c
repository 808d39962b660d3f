#include "tui/learn/workbench.h"

#include "tui/app.h"
#include "tui/request.h"

/* Keys bring drawings of their own, which must not hurry the motion. */
enum { PAIR = 2, LEAST_FRAME_US = 80000 };

const Setting SETTING_BESIDE = {.name = "beside",
                                .kind = &KIND_CHOICE,
                                .initial = "pca",
                                .label = "Beside",
                                .help = "The method to compare it with",
                                .choice = embedder_choice};

const Run *feed_shown(const Feed *feed)
{
    return feed->before && feed->run && run_state(feed->run) != RUN_FINISHED &&
                   !run_error(feed->run)
               ? feed->before
               : feed->run;
}

const void *feed_value(const Feed *feed, size_t index)
{
    const Run *run = feed_shown(feed);
    return run && index < run_length(run) ? run_value(run, index) : NULL;
}

static void feed_stop(Feed *feed)
{
    g_clear_pointer(&feed->run, run_free);
    g_clear_pointer(&feed->before, run_free);
}

static void feed_request(Feed *feed, App *app, Settings basis, bool is_new_page,
                         const GArray *requests)
{
    const Request *wanted = (const void *)requests->data;
    if (is_new_page || !settings_equal(basis, feed->basis)) {
        g_clear_pointer(&feed->before, run_free);
    } else if (is_finished(feed->run) && !run_asks_for(feed->run, wanted, requests->len)) {
        g_clear_pointer(&feed->before, run_free);
        feed->before = g_steal_pointer(&feed->run);
    }
    feed->basis = basis;
    keep_requested(app, &feed->run, wanted, requests->len);
}

static size_t feed_count(void)
{
    return PAIR + choice_count(embedder_choice);
}

void workbench_init(Workbench *bench, const Page *page)
{
    *bench = (Workbench){.page = page,
                         .iteration = 1,
                         .points_camera = camera_turned(),
                         .picture_camera = camera_flat(),
                         .panels = g_new0(Feed, feed_count())};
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
    stop_panels(bench);
}

void workbench_clear(Workbench *bench)
{
    stop_all(bench);
    file_reading_clear(&bench->file);
    g_free(bench->panels);
}

/* Its values come from the cache, where the run that is copied holds them. */
static Feed feed_copy(const Feed *feed, Engine *engine)
{
    const Run *run = feed_shown(feed);
    g_autoptr(GArray) requests = requests_new();
    for (size_t i = 0; run && i < run_length(run) && run_value(run, i); i++)
        requests_add(requests, *run_request(run, i));
    if (requests->len == 0)
        return (Feed){0};
    return (Feed){.run = run_start(engine, (const void *)requests->data, requests->len)};
}

Workbench *workbench_copy(const Workbench *bench, Engine *engine)
{
    Workbench *copy = g_memdup2(bench, sizeof *bench);
    copy->points = feed_copy(&bench->points, engine);
    copy->nearest = (Feed){0};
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
    return feed_value(&bench->points, POINTS_SET);
}

const Nearest *workbench_nearest(const Workbench *bench)
{
    return feed_value(&bench->nearest, 0);
}

Settings workbench_settings(const Workbench *bench)
{
    const bool has_table = bench->file.name && !toy_of(bench->settings);
    return settings_with(bench->settings, &SETTING_POINT_TABLE, has_table ? bench->file.name : "");
}

static size_t first_panel(const Workbench *bench)
{
    return bench->page->panels == PANELS_ALL ? PAIR : 0;
}

size_t workbench_panel_count(const Workbench *bench)
{
    if (bench->page->panels == PANELS_ALL)
        return choice_count(embedder_choice);
    return bench->page->panels == PANELS_PAIR ? PAIR : 0;
}

const Feed *workbench_panel(const Workbench *bench, size_t index)
{
    return &bench->panels[first_panel(bench) + index];
}

Settings workbench_panel_settings(const Workbench *bench, size_t index)
{
    Settings settings = workbench_settings(bench);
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
    return !bench->page->has_no_result &&
           embedder_reads(embedder_of(workbench_panel_settings(bench, index)), &SETTING_PAUSE);
}

const Layout *workbench_layout(const Workbench *bench)
{
    const Layout *longest = NULL;
    for (size_t i = 0; i < workbench_panel_count(bench); i++) {
        const EmbeddingResult *result =
            panel_moves(bench, i) ? feed_value(workbench_panel(bench, i), PANEL_RESULT) : NULL;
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

static void request_points(Workbench *bench, App *app, bool is_new_page)
{
    const Settings settings = workbench_settings(bench);
    g_autoptr(GArray) requests = requests_new();
    add_request(requests, &STAGE_POINT_SET, settings);
    add_request(requests, &STAGE_SHADING, settings);
    for (size_t i = 0; i < PAGE_MOST_STAGES; i++)
        add_request(requests, bench->page->stages[i], settings);
    feed_request(&bench->points, app, settings_with(settings, &SETTING_COLOUR, ""), is_new_page,
                 requests);
    if (!bench->has_cursor) {
        feed_stop(&bench->nearest);
        return;
    }
    g_array_set_size(requests, 0);
    add_request(requests, &STAGE_NEAREST,
                settings_with_number(settings, &SETTING_ROW, (long long)bench->row));
    feed_request(&bench->nearest, app, settings_within(settings, STAGE_POINT_SET.reads), false,
                 requests);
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
    if (!page->has_no_result) {
        settings = settings_with_number(settings, &SETTING_PAUSE, (long long)bench->iteration);
        add_request(requests, &STAGE_EMBEDDING_RESULT, settings);
    }
    if (page->panel_stage != &STAGE_FIDELITY || !is_in_flight(bench, index))
        add_request(requests, page->panel_stage, settings);
    feed_request(&bench->panels[first_panel(bench) + index], app, panel_basis(bench, index), false,
                 requests);
}

/* Nothing is drawn without the points, which long panels would keep from the workers. */
static bool panels_must_wait(const Workbench *bench)
{
    const bool are_quick = toy_of(bench->settings) &&
                           settings_count(bench->settings, &SETTING_POINTS) <= QUALITY_EXACT_UP_TO;
    return !are_quick && !is_finished(feed_shown(&bench->points));
}

/* False until the points are there to be asked for. */
static bool follow_file(Workbench *bench, App *app)
{
    const char *path = settings_text(bench->settings, &SETTING_FILE);
    if (toy_of(bench->settings) || !*path)
        return true;
    if (app->order == ORDER_RESUME && bench->file.error)
        file_reading_clear(&bench->file);
    file_reading_follow(&bench->file, app->engine, path, bench->settings, NULL);
    if (app->order == ORDER_CANCEL)
        file_reading_cancel(&bench->file);
    return bench->file.name;
}

void workbench_update(Workbench *bench, App *app, bool is_shown)
{
    if (!is_shown || !follow_file(bench, app)) {
        stop_all(bench);
        return;
    }
    const bool is_new_page = bench->fed_page != bench->page;
    bench->fed_page = bench->page;
    /* Another page's panels hold other stages. */
    if (is_new_page)
        stop_panels(bench);
    obey(bench, app->order);
    if (!bench->is_paused && has_new_motion(bench))
        bench->iteration = 1;
    else if (is_ready_to_move(bench))
        move_on(bench);
    request_points(bench, app, is_new_page);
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

Camera workbench_points_camera(const Workbench *bench)
{
    Camera camera = bench->points_camera;
    camera.is_turnable = !workbench_set(bench) || workbench_set(bench)->points.cols > 2;
    return camera;
}

Camera workbench_picture_camera(const Workbench *bench)
{
    Camera camera = bench->picture_camera;
    camera.is_turnable = settings_count(bench->settings, &SETTING_PICTURE_DIMS) > 2;
    return camera;
}
