#include "study/fold.h"

#include "base/memory.h"
#include "base/random.h"

static void *load_cohort(const Call *call, size_t *bytes, GError **error)
{
    g_autoptr(GPtrArray) subjects =
        dataset_measured_subjects(call->dataset, (size_t)call->settings->subjects);
    Cohort *cohort = cohort_load(call->dataset, subjects, &call->work, error);
    *bytes = cohort ? SPECTRA_KINDS * matrix_bytes(cohort->spectra_db[SPECTRA_FULL]) : 0;
    return cohort;
}

const Stage STAGE_COHORT = {"load", FEEDS_SUBJECTS, load_cohort,
                            .free = (GDestroyNotify)cohort_free};

FoldPoint fold_point(const Fold *fold, size_t node)
{
    const uint32_t size = (uint32_t)grid_size(&fold->cohort->grid), row = fold->training_rows[node];
    return (FoldPoint){row / size / EAR_COUNT, row / size % EAR_COUNT, row % size};
}

uint64_t fold_seed(const Fold *fold, Stream stream)
{
    return random_stream(fold->seed, stream);
}

Points fold_training_points(const Fold *fold, SpectraKind kind)
{
    return (Points){fold->cohort->spectra_db[kind], fold->training_rows,
                    fold->training_count * cohort_rows_per_subject(fold->cohort)};
}

uint32_t *folds_assign(const GPtrArray *subjects, const Settings *settings)
{
    uint32_t *folds = g_new0(uint32_t, subjects->len);
    const size_t people = dataset_people(subjects, folds);
    g_autoptr(gsl_rng) random = random_new((uint64_t)settings->seed);
    g_autofree uint32_t *shuffled = random_permutation(random, people);
    for (size_t i = 0; i < subjects->len; i++)
        folds[i] = (uint32_t)((settings->shuffle ? shuffled[folds[i]] : folds[i]) *
                              (size_t)settings->folds / people);
    return folds;
}

static void fold_free(void *value)
{
    Fold *fold = value;
    g_free(fold->training);
    g_free(fold->test);
    g_free(fold->training_rows);
    g_free(fold);
}

static void *split_cohort(const Call *call, size_t *bytes, GError **error)
{
    const Cohort *cohort = stage_get(call, &STAGE_COHORT, error);
    if (!cohort)
        return NULL;
    const size_t count = cohort->subjects->len, rows = cohort_rows_per_subject(cohort);
    g_autofree uint32_t *folds = folds_assign(cohort->subjects, call->settings);
    g_autoptr(GPtrArray) training = g_ptr_array_new();
    Fold *fold = g_new(Fold, 1);
    *fold = (Fold){.cohort = cohort,
                   .training = g_new(uint32_t, count),
                   .test = g_new(uint32_t, count),
                   .training_rows = array_new(uint32_t, count * rows),
                   .seed = random_stream((uint64_t)call->settings->seed, call->task.part)};
    for (uint32_t subject = 0; subject < count; subject++) {
        if (folds[subject] == call->task.part) {
            fold->test[fold->test_count++] = subject;
            continue;
        }
        for (size_t row = 0; row < rows; row++)
            fold->training_rows[fold->training_count * rows + row] =
                (uint32_t)(subject * rows + row);
        fold->training[fold->training_count++] = subject;
        g_ptr_array_add(training, cohort->subjects->pdata[subject]);
    }
    fold->standard = standard_of(training);
    /* It keeps the cohort alive, so it must be as quick to go. */
    *bytes = count * rows * sizeof(uint32_t) + matrix_bytes(cohort->spectra_db[SPECTRA_FULL]);
    return fold;
}

const Stage STAGE_FOLD = {"load", FOLD_DEPENDS, split_cohort, fold_free,
                          .points_into_inputs = true};

static void means_free(void *value)
{
    Means *means = value;
    for (size_t kind = 0; kind < SPECTRA_KINDS; kind++)
        matrix_clear(&means->spectra_db[kind]);
    g_free(means);
}

typedef struct Averaging {
    const Fold *fold;
    const Means *means;
} Averaging;

KERNEL static void average_rows(void *context, size_t first, size_t end)
{
    const Averaging *job = context;
    for (SpectraKind kind = 0; kind < SPECTRA_KINDS; kind++) {
        const Matrix mean = job->means->spectra_db[kind];
        for (size_t i = 0; i < job->fold->training_count; i++) {
            const Matrix spectra = cohort_spectra(job->fold->cohort, kind, job->fold->training[i]);
            row_add(matrix_row(mean, first), 1 / (float)job->fold->training_count,
                    matrix_row(spectra, first), (end - first) * mean.stride);
        }
    }
}

static void *average_training(const Call *call, size_t *bytes, GError **error)
{
    const Fold *fold = stage_get(call, &STAGE_FOLD, error);
    if (!fold)
        return NULL;
    const size_t rows = cohort_rows_per_subject(fold->cohort);
    Means *means = g_new(Means, 1);
    for (size_t kind = 0; kind < SPECTRA_KINDS; kind++)
        means->spectra_db[kind] = matrix_new(rows, PAPER_BINS);
    *bytes = SPECTRA_KINDS * matrix_bytes(means->spectra_db[SPECTRA_FULL]);
    if (!work_for_ranges(&call->work, rows, 250, average_rows, &(Averaging){fold, means}, error))
        g_clear_pointer(&means, means_free);
    return means;
}

const Stage STAGE_MEANS = {"score", FOLD_DEPENDS, average_training, .free = means_free};
