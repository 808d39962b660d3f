/* The figures of study 1 for scripts. */
#pragma once

#include "report/json.h"

#include "study/result.h"

json_t *study_as_json(const StudyResult *result);
