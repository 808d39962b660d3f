/* The Learn view's workbench: what is chosen, and the runs that follow from it. */
#pragma once

#include "engine/run.h"
#include "points/embedding_stages.h"
#include "points/shading.h"
#include "report/cloud.h"
#include "tui/learn/file_reading.h"
#include "tui/view.h"

/* A run that follows its requests. While only a detail of them changes, such as the iteration, the
 * last one that finished stays on show. */
typedef struct Feed {
    Run *run, *before;
    Settings basis; /* all but that detail */
} Feed;

/* The one to draw from, which may have only some of its values; NULL if nothing is asked for. */
const Run *feed_shown(const Feed *feed);

/* NULL until it is ready. */
const void *feed_value(const Feed *feed, size_t index);

typedef struct Workbench Workbench;

typedef enum { PANELS_NONE, PANELS_PAIR, PANELS_ALL } Panels;

enum { PAGE_MOST_STAGES = 2 };

typedef struct Page {
    const char *name;
    const Stage *stages[PAGE_MOST_STAGES]; /* of the points, after the set and its shading */

    /* A panel is a method's EmbeddingResult and then this stage; or this alone, if it has no
     * picture. */
    Panels panels;
    const Stage *panel_stage;
    bool has_no_result;

    /* They are called once the points' run has finished. A page without plots shows its table. */
    GPtrArray *(*plots)(const Workbench *bench);
    Table *(*table)(const Workbench *bench);
    char *(*finding)(const Workbench *bench); /* NULL until there is one */
    const char *guide;                        /* how to read it, outside a lesson */
    const char *keys;                         /* for the hint; NULL for those of the points */
} Page;

/* The requests for the points, and for a panel. */
enum { POINTS_SET, POINTS_SHADING, POINTS_FIRST_OWN };
enum { PANEL_RESULT, PANEL_OWN };

struct Workbench {
    Settings settings;
    const Page *page;

    /* If the right panel keeps the settings that the left one had. */
    bool has_kept;
    Settings kept;

    size_t iteration; /* of the methods that move, from 1 */
    bool is_paused;
    int64_t moved_at_us;

    bool has_cursor;
    size_t row;
    Camera points_camera, picture_camera;

    FileReading file;
    Feed points, nearest;
    Feed *panels; /* left, right, and then one for each method */
    const Page *fed_page;
};

/* The method of the right panel. */
extern const Setting SETTING_BESIDE;

void workbench_init(Workbench *bench, const Page *page);
void workbench_clear(Workbench *bench);

/* With the values that are ready and no others, for another thread to read. */
Workbench *workbench_copy(const Workbench *bench, Engine *engine);
void workbench_free(Workbench *bench);

/* Starts and stops runs to suit the page, and moves the methods on. */
void workbench_update(Workbench *bench, App *app, bool is_shown);

/* With the name of the file's points, once they are read. */
Settings workbench_settings(const Workbench *bench);

/* NULL until they are ready. */
const PointSet *workbench_set(const Workbench *bench);
const Nearest *workbench_nearest(const Workbench *bench);

/* Those on the page. */
size_t workbench_panel_count(const Workbench *bench);
const Feed *workbench_panel(const Workbench *bench, size_t index);
Settings workbench_panel_settings(const Workbench *bench, size_t index);

/* Whether nothing on the page is still being computed. */
bool workbench_is_settled(const Workbench *bench);

/* Of the moving method on the page that takes longest; NULL if there is none yet. */
const Layout *workbench_layout(const Workbench *bench);

/* They turn where there are three coordinates to show. */
Camera workbench_points_camera(const Workbench *bench);
Camera workbench_picture_camera(const Workbench *bench);
