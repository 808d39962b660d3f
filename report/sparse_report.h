/* The figures of study 2 as a table, JSON and plots. Leaked ones are marked in each. */
#pragma once

#include "complete/sparse_result.h"
#include "complete/sparse_study.h"
#include "report/json.h"
#include "report/plot.h"

/* `stale`, which may be NULL, stands in for methods that have no figures yet. */
Table *sparse_table(const SparseResult *result, const SparseResult *stale, int decimals);

json_t *sparse_as_json(const SparseResult *result);

/* What the figures say, in a sentence or two; NULL until there are enough. */
char *sparse_findings(const SparseResult *result);

/* The paper's figure 1. */
Plot *sparse_curve_plot(const SparseResult *result);

/* The sphere, with the measured directions and the error at the others. */
Plot *sparse_map_plot(const Dataset *dataset, const Preview *preview, Ear ear);

/* The measured median plane beside the predicted (the paper's figure 2). */
GPtrArray *sparse_median_plots(const Dataset *dataset, const Preview *preview, Ear ear);

/* Directions of the dataset, as a table that is also a layout. */
Table *directions_table(const Dataset *dataset, const GArray *directions, size_t count);
