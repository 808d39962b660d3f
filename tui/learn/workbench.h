/* The Learn view's workbench: what is chosen, and the runs that follow from it. */
#pragma once

#include "points/fidelity.h"
#include "points/isomap_steps.h"
#include "points/shading.h"
#include "tui/learn/feed.h"
#include "tui/learn/file_reading.h"
#include "tui/widgets/cloud_widget.h"

typedef struct Workbench Workbench;

/* A panel is what one method makes of the points. */
typedef enum { PANELS_NONE = 0, PANELS_ONE = 1, PANELS_PAIR = 2, PANELS_ALL } Panels;

/* The points themselves and their embeddings have a camera each. */
typedef enum { SCENE_POINTS, SCENE_EMBEDDING, SCENE_NONE } Scene;

enum { PAGE_MOST_STAGES = 4 };

typedef struct Page {
    const char *name;
    const Stage *stages[PAGE_MOST_STAGES]; /* of the points, after the set and its colours */

    Panels panels;
    const Stage *panel_stages[PAGE_MOST_STAGES];
    bool needs_geodesics; /* whatever SETTING_DISTANCES says */
    bool places_points;   /* new ones from a file, or else some that it holds out */

    /* Where the cursor moves. On a page of embeddings, t-SNE and UMAP are shown on their way. */
    Scene scene;

    /* They are called once the points' run has finished. A page without plots shows its table. */
    GPtrArray *(*plots)(const Workbench *bench);
    Table *(*table)(const Workbench *bench);
    char *(*finding)(const Workbench *bench); /* NULL until there is one */
    const char *about;                        /* how to read it */
} Page;

struct Workbench {
    Settings settings;
    const Page *page;

    /* If the right panel keeps the settings that the left one had. */
    bool has_kept;
    Settings kept;

    size_t iteration; /* of the methods that move, from 1 */
    bool is_paused;
    int64_t moved_at_us;

    CloudWidget cloud; /* its camera is in `cameras` */
    Camera cameras[SCENE_NONE];
    const char *find; /* lives for ever; NULL if nothing is searched for */
    bool seeks_found; /* the cursor is still to go to what that finds */

    FileReading file, new_file;
    GList *tables; /* the names of all that these have registered */
    Feed points, nearest, found;
    Feed *panels; /* left and right, or one for each method */
    const Page *fed_page;
};

/* The method of the right panel. */
extern const Setting SETTING_BESIDE;

void workbench_init(Workbench *bench, const Page *page);
void workbench_clear(Workbench *bench);

/* With no cursor and no search, and the cameras as they were at the start. */
void workbench_reset_view(Workbench *bench);

/* With the values that are ready and no others, for another thread to read. */
Workbench *workbench_copy(const Workbench *bench, Engine *engine);
void workbench_free(Workbench *bench);

/* Starts and stops runs to suit the page, and moves the methods on. */
void workbench_update(Workbench *bench, App *app, bool is_shown);

/* The file that the page is waiting for, or that could not be read; NULL if there is none. */
const FileReading *workbench_awaited_file(const Workbench *bench);

/* NULL until they are ready. */
const PointSet *workbench_set(const Workbench *bench);
const IsomapSteps *workbench_steps(const Workbench *bench);
const Nearest *workbench_nearest(const Workbench *bench);

/* An array of the uint32_t points that the search has found; NULL if there are none. */
const GArray *workbench_found(const Workbench *bench);

/* Those on the page. */
size_t workbench_panel_count(const Workbench *bench);
const Feed *workbench_panel(const Workbench *bench, size_t index);
Settings workbench_panel_settings(const Workbench *bench, size_t index);

/* A stage's value for one of them; NULL until it is ready. */
const void *workbench_value(const Workbench *bench, size_t panel, const Stage *stage);

/* Whether nothing on the page is still being computed. */
bool workbench_is_settled(const Workbench *bench);

/* Of the moving method on the page that takes longest; NULL if there is none yet. */
const Layout *workbench_layout(const Workbench *bench);

/* With that scene's camera, which turns only where there are three coordinates to show. */
CloudWidget workbench_cloud(const Workbench *bench, Scene scene);
