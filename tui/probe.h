/* The Manifold view's cursor: a training point, its neighbours, and the way to a marked point. */
#pragma once

#include "manifold/graph/route.h"
#include "report/manifold_plots.h"

typedef struct Probe {
    bool is_on, shows_direction; /* in the other subjects, in place of its neighbours */
    size_t node;
    Routes *routes; /* from the mark, or NULL */
} Probe;

/* Moves to the nearest point that lies some way off in an arrow key's direction. */
void probe_move(Probe *probe, const FoldEmbedding *embedding, const Camera *camera, int key);

/* `graph` is NULL while it is being built. */
void probe_add_marks(const Probe *probe, const FoldEmbedding *embedding, const Adjacency *graph,
                     const Camera *camera, Plot *plot);
char *probe_describe(const Probe *probe, const FoldEmbedding *embedding, const Adjacency *graph,
                     size_t dims);
