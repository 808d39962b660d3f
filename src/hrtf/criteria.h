/* The graph that joins HRTFs by what is known of them (Grijalva et al. 2016, section IV-B).
 *
 * Criteria 1 and 2 join only within a site: the left ears at one direction with the right ears at
 * its mirror image. */
#pragma once

#include "hrtf/grid.h"
#include "manifold/graph/graph.h"
#include "manifold/graph/neighbours.h"

enum {
    CRITERION_SUBJECTS = 1 << 0, /* same direction and ear, other subjects */
    CRITERION_MIRROR = 1 << 1,   /* mirrored direction and other ear, every subject */
    CRITERION_SPATIAL = 1 << 2,  /* surrounding directions, same subject and ear */
    CRITERIA_COUNT = 3,
    CRITERIA_ALL = 7,
};

/* The length of every edge that a criterion can make. An edge's length depends on its two ends
 * alone, so all folds share these. */
typedef struct EdgeLengths {
    Grid grid;
    size_t subject_count;
    float *within_sites; /* squared: [site][pair of its ears]; NULL if there are too many */
    float *spatial;      /* squared: [row][later surrounding direction] */
} EdgeLengths;

enum { EDGE_LENGTHS_MOST_PAIRS = 1 << 25 };

/* `spectra_db` is [subject, ear and direction][bin]. */
EdgeLengths *edge_lengths_measure(const Grid *grid, Matrix spectra_db, const Work *work,
                                  GError **error);
void edge_lengths_free(EdgeLengths *lengths);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EdgeLengths, edge_lengths_free)

size_t edge_lengths_bytes(const Grid *grid, size_t subject_count);

/* 2P + 7: the edges that all three criteria give a point inside the grid. */
size_t criteria_full_degree(size_t subject_count);

/* F: the edges that `criteria` give a point inside the grid, and 0 with none. */
size_t criteria_degree(unsigned criteria, size_t subject_count);

/* Whether their edges alone connect all points. */
bool criteria_connect(unsigned criteria);

/* Which criterion joins two different rows of the spectra, or 0. */
unsigned criterion_between(const Grid *grid, size_t row, size_t other_row);

/* The functions below number nodes as `points`, which are whole subjects in rising order. */

/* Every edge that the criteria give. */
Graph *criteria_graph(const EdgeLengths *lengths, unsigned criteria, const Points *points);

/* The same for all three criteria, with each site as a clique whose edges are not listed. The
 * `lengths` and the points' rows must outlive it. */
Graph *criteria_graph_of_cliques(const EdgeLengths *lengths, const Points *points);

/* Each point keeps its `count` shortest edges. Only if `count` exceeds F does it add its nearest
 * `count` - F points among those that it has no edge to, so a point at the grid's border is never
 * topped up, and F gives the graph above. `count` is less than the number of points. `lengths` is
 * read only if there are criteria, and `neighbours` only if `count` exceeds F. */
Graph *criteria_graph_of_nearest(const EdgeLengths *lengths, unsigned criteria,
                                 const Neighbours *neighbours, const Points *points, size_t count,
                                 const Work *work, GError **error);
