/* The graph over a fold's training points (Grijalva et al. 2016, section IV-B). */
#pragma once

#include "hrtf/criteria.h"
#include "manifold/distance.h"
#include "manifold/embedding_settings.h"
#include "manifold/graph/adjacency.h"
#include "methods/anthropometric/fold_points.h"

extern const Setting SETTING_CRITERIA, SETTING_LENGTHS;

#define GRAPH_SETTINGS &SETTING_CRITERIA, &SETTING_K, &SETTING_LENGTHS, &SETTING_DISTANCE_METRIC

/* Before joining. */
typedef struct GraphSize {
    size_t edges, components;
    size_t near_edges; /* that come from nearness, and from no criterion */
} GraphSize;

/* The CRITERION_ flags that are chosen. */
unsigned criteria_of(Settings settings);

/* K, with auto worked out. */
size_t neighbour_count(Settings settings, size_t training_subjects);

/* The fold's points as the metric needs them. There are none if this fails. */
Points metric_points(const Call *call, const FoldPoints *fold, GError **error);

/* Whether the graph can be had with its sites as cliques, which saves most of its memory. */
bool fold_graph_has_cliques(Settings settings, size_t training_subjects);
Graph *fold_graph_of_cliques(const Call *call, const FoldPoints *fold, GraphSize *size,
                             GError **error);

/* Builds it and joins its components. */
Graph *fold_graph(const Call *call, const FoldPoints *fold, GraphSize *size, GError **error);

/* At most: the edges of one fold's graph, and the bytes that the graphs of one kind of spectra
 * share. */
size_t fold_graph_edges(Settings settings, const Grid *grid, size_t training_subjects);
size_t fold_graph_shared_bytes(Settings settings, const Grid *grid, size_t subjects);

/* The joined graph as an Adjacency, to look at. */
extern const Stage STAGE_ADJACENCY;
