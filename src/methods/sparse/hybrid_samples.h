/* What hybrid's regressions are fitted on: every other bin of the measured directions, as
 * differences from the mean, weighted so that each has about the same to tell. */
#pragma once

#include "methods/sparse/hybrid.h"

enum { BAND_SAMPLES = MIX_BAND_BINS / 2 };

typedef struct Sampler {
    const Hybrid *hybrid;
    Matrix scales;               /* [ear and measured direction][bin] */
    float precisions[FULL_BINS]; /* one over the heads' variance, pooled over directions */

    /* Transposed, it takes from each measurement what the earlier ones already said. So a count's
     * samples are the first of a higher count's. */
    Matrix whitening;
} Sampler;

/* Clear it even if this fails. */
bool sampler_init(Sampler *sampler, const Hybrid *hybrid, GError **error);
void sampler_clear(Sampler *sampler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sampler, sampler_clear)

/* One regression's part of the spectra. */
typedef struct Part {
    Ear ear;
    size_t band;
} Part;

/* The listener's overall level, by the first `count` measurements. */
float sampler_level_db(const Sampler *sampler, size_t count);

/* Sets `nearest` to the `kept` heads that are most like the listener, in rising order of index. */
void sampler_choose_heads(const Sampler *sampler, size_t count, size_t kept, uint32_t *nearest);

/* A new matrix, [measurement and sample][stretch and head]. */
Matrix sample_heads(const Sampler *sampler, Part part, size_t count, const uint32_t *heads,
                    size_t head_count);

/* A new matrix, [measurement][sample], without the listener's level. */
Matrix sample_listener(const Sampler *sampler, Part part, size_t count, float level_db);
