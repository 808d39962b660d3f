/* A sweep's results, which may be incomplete, as one table for people. */
#pragma once

#include "experiment/ranking.h"
#include "report/table.h"

/* Every method of every cell against the mean or the reference, the best first. Row i + 1 is entry
 * i of sweep_ranking. */
Table *ranking_table(const Sweep *sweep, const Quantity *quantity);

/* Adds notes that say what that table shows. */
void ranking_add_findings(Table *table, const Sweep *sweep, const Quantity *quantity);
