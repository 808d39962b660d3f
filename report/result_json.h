/* A result for scripts. Any score's figures and tests come out under its keys. */
#pragma once

#include "base/json.h"
#include "experiment/result.h"

json_t *result_as_json(const Result *result);
