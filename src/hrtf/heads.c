#include "hrtf/heads.h"

#include "hrtf/interpolation.h"

#include <string.h>

Heads *heads_new(const Direction *directions, size_t direction_count, size_t bins, size_t count)
{
    const size_t rows = EAR_COUNT * direction_count;
    Heads *heads = g_new(Heads, 1);
    *heads = (Heads){.count = count,
                     .at = g_new(Head, count),
                     .directions = g_memdup2(directions, direction_count * sizeof *directions),
                     .spectra_db = matrix_new_unset(count * rows, bins),
                     .values = g_new0(float, 2 * count * direction_count)};
    for (size_t i = 0; i < count; i++)
        heads->at[i] = (Head){.count = direction_count,
                              .directions = heads->directions,
                              .spectra_db = matrix_rows(heads->spectra_db, i * rows, rows),
                              .itds_us = heads->values + i * direction_count,
                              .outer_ilds_db = heads->values + (count + i) * direction_count};
    return heads;
}

void heads_free(Heads *heads)
{
    g_free(heads->at);
    g_free(heads->directions);
    matrix_clear(&heads->spectra_db);
    g_free(heads->values);
    g_free(heads);
}

bool head_is_at(const Head *head, const Direction *directions, size_t count)
{
    if (head->count != count)
        return false;
    for (size_t i = 0; i < count && head->directions != directions; i++) {
        if (!direction_is_same(head->directions[i], directions[i]))
            return false;
    }
    return true;
}

typedef struct Moving {
    const Head *from, *to;
    const Interpolation **interpolations; /* for each head */
    bool swaps_ears;
} Moving;

static void move_head(void *context, size_t index)
{
    const Moving *job = context;
    const Interpolation *interpolation = job->interpolations[index];
    const Head *from = &job->from[index], *to = &job->to[index];
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        interpolation_apply(interpolation,
                            spectra_in_band(head_ear(from, ear), to->spectra_db.cols),
                            head_ear(to, job->swaps_ears ? EAR_RIGHT - ear : ear));
    interpolation_apply_values(interpolation, from->itds_us, to->itds_us);
    interpolation_apply_values(interpolation, from->outer_ilds_db, to->outer_ilds_db);
    for (size_t i = 0; job->swaps_ears && i < to->count; i++) {
        to->itds_us[i] *= -1;
        to->outer_ilds_db[i] *= -1;
    }
}

static bool changes_nothing(const Head *from, size_t count, Placing placing)
{
    for (size_t i = 0; i < count; i++) {
        const bool is_as_before = i > 0 && from[i].directions == from[i - 1].directions;
        if (!is_as_before && !head_is_at(&from[i], placing.directions, placing.direction_count))
            return false;
    }
    return !placing.swaps_ears && from->spectra_db.cols == placing.bins;
}

Heads *heads_placed(const Head *from, size_t count, Placing placing, const Work *work,
                    GError **error)
{
    if (changes_nothing(from, count, placing))
        return g_memdup2(&(Heads){.count = count, .at = g_memdup2(from, count * sizeof *from)},
                         sizeof(Heads));
    g_autoptr(Heads) heads =
        heads_new(placing.directions, placing.direction_count, placing.bins, count);
    g_autoptr(GPtrArray) distinct =
        g_ptr_array_new_with_free_func((GDestroyNotify)interpolation_free);
    g_autofree const Interpolation **interpolations = g_new(const Interpolation *, count);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || from[i].directions != from[i - 1].directions)
            g_ptr_array_add(distinct,
                            interpolation_new(from[i].directions, from[i].count, placing.directions,
                                              placing.direction_count, RESAMPLING_NEIGHBOURS));
        interpolations[i] = distinct->pdata[distinct->len - 1];
    }
    Moving job = {.from = from,
                  .to = heads->at,
                  .interpolations = interpolations,
                  .swaps_ears = placing.swaps_ears};
    return work_for(work, count, move_head, &job, error) ? g_steal_pointer(&heads) : NULL;
}

KERNEL Head *heads_mean(const Head *heads, size_t count)
{
    Head *mean = head_new(heads->directions, heads->count, heads->spectra_db.cols);
    const float share = 1 / (float)count;
    for (size_t i = 0; i < count; i++) {
        row_add(mean->spectra_db.data, share, heads[i].spectra_db.data,
                mean->spectra_db.rows * mean->spectra_db.stride);
        for (size_t direction = 0; direction < mean->count; direction++)
            mean->itds_us[direction] += share * heads[i].itds_us[direction];
    }
    return mean;
}
