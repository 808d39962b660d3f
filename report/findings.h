/* What a result's figures say. */
#pragma once

#include "experiment/result.h"

/* In a few sentences; NULL until there are enough. */
char *result_findings(const Result *result);
