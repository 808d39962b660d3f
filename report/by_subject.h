/* One figure of a result, subject by subject. */
#pragma once

#include "report/score_tables.h"

/* A new array of the uint32_t subjects that have it: the highest first, or else as they are named.
 */
GArray *subjects_in_order(const Result *result, FigureLink figure, bool is_by_name);

/* A row for each of those, with the mean's figure, and the part of SD that is a level offset. */
Table *by_subject_table(const Report *report, FigureLink figure, const GArray *order);

/* A row for each subject, the worst first, and a column for each method. */
Table *subject_table(const Report *report, const Quantity *quantity);
