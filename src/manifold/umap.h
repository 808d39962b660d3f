/* Uniform manifold approximation and projection. */
#pragma once

#include "manifold/embedder.h"
#include "manifold/layout/layout.h"

/* What EmbeddingOptions.own points to. As in umap-learn, K counts the point itself. */
typedef struct UmapOptions {
    double min_dist; /* from 0 to 1: how tightly points may pack */
    size_t epochs;   /* 0 for 500 up to 10,000 points, and 200 for more */

    /* Optional: `embed` then gives only the start, and here a layout to advance and to free. */
    Layout **paused;
} UmapOptions;

enum { UMAP_DEFAULT_NEIGHBOURS = 15 };

extern const UmapOptions UMAP_DEFAULTS;
extern const Embedder EMBEDDER_UMAP;
