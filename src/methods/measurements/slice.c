#include "methods/measurements/slice.h"

Matrix slice_training(const Problem *problem, Slice slice)
{
    const TrainingSet *training = problem->training;
    const Matrix values_db = matrix_new(training->count, training->mean->count);
    for (size_t subject = 0; subject < values_db.rows; subject++) {
        const Matrix spectra_db = head_ear(&training->heads[subject], slice.ear);
        for (size_t i = 0; i < values_db.cols; i++)
            matrix_row(values_db, subject)[i] =
                matrix_row(spectra_db, problem->order[i])[slice.bin];
    }
    return values_db;
}

void slice_store(const Problem *problem, Slice slice, const float *values_db, size_t step,
                 const Head *head)
{
    for (size_t i = 0; i < head->count; i++)
        head_spectrum(head, slice.ear, problem->order[i])[slice.bin] = values_db[i * step];
}
