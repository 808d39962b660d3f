#include "manifold/graph/neighbours.h"

#include "base/memory.h"

#include <string.h>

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

Neighbours *neighbours_new(Matrix points, size_t count, const Work *work, GError **error)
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
    if (!search_lists(neighbours->tree, &all, neighbours->listed, &listing, work, error))
        return NULL;
    return g_steal_pointer(&neighbours);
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
