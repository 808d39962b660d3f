#include "methods/training_set.h"

/* For the subjects from `first` up to `end`, who are of one database. */
static FeatureNorms standardize(const TrainingSet *set, size_t first, size_t end)
{
    g_autofree Anthropometry *anthropometry = g_new(Anthropometry, end - first);
    for (size_t i = first; i < end; i++)
        anthropometry[i - first] =
            cohort_anthropometry(set->split->cohort, set->split->training[i]);
    const FeatureNorms norms = norms_of(anthropometry, end - first);
    g_auto(Matrix) scores = standard_scores(&norms, anthropometry, end - first);
    memcpy(matrix_row(set->scores, EAR_COUNT * first), scores.data, matrix_bytes(scores));
    return norms;
}

/* Replaces views of heads by copies that have the mean of the home subjects. */
KERNEL static void recentre(const TrainingSet *set, Head *heads, size_t count,
                            const Head *home_heads)
{
    g_autoptr(Head) shift = heads_mean(home_heads, set->split->home_count),
                    own_mean = heads_mean(heads, count);
    const size_t size = shift->spectra_db.rows * shift->spectra_db.stride;
    row_add(shift->spectra_db.data, -1, own_mean->spectra_db.data, size);
    Heads *copies = heads_new(heads->directions, heads->count, heads->spectra_db.cols, count);
    g_ptr_array_add(set->storage, copies);
    for (size_t i = 0; i < count; i++) {
        head_assign(&copies->at[i], &heads[i]);
        heads[i] = copies->at[i];
        row_add(heads[i].spectra_db.data, 1, shift->spectra_db.data, size);
    }
}

/* Its heads are still as they were measured. */
static TrainingSet *summarize(const Split *split, size_t count, const Heads *heads)
{
    TrainingSet *set = g_new(TrainingSet, 1);
    *set = (TrainingSet){.split = split,
                         .count = count,
                         .heads = g_new0(Head, 2 * count),
                         .scores = matrix_new(EAR_COUNT * count, EAR_FEATURES),
                         .storage = g_ptr_array_new_with_free_func((GDestroyNotify)heads_free)};
    for (size_t i = 0; i < count; i++)
        set->heads[i] = heads->at[split->training[i]];
    set->mean = heads_mean(set->heads, split->home_count);
    set->norms = standardize(set, 0, split->home_count);
    for (size_t first = split->home_count, end = 0; first < count; first = end) {
        end = MIN(split_database_end(split, first), count);
        standardize(set, first, end);
    }
    return set;
}

TrainingSet *training_set_new(const Split *split, size_t count, const Heads *heads,
                              const Heads *mirrors)
{
    TrainingSet *set = summarize(split, count, heads);
    for (size_t i = 0; mirrors && i < count; i++)
        set->heads[count + i] = mirrors->at[split->training[i]];
    for (size_t first = split->home_count, end = 0; first < count; first = end) {
        end = MIN(split_database_end(split, first), count);
        recentre(set, set->heads + first, end - first, set->heads);
        if (mirrors)
            recentre(set, set->heads + count + first, end - first, set->heads + count);
    }
    return set;
}

void training_set_free(TrainingSet *set)
{
    g_free(set->heads);
    head_free(set->mean);
    matrix_clear(&set->scores);
    g_ptr_array_unref(set->storage);
    g_free(set);
}

static bool has_two_people_at_home(const Split *split)
{
    for (size_t i = 1; i < split->home_count; i++) {
        if (split->people[i] != split->people[0])
            return true;
    }
    return false;
}

static TrainingSet *set_on_grid(const Call *call, bool has_heads, size_t *bytes, GError **error)
{
    const Split *split = stage_get(call, &STAGE_SPLIT, error);
    if (split && !has_two_people_at_home(split))
        return fail_null(error, ERROR_USAGE,
                         "these %s leave one training subject, and the methods need two; give more",
                         NAMING("folds"));
    const Heads *heads = split ? stage_get(call, &STAGE_ON_GRID, error) : NULL;
    if (!heads)
        return NULL;
    /* It keeps the cohort's heads alive, so it must be as quick to go. */
    *bytes = split->training_count * matrix_bytes(heads->at->spectra_db);
    if (has_heads)
        return training_set_new(split, split->training_count, heads, NULL);
    TrainingSet *set = summarize(split, split->training_count, heads);
    g_clear_pointer(&set->heads, g_free);
    return set;
}

static void *train_on_grid(const Call *call, size_t *bytes, GError **error)
{
    return set_on_grid(call, true, bytes, error);
}

static void *summarize_on_grid(const Call *call, size_t *bytes, GError **error)
{
    return set_on_grid(call, false, bytes, error);
}

static void *train_everywhere(const Call *call, size_t *bytes, GError **error)
{
    const Split *split = stage_get(call, &STAGE_SPLIT, error);
    const Heads *heads = split ? stage_get(call, &STAGE_EVERYWHERE, error) : NULL;
    if (!heads)
        return NULL;
    *bytes = split->home_count * matrix_bytes(heads->at->spectra_db);
    return training_set_new(split, split->home_count, heads, NULL);
}

const Stage STAGE_TRAINING_ON_GRID = {.phase = "load",
                                      .reads = SETTING_LIST(SPLIT_READS),
                                      .compute = train_on_grid,
                                      .free = (GDestroyNotify)training_set_free,
                                      .points_into_inputs = true};
const Stage STAGE_TRAINING_SUMMARY = {.phase = "load",
                                      .reads = SETTING_LIST(SPLIT_READS),
                                      .compute = summarize_on_grid,
                                      .free = (GDestroyNotify)training_set_free,
                                      .points_into_inputs = true};
const Stage STAGE_TRAINING_EVERYWHERE = {.phase = "load",
                                         .reads = SETTING_LIST(SPLIT_READS),
                                         .compute = train_everywhere,
                                         .free = (GDestroyNotify)training_set_free,
                                         .points_into_inputs = true};
