/* A view is one of the explorer's numbered screens. */
#pragma once

#include "experiment/study.h"
#include "report/plot.h"
#include "tui/canvas.h"
#include "tui/keys.h"

typedef struct App App;

enum { ACTION_MAX_KEYS = MEANING_MAX_KEYS };

/* Tables of these drive the keys, the key bar, the commands, the help and the manual's check. They
 * end with zeros. */
typedef struct Action {
    int keys[ACTION_MAX_KEYS]; /* of one KeyMeaning; or none, if it is only a command */
    const char *label;         /* its word, or NULL to keep it out of the key bar */
    const char *help;
    void (*run)(App *app, void *state, int key);
} Action;

/* What calls it after a colon; NULL if nothing does. */
const char *action_word(const Action *action);

/* Its keys as the help shows them, or its word after a colon. Free with g_free. */
char *action_key_names(const Action *action);

/* A table that is too long to make on the drawing thread. */
typedef struct LateTable {
    Table *(*make)(const void *data); /* it gives NULL if there is none */
    void *data;
    GDestroyNotify free;
} LateTable;

typedef struct View {
    const char *name;
    const Action *actions;
    size_t pane_count;        /* that Tab visits, besides the settings */
    const Study *study;       /* optional: its pane has this study's settings, */
    SettingList own_settings; /* or these */

    bool needs_study; /* it has nothing to show on data that study 1 cannot use */

    size_t state_size;                    /* its state starts as zeros */
    void (*start)(App *app, void *state); /* optional, like clear, update and settings */
    void (*clear)(void *state);

    /* Starts or stops its background work to suit the settings. Called before each drawing. */
    void (*update)(App *app, void *state, bool is_shown);

    /* If it has settings of its own: where they are, and a say on each change, which it
     * may amend. */
    Settings *(*settings)(void *state);
    bool (*accept)(App *app, void *state, Settings *changed, GError **error);
    char *(*setting_text)(App *app, void *state, const Setting *setting); /* NULL for its value */

    /* Optional: false for a setting that cannot affect what it shows, to dim or hide that. */
    bool (*uses_setting)(App *app, void *state, const Setting *setting);

    /* Optional: false for the first key of an action that its page has no use for, to keep that
     * out of the key bar. */
    bool (*uses_key)(const void *state, int key);

    /* Optional: the page that it shows now may have fewer panes. It may keep the settings open in a
     * narrow window too, where others show them only on Tab. */
    size_t (*panes_now)(const void *state);
    bool (*keeps_settings)(const void *state);

    void (*draw)(App *app, void *state, const Canvas *canvas, Rect body);
    char *(*hint)(App *app, void *state); /* optional: a line for below it, or NULL */

    /* What it shows now, for export. Each may be NULL or give NULL, and without `plots` nothing is
     * exported. Where there is no table, the plots' numbers are exported as one. */
    const char *(*source)(App *app, void *state); /* if that may not be the dataset */
    Table *(*table)(App *app, void *state);
    LateTable (*late_table)(App *app, void *state); /* tried before `table` */
    GPtrArray *(*plots)(App *app, void *state);

    /* For `?`, in plain words: what the view is; and a new text or NULL, on its page and on what is
     * under the cursor. The glossary adds the terms that they use. */
    const char *about;
    char *(*explain)(App *app, void *state);

    /* Optional: its pages, which the frame lists and turns. The name is NULL past the last. */
    const char *(*page_name)(const void *state, size_t index);
    size_t (*page)(const void *state);
    void (*show_page)(App *app, void *state, size_t page);

    /* Optional, for Esc: goes up a level, or returns false to have the work cancelled. */
    bool (*back)(App *app, void *state);

    bool needs_no_data; /* it is started and updated while the app has no dataset */
} View;

/* NULL past the last. */
const View *view_at(size_t index);
size_t view_count(void);

/* Those in its pane; NULL if it has none. */
SettingList view_settings(const View *view);

/* -1 for the keys that go up, left or back, and 1 for any other. */
int key_direction(int key);

/* The next of `count` values in the key's direction, wrapping round. */
size_t cycle(size_t value, size_t count, int key);

/* The same among the items of an array, which is not empty. An unknown one counts as the first. */
void *cycle_among(const GPtrArray *items, const void *item, int key);

/* The direction of the grid next to this one: left and right for azimuth, up and down for
 * elevation. */
size_t direction_by_key(const Grid *grid, size_t direction, int key);
