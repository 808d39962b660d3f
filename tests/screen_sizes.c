/* The screen at every size, without a terminal. */
#include "datasets/simulated.h"
#include "tests/support/test.h"
#include "tui/dispatch.h"
#include "tui/frame.h"

#include <poll.h>

static int area_of(Rect rect)
{
    return rect.width * rect.height;
}

static void check_tiling(Rect whole, const Rect *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Rect a = parts[i];
        check_that(a.width >= 0 && a.height >= 0);
        check_that(area_of(a) == 0 ||
                   (rect_contains(whole, a.x, a.y) &&
                    rect_contains(whole, a.x + a.width - 1, a.y + a.height - 1)));
        for (const Rect *b = parts; b < &parts[i]; b++)
            check_that(MIN(a.x + a.width, b->x + b->width) <= MAX(a.x, b->x) ||
                       MIN(a.y + a.height, b->y + b->height) <= MAX(a.y, b->y));
    }
}

TEST(panes_stay_inside_and_apart_from_1x1_to_300x100)
{
    for (int size = 0; size < 2 * 300 * 100; size++) {
        const Rect window = {0, 0, 1 + size / 2 % 300, 1 + size / 600};
        const ScreenLayout layout = layout_screen(window.width, window.height, size % 2);
        check_tiling(window,
                     (Rect[]){layout.tabs, layout.settings, layout.body, layout.hint, layout.keys},
                     5);
        check_that(layout.is_too_small ? window.width < 80 || window.height < 24
                                       : layout.body.width >= 40 && layout.body.height >= 15);
        Rect panes[6], rest = layout.body;
        layout_stack(&rest, (Demand[]){{3, 9}, {3, 5}, {1, 40}, {3, 3}}, 4, (size_t)size % 5,
                     panes);
        check_tiling(layout.body, panes, 4);
        assert_int_equal(rest.height, MAX(layout.body.height - 57, 0));
        layout_grid(layout.body, 1 + (size_t)size % 6, panes);
        check_tiling(layout.body, panes, 1 + (size_t)size % 6);
    }
}

static char *screen_text(App *app, int width, int height, Display display)
{
    g_autoptr(Canvas) canvas = canvas_new(width, height, display);
    frame_draw(app, canvas);
    GString *text = g_string_new(NULL);
    for (int i = 0; i < width * height; i++)
        g_string_append_unichar(text, canvas->glyphs[i].character);
    return g_string_free(text, false);
}

static void await_drawn(App *app)
{
    for (;;) {
        engine_acknowledge(app->engine);
        app_update(app);
        g_autofree char *text = screen_text(app, 80, 24, (Display){.is_ascii = true, .colours = 0});
        if (!strstr(text, "Computing") && !strstr(text, "running"))
            return;
        check_that(poll(&(struct pollfd){engine_descriptor(app->engine), POLLIN, 0}, 1,
                        patience_ms()) == 1);
    }
}

static void draw_at_many_sizes(App *app, int *size)
{
    await_drawn(app);
    for (int i = 0; i < 12; i++, ++*size)
        g_free(screen_text(app, 1 + *size * 7 % 300, 1 + *size * 13 % 100,
                           (Display){.is_ascii = *size % 3 == 0, .colours = *size % 2 * 256}));
    /* A question mark stands for a character that has no stand-in. */
    g_autofree char *plain = screen_text(app, 80, 24, (Display){.is_ascii = true, .colours = 0});
    check(g_str_is_ascii(plain) &&
              !g_regex_match_simple("(?<!Press |to it)\\?(?! help)", plain, 0, 0),
          "%s", plain);
}

/* Between them the pages meet every width and every height. */
TEST(every_page_of_every_view_draws_at_any_size_and_in_ascii)
{
    Settings settings = {0};
    settings = settings_with(settings, &SETTING_FOLDS, "2");
    settings = settings_with(settings, setting_named(STUDY_ANTHROPOMETRIC.settings, "hidden"), "2");
    settings =
        settings_with(settings, setting_named(STUDY_ANTHROPOMETRIC.settings, "landmarks"), "16");
    settings = settings_with(settings, &SETTING_METHODS, "mean");
    g_autoptr(App) app =
        app_new(simulated_open(4), &(ExplorerOptions){.settings = settings, .threads = 2}, NULL);
    int size = 0;
    for (size_t view = 0; view_at(view); view++) {
        app_press(app, '1' + (int)view);
        for (size_t page = 0; page < MAX(app_page_count(app), 1); page++) {
            app_press(app, ']');
            draw_at_many_sizes(app, &size);
        }
    }
    for (const char *key = "1\t\n\n\n"; *key; key++) {
        app_press(app, *key);
        draw_at_many_sizes(app, &size);
    }
    app_press(app, '?');
    for (int i = 0; i < 24; i++, size++)
        g_free(screen_text(app, 1 + size * 7 % 300, 1 + size * 13 % 100,
                           (Display){.is_ascii = true, .colours = 0}));
}

RUN_TESTS(CASE(panes_stay_inside_and_apart_from_1x1_to_300x100),
          CASE(every_page_of_every_view_draws_at_any_size_and_in_ascii))
