#include "complete/completion.h"

KERNEL Matrix mean_head(const Matrix *heads, size_t count)
{
    const Matrix mean = matrix_new(heads->rows, heads->cols);
    for (size_t i = 0; i < count; i++)
        row_add(mean.data, 1 / (float)count, heads[i].data, mean.rows * mean.stride);
    return mean;
}

Matrix completion_slice(const Completion *problem, Ear ear, size_t bin)
{
    const Matrix slice = matrix_new(problem->subject_count, problem->direction_count);
    for (size_t subject = 0; subject < slice.rows; subject++) {
        const Matrix spectra = interleaved_ear(problem->heads[subject], ear);
        for (size_t direction = 0; direction < slice.cols; direction++)
            matrix_row(slice, subject)[direction] = matrix_row(spectra, direction)[bin];
    }
    return slice;
}
