/* The kernel of forward selection. Each step adds a row to a Cholesky factor of the candidates'
 * covariance, pivoting on the one that explains most of the target (Chen, Billings and
 * Luo 1989). */
#pragma once

#include "base/kernels/wide.h"
#include "methods/sparse/kernels/kernels.h"

#include <math.h>

/* The widest strip of candidates whose sums stay in registers. */
#define SELECTION_VECTORS ((size_t)13)

/* A candidate or target that the chosen ones explain this well is done: the rest is rounding. */
#define LEAST_FRESH_SHARE 1e-4F

#define PLACE_BITS ((int32_t)SELECTION_MOST_CANDIDATES - 1)

/* A vector of candidates: what the chosen ones leave of their covariance with the target, of their
 * own variances and of their observed values. */
typedef struct Candidates {
    Wide shared, fresh, observed;
} Candidates;

G_STATIC_ASSERT(sizeof(Candidates) == SELECTION_ROWS * sizeof(Wide));

/* What all targets have in common. */
typedef struct Offer {
    size_t vectors, strips, strip_vectors;
    Wide *fresh, *least_fresh;
} Offer;

/* One target's regression so far. */
typedef struct Selector {
    Wide best_gains;
    size_t pick;
    float error, least_error, estimate;
    Candidates *candidates;
    Wide *factor; /* [step][vector] */
} Selector;

WIDE_INLINE WideInts places_in(size_t vector)
{
    WideInts places = {0};
    EACH (lane, WIDE_LANES)
        places[lane] = (int32_t)lane;
    return places + (int32_t)(vector * WIDE_LANES);
}

/* Sets a vector of candidates, and returns the error that each would remove. Its last bits give way
 * to the candidate's place, so that the greatest says whose it is. */
WIDE_INLINE Wide weigh_candidates(const Offer *offer, size_t vector, Candidates left,
                                  Candidates *out)
{
    *out = left;
    const WideInts gains = (WideInts)(left.shared * left.shared / left.fresh) & ~PLACE_BITS;
    return (Wide)((gains | places_in(vector)) & (left.fresh > offer->least_fresh[vector]));
}

WIDE_INLINE void start_selector(const Selection *job, const Offer *offer, size_t target, Wide *room,
                                Selector *selector)
{
    Candidates *candidates = (Candidates *)room;
    const Wide *shared = (const Wide *)matrix_row(job->covariance, target),
               *observed = (const Wide *)job->observed;
    Wide best = {0};
    for (size_t v = 0; v < offer->vectors; v++)
        best = wide_max(
            best, weigh_candidates(offer, v, (Candidates){shared[v], offer->fresh[v], observed[v]},
                                   &candidates[v]));
    *selector = (Selector){.best_gains = best,
                           .error = job->variances[target],
                           .least_error = LEAST_FRESH_SHARE * job->variances[target],
                           .candidates = candidates,
                           .factor = room + SELECTION_ROWS * offer->vectors};
}

/* In every lane. Each exchange of lanes becomes one instruction. */
WIDE_INLINE Wide greatest_lane(Wide vector)
{
    EACH (bit, (size_t)__builtin_ctz(WIDE_LANES)) {
        float other[WIDE_LANES];
        EACH (lane, WIDE_LANES)
            other[lane] = vector[lane ^ (size_t)1 << bit];
        vector = wide_max(vector, wide_load(other));
    }
    return vector;
}

/* False if no candidate removes the share `threshold` of the error. */
WIDE_INLINE bool pick_candidate(float threshold, Selector *selector)
{
    const Wide best = greatest_lane(selector->best_gains);
    selector->pick = (size_t)(((WideInts)best)[0] & PLACE_BITS);
    return (best[0] > threshold * selector->error) & (selector->error > selector->least_error);
}

/* The picked candidate's covariances, and its own entries over the root of its fresh variance. */
typedef struct Pivot {
    const Wide *covariance;
    size_t step;
    float scale, explained, surprise;
} Pivot;

WIDE_INLINE Wide extend_strip(const Offer *offer, const Selector *selector, const Pivot *pivot,
                              size_t first, size_t width)
{
    Wide sums[SELECTION_VECTORS], best = {0}, *row = selector->factor + first;
    Candidates *candidates = selector->candidates + first;
    EACH (v, width)
        sums[v] = (pivot->covariance + first)[v];
    const float *entry = (const float *)selector->factor + selector->pick;
    for (size_t step = 0; step < pivot->step; step++) {
        EACH (v, width)
            sums[v] -= *entry * row[v];
        row += offer->vectors;
        entry += offer->vectors * WIDE_LANES;
    }
    EACH (v, width) {
        const Wide entries = pivot->scale * sums[v];
        row[v] = entries;
        const Candidates left = {.shared = candidates[v].shared - pivot->explained * entries,
                                 .fresh = candidates[v].fresh - entries * entries,
                                 .observed = candidates[v].observed - pivot->surprise * entries};
        best = wide_max(best, weigh_candidates(offer, first + v, left, &candidates[v]));
    }
    return best;
}

WIDE_INLINE void take_pick(Matrix covariance, const Offer *offer, size_t step, Selector *selector)
{
    const Candidates *picked = &selector->candidates[selector->pick / WIDE_LANES];
    const size_t lane = selector->pick % WIDE_LANES;
    const float scale = 1 / sqrtf(picked->fresh[lane]);
    const Pivot pivot = {.covariance = (const Wide *)matrix_row(covariance, selector->pick),
                         .step = step,
                         .scale = scale,
                         .explained = scale * picked->shared[lane],
                         .surprise = scale * picked->observed[lane]};
    selector->estimate += pivot.explained * pivot.surprise;
    selector->error -= pivot.explained * pivot.explained;

    /* Strips are taken forth and back, so that a step starts on those still in the first cache. */
    Wide best = {0};
    for (size_t i = 0; i < offer->strips; i++) {
        const size_t first = offer->strip_vectors * (step % 2 ? offer->strips - 1 - i : i);
        const size_t width = MIN(offer->strip_vectors, offer->vectors - first);
        EACH (v, SELECTION_VECTORS) {
            if (width == v + 1)
                best = wide_max(best, extend_strip(offer, selector, &pivot, first, v + 1));
        }
    }
    selector->best_gains = best;
}

WIDE_KERNEL void select_forward(const Selection *job, size_t count, float *estimates)
{
    const size_t vectors = (count + WIDE_LANES - 1) / WIDE_LANES,
                 strips = (vectors + SELECTION_VECTORS - 1) / SELECTION_VECTORS;
    const Matrix covariance = job->covariance;
    Wide fresh[SELECTION_MOST_CANDIDATES / WIDE_LANES], least_fresh[G_N_ELEMENTS(fresh)];
    for (size_t v = 0; v < vectors; v++) {
        fresh[v] = (Wide)(((const WideInts *)job->variances)[v] & (places_in(v) < (int32_t)count));
        least_fresh[v] = LEAST_FRESH_SHARE * fresh[v] + 1e-6F;
    }
    const Offer offer = {.vectors = vectors,
                         .strips = strips,
                         .strip_vectors = (vectors + strips - 1) / strips,
                         .fresh = fresh,
                         .least_fresh = least_fresh};
    const size_t batch = MAX(SELECTION_BATCH / vectors, 1),
                 room_each = (SELECTION_ROWS + job->step_limit) * vectors;
    for (size_t first = 0; first < covariance.rows; first += batch) {
        Selector selectors[SELECTION_BATCH], *going[SELECTION_BATCH];
        const size_t size = MIN(batch, covariance.rows - first);
        for (size_t i = 0; i < size; i++) {
            start_selector(job, &offer, first + i, (Wide *)job->room.data + i * room_each,
                           &selectors[i]);
            going[i] = &selectors[i];
        }
        for (size_t step = 0, left = size; step < job->step_limit && left > 0; step++) {
            size_t kept = 0;
            for (size_t i = 0; i < left; i++) {
                going[kept] = going[i];
                kept += pick_candidate(job->thresholds[step], going[i]);
            }
            left = kept;
            for (size_t i = 0; i < left; i++)
                take_pick(covariance, &offer, step, going[i]);
        }
        for (size_t i = 0; i < size; i++)
            estimates[first + i] = selectors[i].estimate;
    }
}
