/* The kernel of forward selection. Each step adds a row to a Cholesky factor of the candidates'
 * covariance, pivoting on the one that explains most of the target (Chen, Billings and Luo 1989).
 */
#pragma once

#include "base/kernels/wide.h"

#include <math.h>

#define SELECTION_VECTORS ((size_t)7)

/* A candidate or target that the chosen ones explain this well is done: the rest is rounding. */
#define LEAST_FRESH_SHARE 1e-4F

/* A vector of candidates: what the chosen ones leave of their covariance with the target, of their
 * own variances and of their observed values; and the error that each would remove. */
typedef struct Candidates {
    Wide shared, fresh, observed, least_fresh, gains;
} Candidates;

G_STATIC_ASSERT(sizeof(Candidates) == SELECTION_ROWS * sizeof(Wide));

/* One target's regression so far. */
typedef struct Selector {
    Wide best_gains;
    size_t pick;
    float error, least_error, estimate;
    Candidates *candidates;
    Wide *factor; /* [step][vector] */
} Selector;

WIDE_INLINE Wide weigh_candidates(Candidates *candidates, Wide shared, Wide fresh)
{
    const Wide gains =
        (Wide)((WideInts)(shared * shared / fresh) & (fresh > candidates->least_fresh));
    candidates->shared = shared;
    candidates->fresh = fresh;
    candidates->gains = gains;
    return gains;
}

WIDE_INLINE void start_selector(const Selection *job, size_t count, size_t vectors, size_t target,
                                Selector *selector)
{
    Wide *room = (Wide *)job->room.data +
                 target % SELECTION_BATCH * (SELECTION_ROWS + job->step_limit) * vectors;
    Candidates *candidates = (Candidates *)room;
    const float *shared = matrix_row(job->covariance, target), *variances = job->variances,
                *observed = job->observed;
    Wide best = {0};
    WideInts places = {0};
    EACH (lane, WIDE_LANES)
        places[lane] = (int32_t)lane;
    for (size_t v = 0; v < vectors; v++) {
        const size_t at = v * WIDE_LANES;
        const Wide fresh =
            (Wide)((WideInts)wide_load(variances + at) & (places + (int32_t)at < (int32_t)count));
        candidates[v].observed = wide_load(observed + at);
        candidates[v].least_fresh = LEAST_FRESH_SHARE * fresh + 1e-6F;
        best = wide_max(best, weigh_candidates(&candidates[v], wide_load(shared + at), fresh));
    }
    selector->best_gains = best;
    selector->error = variances[target];
    selector->least_error = LEAST_FRESH_SHARE * variances[target];
    selector->estimate = 0;
    selector->candidates = candidates;
    selector->factor = room + SELECTION_ROWS * vectors;
}

/* In every lane. Each exchange of lanes becomes one instruction. */
WIDE_INLINE Wide greatest_lane(Wide vector)
{
    EACH (bit, (size_t)__builtin_ctz(WIDE_LANES)) {
        Wide other = vector;
        EACH (lane, WIDE_LANES)
            other[lane] = vector[lane ^ (size_t)1 << bit];
        vector = wide_max(vector, other);
    }
    return vector;
}

/* False if no candidate removes the share `threshold` of the error. */
WIDE_INLINE bool pick_candidate(size_t vectors, float threshold, Selector *selector)
{
    const Wide best = greatest_lane(selector->best_gains);
    size_t pick = 0;
    for (size_t v = vectors; v-- > 0;) {
        const uint32_t lanes = wide_at_most(best, selector->candidates[v].gains);
        const size_t mask = -(size_t)(lanes != 0); /* a branch here could never be foreseen */
        pick = (pick & ~mask) | ((v * WIDE_LANES + (size_t)__builtin_ctz(lanes | 1U << 31)) & mask);
    }
    selector->pick = pick;
    return (best[0] > threshold * selector->error) & (selector->error > selector->least_error);
}

/* The picked candidate's covariances, and its own entries over the root of its fresh variance. */
typedef struct Pivot {
    const Wide *covariance;
    size_t step, vectors;
    float scale, explained, surprise;
} Pivot;

WIDE_INLINE Wide extend_strip(const Selector *selector, const Pivot *pivot, size_t first,
                              size_t width)
{
    Wide sums[SELECTION_VECTORS], best = {0}, *row = selector->factor + first;
    Candidates *candidates = selector->candidates + first;
    EACH (v, width)
        sums[v] = (pivot->covariance + first)[v];
    const float *entry = (const float *)selector->factor + selector->pick;
    for (size_t step = 0; step < pivot->step; step++) {
        EACH (v, width)
            sums[v] -= *entry * row[v];
        row += pivot->vectors;
        entry += pivot->vectors * WIDE_LANES;
    }
    EACH (v, width) {
        const Wide entries = pivot->scale * sums[v];
        row[v] = entries;
        candidates[v].observed -= pivot->surprise * entries;
        best = wide_max(best, weigh_candidates(&candidates[v],
                                               candidates[v].shared - pivot->explained * entries,
                                               candidates[v].fresh - entries * entries));
    }
    return best;
}

WIDE_INLINE void take_pick(Matrix covariance, size_t step, size_t vectors, Selector *selector)
{
    const Candidates *picked = &selector->candidates[selector->pick / WIDE_LANES];
    const size_t lane = selector->pick % WIDE_LANES;
    const float scale = 1 / sqrtf(picked->fresh[lane]);
    const Pivot pivot = {.covariance = (const Wide *)matrix_row(covariance, selector->pick),
                         .step = step,
                         .vectors = vectors,
                         .scale = scale,
                         .explained = scale * picked->shared[lane],
                         .surprise = scale * picked->observed[lane]};
    selector->estimate += pivot.explained * pivot.surprise;
    selector->error -= pivot.explained * pivot.explained;
    if (vectors <= SELECTION_VECTORS) {
        selector->best_gains = extend_strip(selector, &pivot, 0, vectors);
        return;
    }
    Wide best = {0};
    size_t first = 0;
    for (; first + 6 <= vectors; first += 6)
        best = wide_max(best, extend_strip(selector, &pivot, first, 6));
    for (; first < vectors; first++)
        best = wide_max(best, extend_strip(selector, &pivot, first, 1));
    selector->best_gains = best;
}

WIDE_INLINE void select_all(const Selection *job, size_t count, size_t vectors, float *estimates)
{
    const Matrix covariance = job->covariance;
    for (size_t first = 0; first < covariance.rows; first += SELECTION_BATCH) {
        Selector selectors[SELECTION_BATCH], *going[SELECTION_BATCH];
        const size_t size = MIN(SELECTION_BATCH, covariance.rows - first);
        for (size_t i = 0; i < size; i++) {
            start_selector(job, count, vectors, first + i, &selectors[i]);
            going[i] = &selectors[i];
        }
        for (size_t step = 0, left = size; step < job->step_limit && left > 0; step++) {
            size_t kept = 0;
            for (size_t i = 0; i < left; i++) {
                going[kept] = going[i];
                kept += pick_candidate(vectors, job->thresholds[step], going[i]);
            }
            left = kept;
            for (size_t i = 0; i < left; i++)
                take_pick(covariance, step, vectors, going[i]);
        }
        for (size_t i = 0; i < size; i++)
            estimates[first + i] = selectors[i].estimate;
    }
}

/* With a fixed number of vectors, a step stays in registers. */
WIDE_KERNEL void select_forward(const Selection *job, size_t count, float *estimates)
{
    const size_t vectors = (count + WIDE_LANES - 1) / WIDE_LANES;
    EACH (v, SELECTION_VECTORS) {
        if (vectors == v + 1)
            select_all(job, count, v + 1, estimates);
    }
    if (vectors > SELECTION_VECTORS)
        select_all(job, count, vectors, estimates);
}
