/* What a result's figures say. */
#pragma once

#include "experiment/result.h"

/* What they go by: SD, or on another laboratory's subjects SD without the equalization. */
const Quantity *leading_quantity(Settings settings);

/* In a few sentences; NULL until there are enough. */
char *result_findings(const Result *result);
