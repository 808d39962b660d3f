/* A sweep's results, which may be incomplete, as one table for people. */
#pragma once

#include "experiment/ranking.h"
#include "report/table.h"

/* Every method of every cell against the mean, the best first. Row i + 1 is entry i of
 * sweep_ranking. */
Table *ranking_table(const Sweep *sweep, const Quantity *quantity);
