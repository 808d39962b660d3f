/* The methods that take whole ears from the training subjects: their mean, or those most like the
 * listener at the measured directions. */
#include "base/rank.h"
#include "complete/completion.h"
#include "hrtf/distortion.h"

bool complete_by_mean(const Completion *problem, Matrix out, GError **error)
{
    g_auto(Matrix) mean = mean_head(problem->heads, problem->subject_count);
    for (size_t i = 0; i < problem->counts.length; i++)
        memcpy(completion_head(problem, out, i).data, mean.data, matrix_bytes(mean));
    return work_continues(problem->work, error);
}

static void average_nearest(const Completion *problem, Ear ear, size_t wanted, Matrix out)
{
    const size_t subjects = problem->subject_count, used = MIN(wanted, subjects);
    g_autofree double *totals = g_new0(double, subjects);
    g_autofree Ranked *ranks = g_new(Ranked, subjects);
    const Matrix known = interleaved_ear(problem->known, ear);
    for (size_t i = 0, done = 0; i < problem->counts.length; done = problem->counts.values[i++]) {
        for (size_t subject = 0; subject < subjects; subject++) {
            const Matrix theirs = interleaved_ear(problem->heads[subject], ear);
            for (size_t direction = done; direction < problem->counts.values[i]; direction++)
                totals[subject] +=
                    distortion_between(matrix_row(theirs, direction), matrix_row(known, direction))
                        .sd_db[BAND_ALL];
            ranks[subject] = ranked((float)totals[subject], subject);
        }
        rank_sort(ranks, subjects);
        const Matrix guess = interleaved_ear(completion_head(problem, out, i), ear);
        for (size_t rank = 0; rank < used; rank++) {
            const Matrix theirs = interleaved_ear(problem->heads[ranked_index(ranks[rank])], ear);
            for (size_t direction = 0; direction < guess.rows; direction++)
                row_add(matrix_row(guess, direction), 1 / (float)used,
                        matrix_row(theirs, direction), PAPER_STRIDE);
        }
    }
}

bool complete_by_neighbours(const Completion *problem, Matrix out, GError **error)
{
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        average_nearest(problem, ear, (size_t)problem->settings->knn_subjects, out);
    return work_continues(problem->work, error);
}

bool complete_by_best_fit(const Completion *problem, Matrix out, GError **error)
{
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        average_nearest(problem, ear, 1, out);
    return work_continues(problem->work, error);
}
