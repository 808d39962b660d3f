#include "tui/history.h"

#include "report/change_table.h"
#include "tui/app.h"
#include "tui/databases.h"

/* Settings that a view can go back or on to. */
typedef struct Stop {
    size_t view;
    Settings settings;
} Stop;

void history_note(History *history, size_t view, Settings before, Settings after)
{
    if (history->is_travelling || settings_equal(before, after))
        return;
    history->undoable =
        g_slist_prepend(history->undoable, g_memdup2(&(Stop){view, before}, sizeof(Stop)));
    g_clear_slist(&history->redoable, g_free);
}

void history_clear(History *history)
{
    g_clear_slist(&history->undoable, g_free);
    g_clear_slist(&history->redoable, g_free);
}

/* The databases are those of study 1, and a change of them concerns every view. */
static bool go_to(App *app, Stop stop, GError **error)
{
    const Settings *place = app_view_settings(app, stop.view);
    const Settings on_same_data = with_databases_of(stop.settings, app->settings);
    if (place == &app->settings && !settings_equal(stop.settings, on_same_data))
        return app_move_to_data(app, stop.settings, error);
    if (place != app_settings(app))
        app_show_view(app, stop.view);
    return app_change_settings(app, view_at(stop.view)->study ? on_same_data : stop.settings,
                               error);
}

static void travel(App *app, GSList **from, GSList **to, const char *verb, const char *done)
{
    if (!*from) {
        app_tell(app, TONE_PLAIN, "There is nothing to %s.", verb);
        return;
    }
    g_autofree Stop *stop = (*from)->data;
    *from = g_slist_delete_link(*from, *from);
    const Stop left = {stop->view, *app_view_settings(app, stop->view)};
    g_autoptr(GError) error = NULL;
    app->history.is_travelling = true;
    const bool has_gone = go_to(app, *stop, &error);
    app->history.is_travelling = false;
    if (!has_gone) {
        app_tell(app, TONE_BAD, "Cannot %s that: %s", verb, error->message);
        return;
    }
    *to = g_slist_prepend(*to, g_memdup2(&left, sizeof left));
    g_autofree char *change = settings_change_text(view_settings(view_at(left.view)), left.settings,
                                                   *app_view_settings(app, left.view));
    app_tell(app, TONE_PLAIN, "%s%s%s", done, *change ? ": " : ".", change);
}

void history_undo(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    travel(app, &app->history.undoable, &app->history.redoable, "undo", "Undone");
}

void history_redo(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    travel(app, &app->history.redoable, &app->history.undoable, "redo", "Redone");
}
