#include "hrtf/cohort.h"

#include "hrtf/decomposition.h"
#include "hrtf/interpolation.h"

void cohort_free(Cohort *cohort)
{
    g_ptr_array_unref(cohort->subjects);
    for (size_t kind = 0; kind < SPECTRA_KINDS; kind++)
        matrix_clear(&cohort->spectra_db[kind]);
    g_free(cohort);
}

typedef struct Loading {
    const Dataset *dataset;
    const Cohort *cohort;
    const Interpolation *to_grid;
} Loading;

static bool load_subject(void *context, size_t subject, GError **error)
{
    const Loading *loading = context;
    const Cohort *cohort = loading->cohort;
    g_autoptr(Responses) responses =
        dataset_read(loading->dataset, cohort_subject(cohort, subject), error);
    if (!responses)
        return false;
    const Matrix full = cohort_spectra(cohort, SPECTRA_FULL, subject);
    const size_t own_count = responses->direction_count, grid_count = grid_size(&cohort->grid);
    g_auto(Matrix) own = matrix_new_unset(responses->samples.rows, PAPER_BINS);
    spectra_of(responses, own);
    for (size_t ear = 0; ear < EAR_COUNT; ear++)
        interpolation_apply(loading->to_grid, matrix_rows(own, ear * own_count, own_count),
                            matrix_rows(full, ear * grid_count, grid_count));
    intraconic_part(&cohort->grid, full, cohort_spectra(cohort, SPECTRA_INTRACONIC, subject));
    return true;
}

Cohort *cohort_load(const Dataset *dataset, GPtrArray *subjects, const Work *work, GError **error)
{
    g_autoptr(Cohort) cohort = g_new0(Cohort, 1);
    cohort->subjects = g_ptr_array_ref(subjects);
    cohort->grid = dataset->grid;
    for (size_t kind = 0; kind < SPECTRA_KINDS; kind++)
        cohort->spectra_db[kind] =
            matrix_new_unset(subjects->len * cohort_rows_per_subject(cohort), PAPER_BINS);
    g_autofree Direction *on_grid = grid_directions(&cohort->grid);
    g_autoptr(Interpolation) to_grid =
        interpolation_new(dataset->directions, dataset->direction_count, on_grid,
                          grid_size(&cohort->grid), RESAMPLING_NEIGHBOURS);
    Loading loading = {dataset, cohort, to_grid};
    if (!work_try_each(work, subjects->len, load_subject, &loading, error))
        return NULL;
    return g_steal_pointer(&cohort);
}
