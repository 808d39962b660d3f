/* The spectra of some subjects, resampled to the interaural grid. */
#pragma once

#include "base/work.h"
#include "hrtf/dataset.h"
#include "hrtf/spectrum.h"

typedef enum { SPECTRA_FULL, SPECTRA_INTRACONIC, SPECTRA_KINDS } SpectraKind;

typedef struct Cohort {
    GPtrArray *subjects; /* they belong to the dataset */
    Grid grid;
    Matrix spectra_db[SPECTRA_KINDS]; /* [subject, ear and direction][bin] */
} Cohort;

/* Takes a reference to `subjects`. */
Cohort *cohort_load(const Dataset *dataset, GPtrArray *subjects, const Work *work, GError **error);
void cohort_free(Cohort *cohort);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cohort, cohort_free)

INLINE size_t cohort_rows_per_subject(const Cohort *cohort)
{
    return EAR_COUNT * grid_size(&cohort->grid);
}

/* A view of one subject's spectra, [ear and direction][bin]. */
INLINE Matrix cohort_spectra(const Cohort *cohort, SpectraKind kind, size_t subject)
{
    const size_t rows = cohort_rows_per_subject(cohort);
    return matrix_rows(cohort->spectra_db[kind], subject * rows, rows);
}

INLINE const Subject *cohort_subject(const Cohort *cohort, size_t subject)
{
    return cohort->subjects->pdata[subject];
}
