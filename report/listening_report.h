/* The results of a listening test. Those of a model say so wherever they are shown. */
#pragma once

#include "base/json.h"
#include "experiment/listening.h"
#include "report/plot.h"
#include "report/table.h"

/* A row for each trial from `first` on, as datasets/csv/trial_file.h reads them. */
Table *trials_table(const Listening *listening, size_t first);

/* A row for each set, for people or for programs. */
Table *listening_table(const Listening *listening);
Table *listening_data_table(const Listening *listening);

/* New sentences on whether the sets differ, and if that is not known, what it would take. */
char *listening_verdict(const Listening *listening);

json_t *listening_json(const Listening *listening);

/* For each set, the answers' polar angles against the targets'. */
GPtrArray *listening_plots(const Listening *listening);
