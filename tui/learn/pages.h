/* The workbench's pages: the steps of Isomap, and then the ways to compare methods. */
#pragma once

#include "tui/learn/workbench.h"

typedef enum {
    PAGE_POINTS,
    PAGE_GRAPH,
    PAGE_GEODESICS,
    PAGE_MDS,
    PAGE_EMBEDDING,
    PAGE_ALL,
    PAGE_SCORES,
    PAGE_SHEPARD,
    PAGE_CURVE,
    PAGE_COUNT
} PageName;

extern const Page PAGES[PAGE_COUNT];

/* Makes the titles of the pictures fit a window. In a cramped one, the grid has only names. */
void pages_shorten_titles(const Workbench *bench, GPtrArray *plots, bool is_cramped);

/* The points that the arrows move the cursor among, and the camera that shows them. False if the
 * page has none now. */
bool pages_cursor_view(const Workbench *bench, Projection *projection, Camera *camera);
