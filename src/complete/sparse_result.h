/* The figures of study 2, gathered over the subjects that have finished. */
#pragma once

#include "complete/method.h"
#include "engine/run.h"
#include "study/origin.h"

typedef struct SparseResult {
    Origin origin;
    Counts counts;
    double *scores; /* [method][count][subject]; NAN until scored */
} SparseResult;

/* With no figures yet. */
SparseResult *sparse_result_new(const Origin *origin, const Counts *counts);

/* What a run from sparse_start has so far. */
SparseResult *sparse_result_of_run(const Dataset *dataset, const Run *run);

void sparse_result_free(SparseResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SparseResult, sparse_result_free)

/* One value for each subject. */
double *sparse_scores(const SparseResult *result, size_t method, size_t count_index);

Estimate sparse_estimate(const SparseResult *result, size_t method, size_t count_index);
