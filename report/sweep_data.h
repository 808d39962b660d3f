/* A finished sweep, for programs. */
#pragma once

#include "base/json.h"
#include "experiment/ranking.h"
#include "report/table.h"

/* A row for each cell, method and count, with a column for each setting that varies. */
Table *sweep_tidy_table(const Sweep *sweep);

json_t *sweep_as_json(const Sweep *sweep);
