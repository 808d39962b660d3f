/* The embedding methods. Each is one constant in its own file, and one line in the list in
 * embedder.c. embedding_result.h runs any of them on any points. */
#pragma once

#include "manifold/double_points.h"
#include "manifold/embedding_settings.h"
#include "manifold/graph/adjacency.h"
#include "manifold/graph/neighbours.h"
#include "manifold/optimizers/optimizer.h"

typedef struct EmbeddingOptions {
    size_t neighbours; /* K, at least 1 */
    size_t dims;       /* components wanted, from 1 to EMBEDDING_DIMS; a method may give more */
    size_t landmarks;
    size_t ready_made_edges; /* for `bytes`: about how many, if the graph is ready-made */
    uint64_t seed;
    Settings settings; /* for those that only one method has */

    /* For embedding_result.h, which passes the metric on in the input. */
    DistanceKind metric;
    double unit; /* the user's units to one of the points', or 0 for the same */
} EmbeddingOptions;

/* What a method is given. There are at least two points, and no two are equal. */
typedef struct EmbeddingInput {
    /* Near points keep their distances here, but vast gaps have been narrowed, so that single
     * precision will do. */
    Points points;

    /* The same points as they were given. Only methods that keep units read them. */
    DoublePoints given;

    /* The points are as distance_prepare gives them, and all lengths below are the metric's. */
    DistanceKind metric;

    /* Each point's nearest others. NULL with a ready-made graph, whose edges then stand in for
     * them. */
    const Neighbours *neighbours;

    const Graph *graph;  /* connected; its nodes are the points */
    size_t join_count;   /* its last edges, which joined its components */
    bool has_far_points; /* outliers, or gaps that were narrowed */

    /* Optional: a method that moves its points then gives their start, and here its layout. */
    Layout **paused;

    /* Optional: where the graph's owner keeps it. A method may free it there once it is done
     * with it, to spare memory. */
    Graph **owned_graph;

    const Moments *moments; /* optional, and only for speed: those of the points */
} EmbeddingInput;

/* For each point, arcs to its neighbours, the nearest first, and then along the last `join_count`
 * edges of the graph. If the graph is ready-made they are along all its edges, in no order. */
Adjacency neighbourhoods_of(const EmbeddingInput *input, size_t join_count);

/* Points that took no part in the fit, prepared like those that did. */
typedef struct NewPoints {
    DoublePoints given;

    /* Optional: for each, at least one edge to a fitted point. By default, to its nearest. */
    const Adjacency *edges;
} NewPoints;

/* New points and the fit that they go into. Of the input's neighbours and graph, only Isomap needs
 * the graph. */
typedef struct PlacingJob {
    const EmbeddingInput *input;
    const EmbeddingOptions *options;
    const Embedding *fitted;
    NewPoints fresh; /* with edges, if the method has a graph */
} PlacingJob;

typedef struct Embedder {
    Choice choice;

    /* All that it reads but the dimensions, the most telling first. It has SETTING_PAUSE if it
     * moves its points step by step. */
    SettingList settings;

    /* Whether asking for more components leaves the first ones as they were. */
    bool is_nested;

    /* Whether it always gives EMBEDDING_DIMS components, if the points have that many. */
    bool gives_all_dims;

    /* Whether coordinates are in the points' units. Otherwise they have none. */
    bool keeps_units;

    /* Whether a lone outlier is left out, and then drawn outside the picture. Its edges
     * would short-circuit a method that ignores their lengths. */
    bool omits_outliers;

    /* Whether components stay as the method gave them, where others are turned to have their
     * largest value positive. */
    bool keeps_signs;

    bool forgives_missed_neighbours; /* whether neighbours_approximate will do */
    bool takes_moments;              /* whether the input's moments save it work */
    bool takes_cliques;              /* whether a ready-made graph may have clique_lengths */

    size_t default_neighbours; /* the K that its users expect, or 0 for the usual one */
    size_t most_dims;          /* or 0 for EMBEDDING_DIMS */

    /* Optional: fails if the options do not suit that many points and columns. */
    bool (*check)(const EmbeddingOptions *options, size_t count, size_t columns, GError **error);

    /* How many others to list for each point, if there are that many. If this is NULL the method
     * gets every row as it is, repeated or not, and no neighbours or graph. */
    size_t (*neighbour_count)(const EmbeddingOptions *options);

    /* About what `embed` needs at its peak, beside its input. */
    size_t (*bytes)(const EmbeddingOptions *options, size_t count, size_t threads);

    /* Optional: sets the options to the values that `embed` would really use on this input. */
    void (*settle)(const EmbeddingInput *input, EmbeddingOptions *options);

    /* The fit. Sets a row for each point, with at least options->dims columns, and the residual
     * variance. */
    bool (*embed)(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                  Embedding *embedding, GError **error);

    /* Sets a row for each new point, and moves no fitted one. Where a point goes does not depend
     * on the other new points. Call it through embedder_place. */
    bool (*place)(const PlacingJob *job, const Work *work, Embedding *placed, GError **error);

    /* Optional: sets the points at `coordinates`, which may be only the first few components. For
     * the other methods there is reconstruct.h. */
    void (*invert)(const Embedding *fitted, Matrix coordinates, Matrix points);
} Embedder;

/* NULL past the last. */
const Embedder *embedder_at(size_t index);

/* The method in hand. A key that has it has its settings too. */
extern const Setting SETTING_EMBEDDER;

/* For another setting that picks a method. */
const Choice *embedder_choice(size_t index);

const Embedder *embedder_of(Settings settings);

bool embedder_reads(const Embedder *embedder, const Setting *setting);

INLINE bool embedder_needs_graph(const Embedder *embedder)
{
    return embedder->neighbour_count != NULL;
}

/* How many components to ask for, so that one fit serves `dims` and the numbers near it. */
size_t embedder_dims_solved(const Embedder *embedder, size_t dims);

/* About what a fit needs at its peak, with a ready-made graph if there is one. */
size_t embedder_bytes(const Embedder *embedder, const EmbeddingOptions *options, size_t count,
                      size_t threads);

/* Places new points in an embedding that was fitted on this input with these options. */
bool embedder_place(const Embedder *embedder, const EmbeddingInput *input,
                    const EmbeddingOptions *options, const Embedding *fitted,
                    const NewPoints *fresh, const Work *work, Embedding *placed, GError **error);

/* For `settle`: notes the value that a real setting takes, to a few digits. */
void embedding_options_note(EmbeddingOptions *options, const Setting *setting, double value);

/* The iteration after which it stops for now; 0 if it does not. */
size_t embedder_pause(const Embedder *embedder, Settings settings);

/* Of the method in hand, for that many points. K is then a number. */
EmbeddingOptions embedding_options(Settings settings, size_t count);

/* The neighbour_count of a method that takes K as it is. */
size_t embedder_k_neighbours(const EmbeddingOptions *options);

extern const Embedder EMBEDDER_ISOMAP, EMBEDDER_PCA, EMBEDDER_LLE, EMBEDDER_LTSA,
    EMBEDDER_LAPLACIAN, EMBEDDER_TSNE, EMBEDDER_UMAP, EMBEDDER_MDS, EMBEDDER_KERNEL_PCA,
    EMBEDDER_DIFFUSION;
