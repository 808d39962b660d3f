#include "manifold/graph/neighbours.h"

#include "base/memory.h"

#include <string.h>

enum { TRIAL_POINTS = 256, TRIAL_NEIGHBOURS = 16 };

/* Of the true neighbours: the share that each stage of an approximate screen lets through at the
 * end of a search. Earlier the reach is longer, so more are found. */
static const double STAGE_RECALL = 0.95;

void neighbours_free(Neighbours *neighbours)
{
    g_clear_pointer(&neighbours->tree, kd_tree_free);
    g_free(neighbours->lists);
    g_free(neighbours);
}

size_t neighbours_bytes(const Neighbours *neighbours)
{
    return neighbours->point_count * neighbours->listed * sizeof(Ranked) +
           kd_tree_bytes(neighbours->tree);
}

uint32_t *neighbours_subset_indexes(const Neighbours *neighbours, const Points *subset)
{
    const size_t count = neighbours->point_count;
    uint32_t *indexes = array_new(uint32_t, count);
    for (size_t row = 0; row < count; row++)
        indexes[row] = LABEL_HIDDEN;
    for (size_t i = 0; i < subset->count; i++)
        indexes[points_row(subset, i)] = (uint32_t)i;
    return indexes;
}

/* Lists of neighbours within a subset, where `indexes` doubles as the points' labels. */
typedef struct Listing {
    const uint32_t *indexes;
    const uint32_t *askers; /* each query's index in the subset */
    Ranked *lists;
} Listing;

static void store_list(void *context, size_t query, Ranked *found, size_t count)
{
    const Listing *listing = context;
    rank_sort(found, count);
    Ranked *list = listing->lists + listing->askers[query] * count;
    for (size_t i = 0; i < count; i++)
        list[i] = ranked_as(found[i], listing->indexes[ranked_index(found[i])]);
}

static bool search_lists(const KdTree *tree, const Points *queries, size_t count, Listing *listing,
                         const Work *work, GError **error)
{
    const Search search = {.queries = *queries,
                           .count = count,
                           .point_labels = listing->indexes,
                           .query_labels = listing->askers,
                           .found = store_list,
                           .context = listing};
    return queries->count == 0 || search_run(tree, &search, work, error);
}

/* Searches exactly for a few points, and sees how much of a neighbour's distance each stage of the
 * screen shows. Most of it lies in directions that the screen leaves out. */
static bool try_stages(const Neighbours *neighbours, Listing listing, const Work *work,
                       float *shares, GError **error)
{
    enum { PAIRS = TRIAL_POINTS * TRIAL_NEIGHBOURS };
    const KdTree *tree = neighbours->tree;
    const size_t listed = neighbours->listed;
    g_autofree uint32_t *rows = g_new(uint32_t, TRIAL_POINTS + PAIRS);
    for (size_t i = 0; i < TRIAL_POINTS; i++)
        rows[i] = tree->order[i * neighbours->point_count / TRIAL_POINTS];
    listing.askers = rows;
    Points tried = {tree->points.matrix, rows, TRIAL_POINTS};
    if (!search_lists(tree, &tried, listed, &listing, work, error))
        return false;
    for (size_t i = 0; i < PAIRS; i++) {
        const Ranked *list = listing.lists + rows[i / TRIAL_NEIGHBOURS] * listed;
        rows[tried.count++] = ranked_index(list[i % TRIAL_NEIGHBOURS * listed / TRIAL_NEIGHBOURS]);
    }
    g_auto(Matrix) sketch = {0};
    if (!kd_tree_sketch(tree, &tried, work, &sketch, error))
        return false;
    g_autofree Ranked *seen = g_new(Ranked, PAIRS);
    for (size_t stage = 0; stage < COARSE_STAGES; stage++) {
        for (size_t i = 0; i < PAIRS; i++) {
            const size_t point = i / TRIAL_NEIGHBOURS;
            const float squared =
                squared_distance(matrix_row(sketch, point), matrix_row(sketch, TRIAL_POINTS + i),
                                 stage == 0 ? COARSE_LEAD : sketch.stride);
            const float farthest = ranked_value(listing.lists[(rows[point] + 1) * listed - 1]);
            seen[i] = ranked(squared < farthest ? squared / farthest : 1, i);
        }
        rank_select(seen, PAIRS, (size_t)(STAGE_RECALL * PAIRS));
        shares[stage] = ranked_value(seen[(size_t)(STAGE_RECALL * PAIRS)]);
    }
    return true;
}

static Neighbours *list_neighbours(Matrix points, size_t count, bool may_miss, const Work *work,
                                   GError **error)
{
    work_begin(work, "neighbours");
    const Points all = points_of(points);
    g_autoptr(Neighbours) neighbours = g_new0(Neighbours, 1);
    neighbours->tree = kd_tree_new(&all, work, error);
    if (!neighbours->tree)
        return NULL;
    neighbours->point_count = all.count;
    neighbours->listed = MIN(count, all.count - 1);
    neighbours->lists = array_new(Ranked, all.count * neighbours->listed);
    g_autofree uint32_t *indexes = neighbours_subset_indexes(neighbours, &all);
    Listing listing = {indexes, indexes, neighbours->lists};
    KdTree searched = *neighbours->tree; /* later searches in the tree itself stay exact */
    const Work quiet = work_quietly(work);
    if (may_miss && searched.sketcher &&
        !try_stages(neighbours, listing, &quiet, searched.coarse.shares, error))
        return NULL;
    if (!search_lists(&searched, &all, neighbours->listed, &listing, work, error))
        return NULL;
    return g_steal_pointer(&neighbours);
}

Neighbours *neighbours_new(Matrix points, size_t count, const Work *work, GError **error)
{
    return list_neighbours(points, count, false, work, error);
}

Neighbours *neighbours_approximate(Matrix points, size_t count, const Work *work, GError **error)
{
    return list_neighbours(points, count, points.rows >= APPROXIMATE_FROM_POINTS, work, error);
}

/* False if fewer than `count` of the row's listed neighbours are in the subset. */
static bool filter_list(const Neighbours *neighbours, size_t row, const uint32_t *indexes,
                        size_t count, Ranked *list)
{
    const Ranked *listed = neighbours->lists + row * neighbours->listed;
    size_t kept = 0;
    for (size_t i = 0; i < neighbours->listed && kept < count; i++) {
        const uint32_t index = indexes[ranked_index(listed[i])];
        list[kept] = ranked_as(listed[i], index);
        kept += index != LABEL_HIDDEN;
    }
    return kept == count;
}

typedef struct Filtering {
    const Neighbours *neighbours;
    const Points *subset;
    const uint32_t *indexes;
    size_t count;
    Ranked *lists;
    bool *is_full;
} Filtering;

static void filter_lists(void *context, size_t first, size_t end)
{
    const Filtering *job = context;
    for (size_t i = first; i < end; i++)
        job->is_full[i] = filter_list(job->neighbours, points_row(job->subset, i), job->indexes,
                                      job->count, job->lists + i * job->count);
}

Ranked *neighbours_within(const Neighbours *neighbours, const Points *subset, size_t count,
                          const Work *work, GError **error)
{
    g_autofree uint32_t *indexes = neighbours_subset_indexes(neighbours, subset);
    g_autofree Ranked *lists = array_new(Ranked, subset->count * count);
    g_autofree uint32_t *askers = array_new(uint32_t, subset->count);
    g_autofree uint32_t *asker_rows = array_new(uint32_t, subset->count);
    g_autofree bool *is_full = array_new(bool, subset->count);
    Filtering job = {.neighbours = neighbours,
                     .subset = subset,
                     .indexes = indexes,
                     .count = count,
                     .lists = lists,
                     .is_full = is_full};
    const Work quiet = work_quietly(work);
    if (!work_for_ranges(&quiet, subset->count, 4096, filter_lists, &job, error))
        return NULL;
    Points short_listed = {subset->matrix, asker_rows, 0};
    for (size_t i = 0; i < subset->count; i++) {
        askers[short_listed.count] = (uint32_t)i;
        asker_rows[short_listed.count] = (uint32_t)points_row(subset, i);
        short_listed.count += !is_full[i];
    }
    Listing listing = {indexes, askers, lists};
    if (!search_lists(neighbours->tree, &short_listed, count, &listing, work, error))
        return NULL;
    return g_steal_pointer(&lists);
}
