#include "hrtf/cohort.h"

#include "hrtf/decomposition.h"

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
    spectra_of(responses, full);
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
            matrix_new_unset(subjects->len * cohort_rows_per_subject(cohort), SPECTRUM_BINS);
    Loading loading = {dataset, cohort};
    if (!work_try_each(work, subjects->len, load_subject, &loading, error))
        return NULL;
    return g_steal_pointer(&cohort);
}
