#include "tui/explorer.h"

#include "base/draft.h"
#include "tui/frame.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Progress redraws no oftener than this, which spares a slow connection. A key redraws at once,
 * and what it started may follow sooner. */
enum {
    PROGRESS_INTERVAL_MS = 100,
    AFTER_KEY_MS = 30,
    UPDATE_INTERVAL_MS = 10,
    QUIT_PATIENCE_MS = 300
};

static void redraw(App *app, Terminal *terminal)
{
    engine_acknowledge(app->engine);
    app_update(app);
    Canvas *canvas = terminal_canvas(terminal);
    frame_draw(app, canvas);
    terminal_show(terminal, canvas);
}

/* Work goes on between drawings, so that what waits for the screen, such as a sweep's next cell,
 * does not wait long. Returns EVENT_READY at the end if there has been any progress. */
static Event pause_drawing(App *app, Terminal *terminal, int pause_ms)
{
    const int64_t end_us = g_get_monotonic_time() + (int64_t)pause_ms * 1000;
    Event event = terminal_wait(terminal, engine_descriptor(app->engine), pause_ms);
    if (event.kind != EVENT_READY)
        return event;
    do {
        engine_acknowledge(app->engine);
        app_update(app);
        event = terminal_wait(terminal, -1, UPDATE_INTERVAL_MS);
    } while (event.kind == EVENT_TIMEOUT && g_get_monotonic_time() < end_us);
    return event.kind == EVENT_TIMEOUT ? (Event){EVENT_READY, PRESS_NONE} : event;
}

/* Sleeps until there is something new to draw. False if it is time to stop. */
static bool await_change(App *app, Terminal *terminal, int *pause_ms)
{
    Event event = pause_drawing(app, terminal, *pause_ms);
    if (event.kind == EVENT_TIMEOUT)
        event = terminal_wait(terminal, engine_descriptor(app->engine), -1);
    *pause_ms = event.kind == EVENT_KEY ? AFTER_KEY_MS : PROGRESS_INTERVAL_MS;
    /* Keys that have piled up share one drawing. */
    const int64_t end_us = g_get_monotonic_time() + PROGRESS_INTERVAL_MS * G_TIME_SPAN_MILLISECOND;
    while (event.kind == EVENT_KEY) {
        app_press(app, event.key);
        if (app->wants_to_quit || g_get_monotonic_time() > end_us)
            break;
        event = terminal_wait(terminal, -1, 0);
    }
    return event.kind != EVENT_END && !app->wants_to_quit;
}

/* What is being written is finished. Cancelled work that is slow to stop has nothing to lose. */
static void leave(Engine *engine)
{
    if (engine_rests_within(engine, QUIT_PATIENCE_MS)) {
        engine_free(engine);
        return;
    }
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    draft_abandon_all();
    _exit(EXIT_SUCCESS);
}

bool explorer_run(Dataset *dataset, const ExplorerOptions *options, GError **error)
{
    g_autoptr(Dataset) chosen = dataset;
    g_autoptr(App) app = NULL;
    g_autoptr(Terminal) terminal = terminal_open(options->terminal, error);
    if (!terminal)
        return false;
    app = app_new(g_steal_pointer(&chosen), options, error);
    if (!app)
        return false;
    int pause_ms = PROGRESS_INTERVAL_MS;
    do
        redraw(app, terminal);
    while (!app->wants_to_quit && await_change(app, terminal, &pause_ms));
    g_clear_pointer(&terminal, terminal_close);
    app_update(app);
    leave(app_close(g_steal_pointer(&app)));
    return true;
}
