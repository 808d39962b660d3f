/* The explorer's state. It takes keys and draws on a canvas, and knows nothing of the terminal. */
#pragma once

#include "tui/prompt.h"
#include "tui/settings_pane.h"
#include "tui/study_session.h"
#include "tui/table_widget.h"

enum { FOCUS_SETTINGS = 0, APP_MAX_VIEWS = 9 };

typedef struct ViewSlot {
    void *state;
    size_t focus; /* the settings, or the view's own panes from 1 */
    SettingsPane settings_pane;
} ViewSlot;

struct App {
    const Dataset *dataset;
    Engine *engine;
    Settings settings;
    StudySession study;
    bool is_paused; /* by Esc, until a setting changes or r resumes */

    size_t view;
    ViewSlot slots[APP_MAX_VIEWS];
    Prompt *prompt;
    bool shows_help;
    Scroll help_scroll;
    char *message; /* until the next key */
    Tone message_tone;
    bool wants_to_quit;
};

/* Starts computing at once. The dataset must outlive it. */
App *app_new(const Dataset *dataset, const Settings *settings, size_t threads, GError **error);
void app_free(App *app);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(App, app_free)

void app_press(App *app, int key);

/* Takes in the workers' progress, and starts what the views now need. */
void app_update(App *app);

const View *app_view(const App *app);
ViewSlot *app_slot(App *app);

/* Those that the current view's pane shows. */
Settings *app_settings(App *app);

/* Changes nothing if they are refused. */
bool app_change_settings(App *app, const Settings *settings, GError **error);

void app_tell(App *app, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);

enum { APP_ACTION_TABLES = 3 };

/* The tables that a key is looked up in now, in order. Returns how many. */
size_t app_actions(App *app, const Action **tables);

extern const Action GLOBAL_ACTIONS[];
