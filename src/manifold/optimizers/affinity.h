/* How strongly each point is tied to its neighbours, by t-SNE's rule or by UMAP's. */
#pragma once

#include "manifold/embedder.h"

/* A symmetric sparse matrix. Each row is padded to whole vectors with ties of no weight. */
typedef struct Affinities {
    size_t count;
    size_t *starts; /* row i is from starts[i] up to starts[i + 1] */
    uint32_t *others;
    float *weights;
} Affinities;

void affinities_clear(Affinities *affinities);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Affinities, affinities_clear)

/* Makes point rows[i] the point i. */
void affinities_renumber(Affinities *affinities, const uint32_t *rows);

/* The sum of a row's weights. */
float affinities_degree(const Affinities *affinities, size_t row);

/* The most that making and renumbering them takes. */
size_t affinities_bytes(size_t count, size_t used);

/* One point's Gaussian probabilities of picking each neighbour, with that perplexity or the nearest
 * that ties allow. Here and below, the arcs rise in length, and `weights` has room for `used`
 * rounded up to whole vectors. */
void affinity_gaussian_row(const Arc *list, size_t used, double perplexity, float *weights);

/* One point's memberships: 1 for the nearest at a distance, and log2(used + 1) in all. */
void affinity_fuzzy_row(const Arc *list, size_t used, float *weights);

/* The mean of the probabilities either way, summing to 1 over all. Fails only if cancelled. */
bool affinities_gaussian(const EmbeddingInput *input, double perplexity, const Work *work,
                         Affinities *affinities, GError **error);

/* The fuzzy union of the memberships either way. Fails only if cancelled. */
bool affinities_fuzzy(const EmbeddingInput *input, const Work *work, Affinities *affinities,
                      GError **error);
