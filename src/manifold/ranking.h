/* Some points, the queries, ranking all the others by distance. For a thousand queries or so this
 * is quicker than a tree. Ties go to the lower index, and no query ranks itself. */
#pragma once

#include "base/matrix.h"
#include "base/rank.h"
#include "base/work.h"

#define RANKED_NONE UINT64_MAX

typedef struct Ranking {
    Points points;
    bool is_table;    /* a point's row holds its distances */
    bool skips_equal; /* a point at no distance from a query is not among its nearest */
    const uint32_t *queries;
    size_t query_count;
    size_t count; /* each array below is optional, and [query][count] */

    /* Is set to the nearest by rising squared distance, and to RANKED_NONE once they run out. */
    Ranked *nearest;

    /* For each of these points, `ahead` is set to how many others are nearer to the query. */
    const Ranked *rivals;
    uint32_t *ahead;
} Ranking;

/* Fails only if cancelled. */
bool ranking_run(const Ranking *ranking, const Work *work, GError **error);
