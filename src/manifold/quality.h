/* How faithful any embedding is to the points that it stands for. */
#pragma once

#include "base/work.h"
#include "manifold/embedding.h"

/* The first is scikit-learn's default. */
enum { QUALITY_NEIGHBOURS = 5, QUALITY_EXACT_UP_TO = 2000, QUALITY_SAMPLES = 1000 };

/* The neighbours by which a point's own placing and its class are judged. */
enum { QUALITY_LOCAL_NEIGHBOURS = 10 };

/* Some points as distance_prepare gives them, and their embedding. */
typedef struct Compared {
    Points points;
    DistanceKind metric;
    Matrix coordinates; /* a row for each point; it may be a view of the first few columns */
} Compared;

typedef struct Quality {
    /* From 0 to 1: whether neighbours in the embedding are neighbours among the points, and the
     * other way round. */
    double trustworthiness, continuity;

    size_t neighbours; /* as asked, but fewer than half of the points; if 0, both figures are 1 */
    size_t sampled;    /* points whose neighbours were ranked, among all the others */

    /* With the first 1, 2, ... columns. For every method it is against the metric's distances
     * between the same pairs, so it can be compared, where an Embedding's own is against the
     * distances that its method aims at. */
    double residual_variance[EMBEDDING_DIMS];
} Quality;

/* Of every point up to QUALITY_EXACT_UP_TO, and of a seeded sample of more. Ties go to the lower
 * row. Fails only if cancelled, here and below. */
bool quality_measure(const Compared *compared, size_t neighbours, uint64_t seed, const Work *work,
                     Quality *quality, GError **error);

/* Sets, for each point, the share of its nearest that are not among its nearest in the
 * embedding. */
bool quality_misplacement(const Compared *compared, const Work *work, float *shares,
                          GError **error);

/* How many points are in both of two lists. */
size_t quality_shared(const Ranked *some, const Ranked *others, size_t count);

#define QUALITY_NO_CLASS UINT32_MAX

/* The commonest class of the listed points. A tie goes to the lowest, as in scikit-learn. */
uint32_t quality_vote(const uint32_t *classes, const Ranked *near, size_t count);

/* The share of the rows with a class whose nearest others with a class vote for the same. It is
 * NAN if there are not two such rows. */
bool quality_accuracy(Matrix points, DistanceKind metric, const uint32_t *classes, const Work *work,
                      double *accuracy, GError **error);

/* Pairs of points with their distances before and after: a Shepard diagram. */
typedef struct Shepard {
    size_t count;
    PairDistance *pairs; /* with the distance between the points */
    float *placed;       /* the distance in the embedding */
} Shepard;

/* Every pair if there are at most `most`, and otherwise a seeded sample of that many. The
 * coordinates are no view, here and below. */
Shepard shepard_of(const Compared *compared, size_t most, uint64_t seed);

/* The same for pairs that have their distances already, of any kind. */
Shepard shepard_of_pairs(const PairDistance *pairs, size_t count, Matrix coordinates);

void shepard_clear(Shepard *shepard);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shepard, shepard_clear)
