/* Complete-linkage clustering in one dimension, stopped at a width of half a row. */
#include "tui/widgets/symbol_rows.h"

#define WIDEST_CLUSTER_ROWS 0.5

/* A larger group is a cloud, in which no two are compared. */
enum { LARGEST_GROUP = 64 };

static int by_group_and_row(const void *a, const void *b)
{
    const Placed *first = a, *second = b;
    if (first->group != second->group)
        return first->group < second->group ? -1 : 1;
    return (first->row > second->row) - (first->row < second->row);
}

static int by_order(const void *a, const void *b)
{
    const Placed *first = a, *second = b;
    return (first->order > second->order) - (first->order < second->order);
}

/* Cluster i runs from starts[i] up to starts[i + 1]. Returns the one to join to the cluster before
 * it, or 0. */
static size_t nearest_pair(const Placed *group, const size_t *starts, size_t clusters)
{
    size_t best = 0;
    double least = WIDEST_CLUSTER_ROWS;
    for (size_t i = 1; i < clusters; i++) {
        const double width = group[starts[i + 1] - 1].row - group[starts[i - 1]].row;
        if (width < least) {
            least = width;
            best = i;
        }
    }
    return best;
}

static void share_in_group(Placed *group, size_t count)
{
    size_t starts[LARGEST_GROUP + 1], clusters = count;
    for (size_t i = 0; i <= count; i++)
        starts[i] = i;
    for (size_t i; (i = nearest_pair(group, starts, clusters)) > 0; clusters--)
        memmove(starts + i, starts + i + 1, (clusters - i) * sizeof *starts);
    for (size_t i = 0; i < clusters; i++) {
        const double middle = (group[starts[i]].row + group[starts[i + 1] - 1].row) / 2;
        for (size_t j = starts[i]; j < starts[i + 1]; j++)
            group[j].row = middle;
    }
}

void symbols_share_rows(GArray *symbols)
{
    g_array_sort(symbols, by_group_and_row);
    for (size_t first = 0, count = 1; first < symbols->len; first += count) {
        Placed *group = &g_array_index(symbols, Placed, first);
        count = 1;
        while (first + count < symbols->len && group[count].group == group->group)
            count++;
        if (count <= LARGEST_GROUP)
            share_in_group(group, count);
    }
    g_array_sort(symbols, by_order);
}
