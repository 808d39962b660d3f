/* What a result's figures say. */
#pragma once

#include "experiment/result.h"

/* In a few sentences; NULL until there are enough figures. */
char *result_verdict(const Result *result);

/* The same, and then any doubts about its subjects. */
char *result_findings(const Result *result);
