/* Romigh's paper has plots and no numbers, so what it says of them is set beside our figures. */
#pragma once

#include "report/score_tables.h"

/* A row for each claim whose methods were run. With none, it has only a note, and no header. */
Table *paper_claims_table(const Report *report);
