/* A result of study 1 at a glance. */
#pragma once

#include "report/score_tables.h"

/* For each method: one score, its paired test against the mean, and beside that the quadrant errors
 * with their contrast, if they were computed. */
Table *overview_table(const Report *report, const Quantity *quantity);
