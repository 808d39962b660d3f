/* What the Manifold view shows of the training point under its cursor: its spectrum, its
 * neighbours, and the way to a marked point. */
#pragma once

#include "manifold/graph/route.h"
#include "report/manifold_plots.h"

typedef struct Probe {
    bool shows_direction; /* in the other subjects, in place of its neighbours */
    Routes *routes;       /* from the mark, or NULL */
} Probe;

/* `graph` is NULL while it is being built. */
void probe_add_marks(const Probe *probe, size_t node, const FoldEmbedding *embedding,
                     const Adjacency *graph, const Camera *camera, Plot *plot);
char *probe_describe(const Probe *probe, size_t node, const FoldEmbedding *embedding,
                     const Adjacency *graph);

/* The spectrum as it was embedded, beside that of the mark. */
Plot *probe_spectrum_plot(const Probe *probe, size_t node, const FoldEmbedding *embedding);
