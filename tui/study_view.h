/* What the views of a live study share: the Study, Spectra and Sparse views, and a figure that has
 * been opened. Each is a list of pages. Its state begins with a StudyView, and the functions here
 * serve as its own. */
#pragma once

#include "report/score_tables.h"
#include "tui/audition.h"
#include "tui/live_study.h"
#include "tui/view.h"
#include "tui/widgets/table_widget.h"

typedef struct StudyView StudyView;

/* What a page shows one of at a time. */
enum {
    PICKS_METHOD = 1 << 0,
    PICKS_SUBJECT = 1 << 1,
    PICKS_EAR = 1 << 2,
    PICKS_COUNT = 1 << 3,
    PICKS_SCORE = 1 << 4,
    PICKS_PAPER = 1 << 5, /* with its figures or without */
};

/* All but the name and `about` are optional. A table or plots may be NULL. */
typedef struct StudyPage {
    const char *name, *about;
    unsigned picks;
    size_t variant_count;
    bool is_summary;     /* it ends with the findings */
    bool keeps_settings; /* in a narrow window too */
    bool has_no_change;  /* under its table */
    bool shows_progress; /* its plots do not wait for its requests */
    bool moves_early;    /* nor does `move` */

    Table *(*table)(App *app, const StudyView *view, const Report *report);
    Table *(*second)(App *app, const StudyView *view,
                     const Report *report); /* or else the change */

    /* For the view's subject, whom `fold` tests. The page is drawn once they are ready. */
    void (*add_requests)(const StudyView *view, size_t fold, GArray *requests);
    GPtrArray *(*plots)(App *app, const StudyView *view);

    void (*settle)(StudyView *view);               /* at each update, once the requests are ready */
    void (*move)(StudyView *view, int key);        /* in place of the tables' cursor */
    void (*open)(App *app, StudyView *view);       /* where the cursor is on no figure */
    const char *note;                              /* for the line below it, */
    char *(*hint)(const StudyView *view);          /* or a new text for that */
    Direction (*direction)(const StudyView *view); /* in view, for the sound; or else ahead */
    const char *lack;                              /* why there may be neither table nor plots */
} StudyPage;

enum { STUDY_PANES = 2 };

struct StudyView {
    const StudyPage *const *pages; /* they end with NULL */
    LiveStudy *live;
    const char *introduction; /* optional: above the summary, until a setting changes */
    size_t page, variant;
    bool shows_margins, shows_paper;
    Scroll scrolls[STUDY_PANES];
    bool has_second;   /* table, when it was last drawn */
    bool is_on_figure; /* the cursor, then */

    const Method *method;
    size_t subject, count_index; /* among the result's subjects and counts */
    Ear ear;
    size_t direction, direction_count; /* among so many; 0 until a page has said */
    FigureLink figure;                 /* the one that was opened, if any */

    Run *folds, *run;
    Audition audition;
};

/* Both studies have these. */
extern const StudyPage PAGE_BANDS, PAGE_HEARD;

/* The functions after this one need it to be true. */
bool study_view_has_subjects(const StudyView *view);
const Result *study_view_result(const StudyView *view);
const Experiment *study_view_experiment(const StudyView *view);
const char *study_view_subject_name(const StudyView *view);

/* Its subject's place among those that are tested, of whom the result may lack some. */
size_t study_view_tested(const StudyView *view);

/* Of measured directions; 0 in study 1. */
size_t study_view_count(const StudyView *view);

/* For its View. */
void study_view_clear(void *state);
void study_view_update(App *app, void *state, bool is_shown);
void study_view_draw(App *app, void *state, const Canvas *canvas, Rect body);
char *study_view_hint(App *app, void *state);
char *study_view_explain(App *app, void *state);
Table *study_view_table(App *app, void *state);
GPtrArray *study_view_plots(App *app, void *state);
const char *study_view_page_name(const void *state, size_t index);
size_t study_view_page(const void *state);
void study_view_show_page(App *app, void *state, size_t page);
size_t study_view_panes(const void *state);
bool study_view_keeps_settings(const void *state);
bool study_view_uses_key(const void *state, int key);
bool study_view_uses_setting(App *app, void *state, const Setting *setting);

#define STUDY_VIEW_FUNCTIONS                                                                       \
    .hint = study_view_hint, .explain = study_view_explain, .table = study_view_table,             \
    .plots = study_view_plots, .panes_now = study_view_panes, .uses_key = study_view_uses_key

#define STUDY_VIEW_PAGES                                                                           \
    .page_name = study_view_page_name, .page = study_view_page, .show_page = study_view_show_page, \
    .uses_setting = study_view_uses_setting

/* For its actions. */
void study_view_move(App *app, void *state, int key);
void study_view_open(App *app, void *state, int key);
void study_view_choose(App *app, void *state, int key);
void study_view_play(App *app, void *state, int key);

#define MOVING_KEYS                                                                                \
    {PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT, PRESS_PAGE_UP, PRESS_PAGE_DOWN}, NULL,         \
        "Move the cursor over the figures or the directions", study_view_move
#define OPENING_KEYS {PRESS_ENTER}, "open", "Open the figure by subject", study_view_open
#define METHOD_KEYS                                                                                \
    {'m', 'M'}, "method", "Pick the method, on pages that show one", study_view_choose
#define SUBJECT_KEYS {'<', '>'}, "subject", "Pick the test subject", study_view_choose
#define EAR_KEYS {'o'}, "ear", "Show the other ear", study_view_choose
#define INTERVAL_KEYS {'i'}, NULL, "Show or hide the 95% intervals", study_view_choose
