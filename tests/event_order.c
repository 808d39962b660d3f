/* The explorer under chosen orders of events. Keys, updates and drawings all happen on this thread,
 * and a seed decides at which update it learns of each result. */
#include "datasets/simulated.h"
#include "tests/support/test.h"
#include "tui/frame.h"

typedef struct Pace {
    gsl_rng *random;
    double held_share;
} Pace;

static bool holds_back(void *context)
{
    const Pace *pace = context;
    return gsl_rng_uniform(pace->random) < pace->held_share;
}

static App *small_app(Pace *pace)
{
    static const char *const values[][2] = {
        {"folds", "2"}, {"hidden", "2"}, {"landmarks", "16"}, {"conditions", "intra-pca,ridge"}};
    Settings settings = settings_with((Settings){0}, &SETTING_METHODS, "mean,knn");
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        settings = settings_with(settings, setting_named(study_at(0)->settings, values[i][0]),
                                 values[i][1]);
    App *app =
        app_new(simulated_open(4), &(ExplorerOptions){.settings = settings, .threads = 2}, NULL);
    engine_hold_back(app->engine, holds_back, pace);
    return app;
}

static char *screen_text(App *app)
{
    g_autoptr(Canvas) canvas = canvas_new(80, 24, (Display){.is_ascii = true});
    frame_draw(app, canvas);
    GString *text = g_string_new(NULL);
    for (int i = 0; i < 80 * 24; i++)
        g_string_append_unichar(text, canvas->glyphs[i].character);
    return g_string_free(text, false);
}

static void await_workers(const App *app)
{
    check_that(engine_rests_within(app->engine, patience_ms()));
}

/* A view that asked twice which run it was waiting for once got NULL the second time, and crashed.
 */
TEST(a_run_that_finishes_after_an_update_is_still_awaited_by_the_drawing)
{
    g_autoptr(gsl_rng) random = random_new(1);
    Pace pace = {random, 1};
    g_autoptr(App) app = small_app(&pace);
    await_workers(app);
    app_press(app, '6');
    await_workers(app);
    g_autofree char *waiting = screen_text(app);
    check_contains(waiting, "Computing");
    pace.held_share = 0;
    g_autofree char *still = screen_text(app);
    assert_string_equal(still, waiting);
    app_update(app);
    g_autofree char *drawn = screen_text(app);
    check(!strstr(drawn, "Computing"), "%s", drawn);
}

/* The workers are done before each update, so the seed alone decides the order. */
static void walk(const char *keys, uint64_t seed)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    Pace pace = {random, 0.5};
    g_autoptr(App) app = small_app(&pace);
    for (const char *key = keys; *key; key++) {
        app_press(app, *key);
        g_free(screen_text(app));
        for (size_t updates = gsl_rng_uniform_int(random, 5); updates > 0; updates--) {
            await_workers(app);
            app_update(app);
            g_free(screen_text(app));
        }
    }
    app_press(app, '1');
    app_press(app, 'r');
    pace.held_share = 0;
    for (int turn = 0; turn < 3; turn++) {
        await_workers(app);
        app_update(app);
    }
    check_that(result_is_whole(app_study(app)));
}

TEST(every_view_draws_whenever_its_results_come)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        walk("\t\n\n\n\033\033\033]]]]\n})u\033r2]\n]]3]]]]]]]4\t\n\n\033\033]]]]]]]"
             "5\n\n\n\033\033\033]]7",
             seed);
        walk("6T\n]]]]][[", seed);
    }
}

/* Lets the results in a few at a time, and draws after each update. */
static void fill_in(App *app, Pace *pace)
{
    enum { SLOW_UPDATES = 20, LAST_UPDATES = 3 };
    for (int i = 0; i < SLOW_UPDATES + LAST_UPDATES; i++) {
        pace->held_share = i < SLOW_UPDATES ? 0.8 : 0;
        await_workers(app);
        app_update(app);
        g_free(screen_text(app));
    }
    pace->held_share = 1;
}

static void check_enter_opens(App *app, const char *title)
{
    app_press(app, PRESS_ENTER);
    g_autofree char *screen = screen_text(app);
    check_contains(screen, title);
    app_press(app, PRESS_ESCAPE);
}

TEST(the_cursor_stays_where_it_was_put_whichever_figure_comes_first)
{
    for (uint64_t seed = 1; seed <= 4; seed++) {
        g_autoptr(gsl_rng) random = random_new(seed);
        Pace pace = {random, 1};
        g_autoptr(App) app = small_app(&pace);
        for (const char *key = "g5\n"; *key; key++)
            app_press(app, *key);
        fill_in(app, &pace);
        check_enter_opens(app, "Intra-PCA: Error budget, representation");
        app_press(app, PRESS_RIGHT);
        for (const char *key = ":dims 2\n"; *key; key++)
            app_press(app, *key);
        fill_in(app, &pace);
        check_enter_opens(app, "Intra-PCA: Error budget, own");
        /* The mean has a figure in the last column only. */
        app_press(app, PRESS_DOWN);
        check_enter_opens(app, "Mean: SD");
        app_press(app, PRESS_UP);
        check_enter_opens(app, "Intra-PCA: Error budget, own");
    }
}

RUN_TESTS(CASE(a_run_that_finishes_after_an_update_is_still_awaited_by_the_drawing),
          CASE(the_cursor_stays_where_it_was_put_whichever_figure_comes_first),
          CASE(every_view_draws_whenever_its_results_come))
