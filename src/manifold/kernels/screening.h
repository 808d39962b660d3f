/* The kernels that screen points in whole numbers, as |p|^2 - 2 q.p + |q|^2, which is exact
 * there. */
#pragma once

#include "manifold/kernels/nearest.h"

/* Sets `within` for each member. */
WIDE_INLINE void screen_members(const CoarseScan *scan, const uint8_t *members,
                                const CoarseLeaf *leaf, size_t stage, uint64_t *within)
{
    const size_t pairs = (stage == 0 ? COARSE_LEAD : scan->dims) / 2;
    const size_t vectors = WIDE_REGISTERS / 2 / QUERIES_AT_ONCE;
    for (size_t place = 0; place < SCAN_POINTS; place += vectors * WIDE_LANES) {
        WideInts sums[QUERIES_AT_ONCE][4];
        EACH (i, QUERIES_AT_ONCE) {
            EACH (v, vectors)
                sums[i][v] = *(const WideInts *)(leaf->norms[stage] + place + v * WIDE_LANES);
        }
        for (size_t pair = 0; pair < pairs; pair++) {
            EACH (i, QUERIES_AT_ONCE) {
                int32_t both;
                memcpy(&both, scan->queries[members[i]] + 2 * pair, sizeof both);
                EACH (v, vectors)
                    sums[i][v] = pairs_multiply_add(
                        sums[i][v], (WideInts){0} + both,
                        *(const WideInts *)leaf->pairs[pair][place + v * WIDE_LANES]);
            }
        }
        EACH (i, QUERIES_AT_ONCE) {
            const WideInts limit = (WideInts){0} + scan->limits[stage][members[i]];
            EACH (v, vectors)
                within[i] |= (uint64_t)ints_below(sums[i][v], limit) << (place + v * WIDE_LANES);
        }
    }
}

WIDE_INLINE QuerySet screen_stage(const CoarseScan *scan, QuerySet queries, const CoarseLeaf *leaf,
                                  size_t stage, uint64_t *all_within)
{
    QuerySet kept = 0;
    while (queries) {
        uint8_t members[QUERIES_AT_ONCE];
        uint64_t within[QUERIES_AT_ONCE] = {0};
        /* The last member fills the places left over. */
        const QuerySet last = (QuerySet)1 << (SCAN_QUERIES - 1 - __builtin_clzll(queries));
        EACH (i, QUERIES_AT_ONCE) {
            members[i] = (uint8_t)__builtin_ctzll(queries | last);
            queries &= queries - 1;
        }
        screen_members(scan, members, leaf, stage, within);
        EACH (i, QUERIES_AT_ONCE) {
            all_within[members[i]] = within[i];
            kept |= (QuerySet)(within[i] != 0) << members[i];
        }
    }
    return kept;
}

WIDE_KERNEL QuerySet screen_leaf(const CoarseScan *scan, QuerySet queries, const CoarseLeaf *leaf,
                                 uint64_t *within)
{
    return screen_stage(scan, screen_stage(scan, queries, leaf, 0, within), leaf, 1, within);
}

WIDE_KERNEL void panel_products(const int16_t *panel, const int16_t *rows, size_t count,
                                size_t cols, size_t stride, int32_t *products)
{
    const size_t vectors = PANEL_QUERIES / WIDE_LANES, height = PANEL_ROWS / vectors;
    for (size_t row = 0; row < count; row += height) {
        WideInts sums[PANEL_ROWS] = {{0}};
        for (size_t col = 0; col < cols; col += 2) {
            const WideInts *queries = (const WideInts *)(panel + col * PANEL_QUERIES);
            EACH (i, height) {
                int32_t both;
                memcpy(&both, rows + (row + i) * stride + col, sizeof both);
                EACH (v, vectors)
                    sums[i * vectors + v] =
                        pairs_multiply_add(sums[i * vectors + v], (WideInts){0} + both, queries[v]);
            }
        }
        EACH (i, PANEL_ROWS)
            ((WideInts *)(products + row * PANEL_QUERIES))[i] = sums[i];
    }
}
