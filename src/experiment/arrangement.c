#include "experiment/arrangement.h"

#include "base/lists.h"
#include "methods/rows.h"

static void append_new(GArray *indexes, bool *is_taken, uint32_t index)
{
    if (!is_taken[index])
        g_array_append_val(indexes, index);
    is_taken[index] = true;
}

static GArray *join_indexes(size_t count, const GArray *first, const GArray *second)
{
    GArray *indexes = indexes_new();
    g_autofree bool *is_taken = g_new0(bool, count);
    for (size_t i = 0; first && i < first->len; i++)
        append_new(indexes, is_taken, g_array_index(first, uint32_t, i));
    for (uint32_t i = 0; i < (second ? second->len : count); i++)
        append_new(indexes, is_taken, second ? g_array_index(second, uint32_t, i) : i);
    return indexes;
}

Arrangement *arrangement_new(const Recordings *recordings, const GArray *first,
                             const GArray *second, size_t bins, const Work *work, GError **error)
{
    const Cohort *cohort = recordings->cohort;
    g_autoptr(Arrangement) arrangement = g_new0(Arrangement, 1);
    const GArray *indexes = arrangement->indexes =
        join_indexes(cohort->direction_count, first, second);
    g_autofree Direction *directions = g_new(Direction, indexes->len);
    for (size_t i = 0; i < indexes->len; i++)
        directions[i] = cohort->directions[g_array_index(indexes, uint32_t, i)];
    const Placing placing = {
        .directions = directions, .direction_count = indexes->len, .bins = bins};
    arrangement->heads =
        heads_placed(recordings->heads, cohort->subjects->len, placing, work, error);
    return arrangement->heads ? g_steal_pointer(&arrangement) : NULL;
}

/* Each direction takes the cohort's nearest to its mirror image. */
bool arrangement_add_mirrors(Arrangement *arrangement, const Recordings *recordings,
                             const Work *work, GError **error)
{
    const Cohort *cohort = recordings->cohort;
    const Head *head = arrangement->heads->at;
    g_autofree uint32_t *nearest = directions_opposite(cohort->directions, cohort->direction_count,
                                                       head->directions, head->count);
    g_autofree Direction *directions = g_new(Direction, head->count);
    for (size_t i = 0; i < head->count; i++)
        directions[i] = cohort->directions[nearest[i]];
    const Placing placing = {.directions = directions,
                             .direction_count = head->count,
                             .bins = head->spectra_db.cols,
                             .swaps_ears = true};
    arrangement->mirrors =
        heads_placed(recordings->heads, cohort->subjects->len, placing, work, error);
    return arrangement->mirrors != NULL;
}

void arrangement_free(Arrangement *arrangement)
{
    g_array_unref(arrangement->indexes);
    g_clear_pointer(&arrangement->heads, heads_free);
    g_clear_pointer(&arrangement->mirrors, heads_free);
    g_free(arrangement);
}

GArray *arrangement_order(const Arrangement *arrangement, const GArray *first)
{
    const GArray *indexes = arrangement->indexes;
    g_autoptr(GArray) places = indexes_new();
    for (size_t i = 0; i < first->len; i++) {
        uint32_t place = 0;
        while (g_array_index(indexes, uint32_t, place) != g_array_index(first, uint32_t, i))
            place++;
        g_array_append_val(places, place);
    }
    return join_indexes(indexes->len, places, NULL);
}
