#include "methods/anthropometric/fold_points.h"

#include "base/memory.h"
#include "base/random.h"

Settings shared_between_folds(Settings settings)
{
    if (settings_switch(settings, &SETTING_MIXED))
        return settings;
    for (SettingList each =
             SETTING_LIST(&SETTING_FOLD, &SETTING_FOLDS, &SETTING_SHUFFLE, &SETTING_SEED);
         *each; each++)
        settings = settings_with(settings, *each, (*each)->initial);
    return settings;
}

typedef struct Gathering {
    const Head *heads;
    const Grid *grid;
    const Spectra *kind;
    const BandFilter *filter;
    Matrix spectra_db;
} Gathering;

static void gather_subject(void *context, size_t subject)
{
    const Gathering *job = context;
    const size_t rows = points_per_subject(job->grid);
    const Matrix own = matrix_rows(job->spectra_db, subject * rows, rows);
    band_filter_apply(job->filter, job->heads[subject].spectra_db, own);
    if (job->kind->keep_part)
        job->kind->keep_part(job->grid, own);
}

void free_boxed_matrix(void *value)
{
    matrix_clear(value);
    g_free(value);
}

Matrix points_of_heads(const Call *call, const Head *heads, size_t count, GError **error)
{
    const Cohort *cohort = stage_data(call, &SETTING_COHORT);
    g_auto(BandFilter) filter = band_filter_new(call->settings, sub_band_bins(call->settings));
    g_auto(Matrix) spectra_db =
        matrix_new_unset(count * points_per_subject(&cohort->grid), filter.bins.count);
    Gathering job = {.heads = heads,
                     .grid = &cohort->grid,
                     .kind = spectra_in_hand(call->settings),
                     .filter = &filter,
                     .spectra_db = spectra_db};
    return work_for(&call->work, count, gather_subject, &job, error) ? matrix_steal(&spectra_db)
                                                                     : (Matrix){0};
}

static void *gather_spectra(const Call *call, size_t *bytes, GError **error)
{
    const bool is_mixed = settings_switch(call->settings, &SETTING_MIXED);
    const TrainingSet *training = is_mixed ? stage_get(call, &STAGE_TRAINING_ON_GRID, error) : NULL;
    const Heads *all = is_mixed ? NULL : stage_get(call, &STAGE_ON_GRID, error);
    if (!training && !all)
        return NULL;
    const Matrix spectra_db = training
                                  ? points_of_heads(call, training->heads, training->count, error)
                                  : points_of_heads(call, all->at, all->count, error);
    *bytes = matrix_bytes(spectra_db);
    return spectra_db.data ? g_memdup2(&spectra_db, sizeof spectra_db) : NULL;
}

const Stage STAGE_SPECTRA = {.phase = "load",
                             .reads = SETTING_LIST(POINTS_READ),
                             .compute = gather_spectra,
                             .free = free_boxed_matrix,
                             .coarsen = shared_between_folds};

static void fold_points_free(void *value)
{
    g_free((void *)((FoldPoints *)value)->points.rows);
    g_free(value);
}

static void *pick_training_points(const Call *call, size_t *bytes, GError **error)
{
    const Split *split = stage_get(call, &STAGE_SPLIT, error);
    const Matrix *spectra_db = split ? stage_get(call, &STAGE_SPECTRA, error) : NULL;
    if (!spectra_db)
        return NULL;
    const bool is_mixed = settings_switch(call->settings, &SETTING_MIXED);
    const size_t each = points_per_subject(&split->cohort->grid);
    uint32_t *rows = array_new(uint32_t, split->training_count * each);
    for (size_t i = 0; i < split->training_count; i++) {
        const size_t first = each * (is_mixed ? i : split->training[i]);
        for (size_t row = 0; row < each; row++)
            rows[i * each + row] = (uint32_t)(first + row);
    }
    /* It keeps the spectra alive, so it must be as quick to go. */
    *bytes = matrix_bytes(*spectra_db);
    const FoldPoints fold = {.split = split,
                             .grid = &split->cohort->grid,
                             .points = {*spectra_db, rows, split->training_count * each}};
    return g_memdup2(&fold, sizeof fold);
}

const Stage STAGE_FOLD_POINTS = {.phase = "load",
                                 .reads = SETTING_LIST(POINTS_READ),
                                 .compute = pick_training_points,
                                 .free = fold_points_free,
                                 .points_into_inputs = true};

FoldPoint fold_point(const FoldPoints *fold, size_t node)
{
    const size_t size = grid_size(fold->grid), ear = node / size;
    return (FoldPoint){.subject = fold->split->training[ear / EAR_COUNT],
                       .ear = ear % EAR_COUNT,
                       .direction = node % size};
}

uint64_t fold_seed(Settings settings, SeedStream stream)
{
    const uint64_t seed =
        settings_count(settings, &SETTING_SEED) + settings_count(settings, &SETTING_REPEAT);
    return random_stream(random_stream(seed, (uint64_t)settings_number(settings, &SETTING_FOLD)),
                         stream);
}
