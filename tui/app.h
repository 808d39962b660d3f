/* The explorer's state. It takes keys and draws on a canvas, and knows nothing of the terminal. */
#pragma once

#include "tui/explorer.h"
#include "tui/live_study.h"
#include "tui/widgets/export_prompt.h"
#include "tui/widgets/prompt.h"
#include "tui/widgets/settings_pane.h"
#include "tui/widgets/table_widget.h"

enum { FOCUS_SETTINGS = 0 };

typedef struct ViewSlot {
    void *state;
    size_t focus; /* the settings, or the view's own panes from 1 */
    SettingsPane settings_pane;
} ViewSlot;

/* What Esc or r asks of all background work, for one update. */
typedef enum { ORDER_NONE, ORDER_CANCEL, ORDER_RESUME } Order;

struct App {
    const Dataset *dataset;
    Engine *engine;
    Settings settings;
    LiveStudy study;
    GError *refusal; /* why study 1 cannot run on this data; it then has no session */
    Order order;
    size_t saves; /* runs that have been stored */
    bool has_told_remarks;

    size_t view;
    ViewSlot *slots; /* for each view */
    Prompt *prompt;
    FileWriter *writer; /* of the prompt that asks for a file */
    char *path_to_replace;
    bool shows_help;
    Scroll help_scroll;
    char *message; /* until the next key */
    Tone message_tone;
    bool wants_to_quit;
};

/* Starts computing at once. It takes the dataset. */
App *app_new(Dataset *dataset, const ExplorerOptions *options, GError **error);
void app_free(App *app);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(App, app_free)

void app_press(App *app, int key);

/* Takes in the workers' progress, and starts what the views now need. */
void app_update(App *app);

/* Updates a session, and reports on its saving when it ends. */
void app_follow(App *app, Session *session);

/* The figures of study 1 so far. */
const Result *app_study(const App *app);
const Experiment *app_experiment(const App *app);

/* False if the current view needs study 1, and the data does not allow that. */
bool app_view_can_work(const App *app);

const View *app_view(const App *app);
ViewSlot *app_slot(App *app);

/* Those that the current view's pane shows. */
Settings *app_settings(App *app);

/* Changes nothing if they are refused. */
bool app_change_settings(App *app, Settings settings, GError **error);

void app_tell(App *app, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);

enum { APP_ACTION_TABLES = 3 };

/* The tables that a key is looked up in now, in order. Returns how many. */
size_t app_actions(App *app, const Action **tables);

extern const Action GLOBAL_ACTIONS[];
