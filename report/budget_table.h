/* The error budget of the conditions that have an embedding. */
#pragma once

#include "report/score_tables.h"

/* NULL unless the result's settings ask for it and one of its methods has a budget. */
Table *budget_table(const Report *report);
