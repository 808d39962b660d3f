/* The explorer's state. It takes keys and draws on a canvas, and knows nothing of the terminal. */
#pragma once

#include "datasets/audio/clip.h"
#include "tui/app_tasks.h"
#include "tui/explorer.h"
#include "tui/help.h"
#include "tui/history.h"
#include "tui/live_study.h"
#include "tui/prediction_writer.h"
#include "tui/score_key.h"
#include "tui/widgets/export_prompt.h"
#include "tui/widgets/prompt.h"
#include "tui/widgets/settings_pane.h"
#include "tui/widgets/table_widget.h"

enum { FOCUS_SETTINGS = 0 };

typedef struct ViewSlot {
    void *state;  /* NULL until the view has started */
    size_t focus; /* the settings, or the view's own panes from 1 */
    SettingsPane settings_pane;
    const Quantity *quantity; /* the score that was last chosen in it */
} ViewSlot;

/* What Esc, r or R asks of all background work, for one update. */
typedef enum { ORDER_NONE, ORDER_CANCEL, ORDER_RESUME, ORDER_RERUN } Order;

struct App {
    const Dataset *dataset; /* the home database, or NULL; it may change between updates */
    Engine *engine;
    GList *tasks;
    ExplorerOptions options;
    bool has_asked_for_data;
    GPtrArray *downloads;          /* the const Download that were whole when it last looked */
    Settings given;                /* on the command line */
    Settings settings;             /* of study 1. Their databases are those of every view. */
    const char *wanted_conditions; /* that the data does not allow, or NULL */
    LiveStudy study;
    Order order;
    size_t saves; /* runs that have been stored */
    bool has_told_remarks;

    size_t view;
    ViewSlot *slots;         /* for each view */
    ViewSlot welcome, drill; /* these stand in front of it: without data, and on a figure */
    History history;
    Prompt *prompt;
    const TaskKind *awaited; /* the kind of task that a prompt waited for last */
    GArray *held_keys;       /* of int: pressed meanwhile */
    Clip *unplayed;          /* the last sound that found no sound server, or NULL */
    Help help;
    char *message; /* until the next key */
    Tone message_tone;
    bool wants_to_quit;
};

/* Starts computing at once. It takes the dataset, which may be NULL. */
App *app_new(Dataset *dataset, const ExplorerOptions *options, GError **error);

/* Frees all but the engine, which may still be at work, and returns that. */
Engine *app_close(App *app);
void app_free(App *app);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(App, app_free)

void app_press(App *app, int key);

/* Takes in the workers' progress, and starts what the views now need. */
void app_update(App *app);

/* Updates a session, and reports on its saving when it ends. */
void app_follow(App *app, Session *session);

/* To finish a task that has changed the store. */
void app_note_save(App *app, void *data);

/* The figures of study 1 so far. */
const Result *app_study(const App *app);
const Experiment *app_experiment(const App *app);

/* False if the current view needs study 1, and the data does not allow that. */
bool app_view_can_work(const App *app);

/* Whether it has a settings pane now. */
bool app_has_settings(const App *app);

/* The view in front, which is not always a numbered one. */
const View *app_view(const App *app);
ViewSlot *app_slot(App *app);

/* Those that Tab visits in it now, besides the settings. */
size_t app_pane_count(App *app);

/* Gives a view its state. */
void slot_start(App *app, ViewSlot *slot, const View *view);

/* Brings a numbered view to the front, and closes any figure that was opened. */
void app_show_view(App *app, size_t index);

/* Those that the current numbered view's pane shows, or another's. */
Settings *app_settings(App *app);
Settings *app_view_settings(App *app, size_t index);

/* Those of a study, wherever they are kept, and the view that shows it first. */
Settings app_study_settings(App *app, const Study *study);
size_t view_of_study(const Study *study);

/* For a view that needs no data, when it does after all: starts to open the database that the
 * command line leads to. False if there is none to wait for. */
bool app_want_data(App *app);

/* Starts study 1 and the views that were waiting for data. `given` names registered databases. */
bool app_begin_with_data(App *app, Settings given, GError **error);

/* Moves study 1, and with it every view, to settings whose databases the engine has. They are bent
 * to suit the data. If that is not enough, the app has a refusal, or for wrong usage this fails. */
bool app_move_to_data(App *app, Settings settings, GError **error);

/* Changes nothing if they are refused. */
bool app_change_settings(App *app, Settings settings, GError **error);

/* The same, but the user is told why they are refused. Returns whether they now hold. */
bool app_try_settings(App *app, Settings settings);

void app_tell(App *app, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);

extern const Action GLOBAL_ACTIONS[];
