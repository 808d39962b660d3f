#include "complete/sparse_result.h"

#include "complete/layout.h"
#include "complete/sparse_study.h"

#include <math.h>

SparseResult *sparse_result_new(const Origin *origin, const Counts *counts)
{
    const size_t score_count = method_count() * counts->length * origin->subject_names->len;
    SparseResult *result = g_new(SparseResult, 1);
    *result = (SparseResult){origin_copy(origin), *counts, g_new(double, score_count)};
    for (size_t i = 0; i < score_count; i++)
        result->scores[i] = NAN;
    return result;
}

SparseResult *sparse_result_of_run(const Dataset *dataset, const Run *run)
{
    const Settings *settings = run_settings(run);
    g_autoptr(GPtrArray) subjects = database_subjects(dataset, (size_t)settings->subjects);
    g_auto(Origin) origin = origin_new(dataset, settings, subjects);
    Counts counts = {0};
    layout_counts(dataset, settings, &counts, NULL);
    SparseResult *result = sparse_result_new(&origin, &counts);
    for (size_t job = 0; job < run_job_count(run); job++) {
        const Task *task = &run_job(run, job)->task;
        const SparseScore *score = run_value(run, job, &STAGE_SPARSE_SCORE);
        for (size_t i = 0; score && i < counts.length; i++)
            sparse_scores(result, task->method, i)[task->part] = score->sd_db[i];
    }
    return result;
}

void sparse_result_free(SparseResult *result)
{
    origin_clear(&result->origin);
    g_free(result->scores);
    g_free(result);
}

double *sparse_scores(const SparseResult *result, size_t method, size_t count_index)
{
    return result->scores +
           (method * result->counts.length + count_index) * result->origin.subject_names->len;
}

Estimate sparse_estimate(const SparseResult *result, size_t method, size_t count_index)
{
    return estimate_mean(sparse_scores(result, method, count_index),
                         result->origin.subject_names->len);
}
