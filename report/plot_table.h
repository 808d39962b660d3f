/* The numbers behind plots. */
#pragma once

#include "report/plot.h"
#include "report/table.h"

/* A row for each point or cell of heat in an array of Plot. */
Table *plots_as_table(const GPtrArray *plots);
