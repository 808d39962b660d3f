/* The kernels of the neighbour search. A leaf is scanned by partial distances (Bei and Gray 1985):
 * a few columns at a time, for the queries that still have a point within reach. */
#pragma once

#include "base/kernels/wide.h"
#include "manifold/kernels/kernels.h"

#define STAGE_COLUMNS ((size_t)16)
#define QUERIES_AT_ONCE ((size_t)4)

WIDE_KERNEL QuerySet near_box(const LeafScan *scan, const float *low, const float *high,
                              float share)
{
    QuerySet near = 0;
    for (size_t first = 0; first < SCAN_QUERIES; first += WIDE_LANES) {
        Wide sum = {0};
        EACH (col, VEC_LANES) {
            const Wide value = wide_load(scan->leading[col] + first);
            const Wide gap =
                value - wide_min(wide_max(value, wide_all(low[col])), wide_all(high[col]));
            sum += gap * gap;
        }
        near |= (QuerySet)wide_at_most(sum, share * wide_load(scan->reaches + first)) << first;
    }
    return near;
}

/* Adds a stage's columns to the squared distances of `count` queries. */
WIDE_INLINE QuerySet scan_columns(LeafScan *scan, const uint8_t *members, size_t count,
                                  const float *leaf, size_t first)
{
    const size_t end = MIN(first + STAGE_COLUMNS, scan->dims);
    const size_t vectors = count > 1 ? WIDE_REGISTERS / 2 / QUERIES_AT_ONCE : 4;
    uint64_t within[QUERIES_AT_ONCE] = {0};
    for (size_t place = 0; place < SCAN_POINTS; place += vectors * WIDE_LANES) {
        Wide sums[QUERIES_AT_ONCE][4] = {{{0}}};
        EACH (i, count) {
            EACH (v, first > 0 ? vectors : 0)
                sums[i][v] = wide_load(scan->squared[members[i]] + place + v * WIDE_LANES);
        }
        for (size_t col = first; col < end; col++) {
            EACH (i, count) {
                EACH (v, vectors) {
                    const Wide gap = scan->queries[members[i]][col] -
                                     wide_load(leaf + col * SCAN_POINTS + place + v * WIDE_LANES);
                    sums[i][v] += gap * gap;
                }
            }
        }
        EACH (i, count) {
            const Wide reach = wide_all(scan->reaches[members[i]]);
            EACH (v, vectors) {
                wide_store(scan->squared[members[i]] + place + v * WIDE_LANES, sums[i][v]);
                within[i] |= (uint64_t)wide_at_most(sums[i][v], reach) << (place + v * WIDE_LANES);
            }
        }
    }
    QuerySet kept = 0;
    EACH (i, count) {
        scan->within[members[i]] = within[i];
        kept |= (QuerySet)(within[i] != 0) << members[i];
    }
    return kept;
}

WIDE_INLINE QuerySet scan_stage(LeafScan *scan, QuerySet queries, const float *leaf, size_t first)
{
    QuerySet kept = 0;
    uint8_t members[QUERIES_AT_ONCE];
    for (int left = __builtin_popcountll(queries); left >= (int)QUERIES_AT_ONCE;
         left -= QUERIES_AT_ONCE) {
        EACH (i, QUERIES_AT_ONCE) {
            members[i] = (uint8_t)__builtin_ctzll(queries);
            queries &= queries - 1;
        }
        kept |= scan_columns(scan, members, QUERIES_AT_ONCE, leaf, first);
    }
    for (EACH_BIT(i, queries))
        kept |= scan_columns(scan, &(uint8_t){(uint8_t)i}, 1, leaf, first);
    return kept;
}

WIDE_KERNEL QuerySet scan_leaf(LeafScan *scan, QuerySet queries, const float *leaf)
{
    queries = scan_stage(scan, queries, leaf, 0);
    for (size_t first = STAGE_COLUMNS; first < scan->dims && queries; first += STAGE_COLUMNS)
        queries = scan_stage(scan, queries, leaf, first);
    return queries;
}

WIDE_INLINE void distances_to(const float *row, const float *const *others, size_t count,
                              size_t stride, float *squared)
{
    Wide sums[4] = {{0}};
    size_t col = 0;
    for (; col + WIDE_LANES <= stride; col += WIDE_LANES) {
        EACH (i, count) {
            const Wide gap = wide_load(row + col) - wide_load(others[i] + col);
            sums[i] += gap * gap;
        }
    }
    EACH (i, col < stride ? count : 0) {
        const Wide gap =
            wide_load_first(row + col, VEC_LANES) - wide_load_first(others[i] + col, VEC_LANES);
        sums[i] += gap * gap;
    }
    EACH (i, count)
        squared[i] = wide_sum(sums[i]);
}

WIDE_KERNEL void distances(const float *row, const float *const *others, size_t count,
                           size_t stride, float *squared)
{
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        distances_to(row, others + i, 4, stride, squared + i);
    for (; i < count; i++)
        distances_to(row, others + i, 1, stride, squared + i);
}

WIDE_INLINE Ranked greatest_of(const Ranked *items, size_t count)
{
    Ranked greatest = 0;
    for (size_t i = 0; i < count; i++)
        greatest = MAX(greatest, items[i]);
    return greatest;
}

/* A bound with from `least` to `most` items at or below it. Counting is vector work, where
 * partitioning is not. The first guesses are by false position, and any more by bisection. */
WIDE_INLINE Ranked find_bound(const Ranked *items, size_t count, size_t least, size_t most)
{
    enum { GUESSES = 6 };
    Ranked low = UINT64_MAX, high = greatest_of(items, count);
    for (size_t i = 0; i < count; i++)
        low = MIN(low, items[i]);
    size_t below_low = 0, below_high = count;
    for (size_t step = 0; below_high > most && low < high; step++) {
        Ranked middle = low + (high - low) / 2;
        if (step < GUESSES) {
            const float share = (0.5F * (float)(least + most + 1) - (float)below_low) /
                                (float)(below_high - below_low + 1);
            const Ranked guess =
                ranked(ranked_value(low) + share * (ranked_value(high) - ranked_value(low)), 0);
            middle = CLAMP(guess, low, high - 1);
        }
        size_t below = 0;
        for (size_t i = 0; i < count; i++)
            below += items[i] <= middle;
        if (below < least) {
            low = middle + 1;
            below_low = below;
        } else {
            high = middle;
            below_high = below;
        }
    }
    return high;
}

WIDE_KERNEL size_t keep_lowest(Ranked *items, size_t count, size_t least, size_t most,
                               Ranked *greatest)
{
    const Ranked bound = find_bound(items, count, least, most);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const Ranked item = items[kept] = items[i];
        kept += item <= bound;
    }
    *greatest = greatest_of(items, kept);
    return kept;
}
