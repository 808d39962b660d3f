/* The workbench's pages. */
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
    PAGE_PLACING,
    PAGE_COUNT
} PageName;

extern const Page PAGES[PAGE_COUNT];
