/* The graph over a fold's training points (Grijalva et al. 2016, section IV-B). */
#pragma once

#include "hrtf/criteria.h"
#include "manifold/embedding_settings.h"
#include "manifold/graph/adjacency.h"
#include "methods/anthropometric/fold_points.h"

extern const Setting SETTING_CRITERIA, SETTING_LENGTHS;

#define GRAPH_SETTINGS &SETTING_CRITERIA, &SETTING_K, &SETTING_LENGTHS

/* Before joining. */
typedef struct GraphSize {
    size_t edges, components;
    size_t near_edges; /* that come from nearness, and from no criterion */
} GraphSize;

/* K, with auto worked out. */
size_t neighbour_count(Settings settings, size_t training_subjects);

/* Builds it and joins its components. */
Graph *fold_graph(const Call *call, const FoldPoints *fold, GraphSize *size, GError **error);

/* At most: the edges of one fold's graph, and the bytes that the graphs of one kind of spectra
 * share. */
size_t fold_graph_edges(Settings settings, const Grid *grid, size_t training_subjects);
size_t fold_graph_shared_bytes(Settings settings, const Grid *grid, size_t subjects);

/* The joined graph as an Adjacency, to look at. */
extern const Stage STAGE_ADJACENCY;
