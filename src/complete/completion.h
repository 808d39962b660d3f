/* Completing a listener's spectra from a few measured directions.
 *
 * A head is a matrix of spectra in dB with a row for each direction and ear, the ear changing
 * fastest. The measured directions come first, so a count of n measurements is its first 2n rows.
 */
#pragma once

#include "base/work.h"
#include "engine/settings.h"
#include "hrtf/spectrum.h"

enum { MAX_COUNTS = 16, MAX_MEASUREMENTS = 500 };

/* Numbers of measurements, rising. */
typedef struct Counts {
    size_t length, values[MAX_COUNTS];
} Counts;

INLINE size_t counts_most(const Counts *counts)
{
    return counts->values[counts->length - 1];
}

/* All that a method is given. The listener's other directions are not in it. */
typedef struct Completion {
    const Direction *directions;
    size_t direction_count;
    const Matrix *heads; /* the training subjects, and then their mirror images */
    size_t subject_count;
    Matrix known; /* the listener's measurements, as many as the highest count */
    Counts counts;
    const Settings *settings;
    const Work *work;
} Completion;

/* Sets a head for each count, one after another in `out`, which starts as zeros. A count's head
 * depends on that many measurements alone. */
typedef bool Completer(const Completion *problem, Matrix out, GError **error);

Completer complete_by_mean, complete_by_interpolation, complete_by_harmonics,
    complete_by_neighbours, complete_by_best_fit, complete_by_lmmse, complete_by_selection,
    complete_by_latent_variables, complete_by_hybrid;

INLINE Matrix completion_head(const Completion *problem, Matrix out, size_t count_index)
{
    const size_t rows = EAR_COUNT * problem->direction_count;
    return matrix_rows(out, count_index * rows, rows);
}

/* A view of one ear of a head, [direction][bin]. */
INLINE Matrix interleaved_ear(Matrix head, Ear ear)
{
    return (Matrix){matrix_row(head, ear), head.rows / EAR_COUNT, head.cols,
                    EAR_COUNT * head.stride};
}

/* A new head: the mean of some. */
Matrix mean_head(const Matrix *heads, size_t count);

/* A new matrix, [subject][direction], of the training subjects' values at one ear and bin. */
Matrix completion_slice(const Completion *problem, Ear ear, size_t bin);
