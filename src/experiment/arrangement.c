#include "experiment/arrangement.h"

#include "hrtf/matching.h"

static void append_new(GArray *indexes, bool *is_taken, uint32_t index)
{
    if (!is_taken[index])
        g_array_append_val(indexes, index);
    is_taken[index] = true;
}

static GArray *arrange_indexes(size_t direction_count, const GArray *measured, size_t count,
                               const GArray *wanted)
{
    GArray *indexes = g_array_new(false, false, sizeof(uint32_t));
    g_autofree bool *is_taken = g_new0(bool, direction_count);
    for (size_t i = 0; i < count; i++)
        append_new(indexes, is_taken, g_array_index(measured, uint32_t, i));
    for (uint32_t i = 0; i < (wanted ? wanted->len : direction_count); i++)
        append_new(indexes, is_taken, wanted ? g_array_index(wanted, uint32_t, i) : i);
    return indexes;
}

/* Moves each direction to the cohort's nearest to its mirror image. */
static void mirror_directions(const Cohort *cohort, Direction *directions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        directions[i].y *= -1;
    g_autofree uint32_t *nearest =
        directions_match(cohort->directions, cohort->direction_count, directions, count, 180);
    for (size_t i = 0; i < count; i++)
        directions[i] = cohort->directions[nearest[i]];
}

Arrangement *arrangement_new(const Recordings *recordings, const GArray *measured, size_t count,
                             const GArray *wanted, size_t bins, const Work *work, GError **error)
{
    const Cohort *cohort = recordings->cohort;
    g_autoptr(Arrangement) arrangement = g_new0(Arrangement, 1);
    const GArray *indexes = arrangement->indexes =
        arrange_indexes(cohort->direction_count, measured, count, wanted);
    g_autofree Direction *directions = g_new(Direction, indexes->len);
    for (size_t i = 0; i < indexes->len; i++)
        directions[i] = cohort->directions[g_array_index(indexes, uint32_t, i)];
    Placing placing = {.directions = directions, .direction_count = indexes->len, .bins = bins};
    arrangement->heads =
        heads_placed(recordings->heads, cohort->subjects->len, placing, work, error);
    if (!arrangement->heads)
        return NULL;
    mirror_directions(cohort, directions, indexes->len);
    placing.swaps_ears = true;
    arrangement->mirrors =
        heads_placed(recordings->heads, cohort->subjects->len, placing, work, error);
    return arrangement->mirrors ? g_steal_pointer(&arrangement) : NULL;
}

void arrangement_free(Arrangement *arrangement)
{
    g_array_unref(arrangement->indexes);
    g_clear_pointer(&arrangement->heads, heads_free);
    g_clear_pointer(&arrangement->mirrors, heads_free);
    g_free(arrangement);
}

void arrangement_restore(const Arrangement *arrangement, const Head *arranged, const Head *whole)
{
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (size_t i = 0; i < arranged->count; i++)
            spectra_copy_band(matrix_rows(head_ear(arranged, ear), i, 1),
                              matrix_rows(head_ear(whole, ear),
                                          g_array_index(arrangement->indexes, uint32_t, i), 1));
    }
}
