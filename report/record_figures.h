/* Every figure of a result, to and from the JSON of a saved run. */
#pragma once

#include "complete/sparse_result.h"
#include "report/json.h"
#include "study/result.h"

json_t *study_figures_as_json(const StudyResult *result);
json_t *sparse_figures_as_json(const SparseResult *result);

/* NULL if anything is missing or has the wrong size. */
StudyResult *study_figures_from_json(json_t *json, const Origin *origin);
SparseResult *sparse_figures_from_json(json_t *json, const Origin *origin);
