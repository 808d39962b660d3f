/* Tables of what the conditions that have an embedding report of their fits. */
#pragma once

#include "report/score_tables.h"

Table *correlation_table(const Report *report, const Method *method);

/* The graph, the embedding and the network of each. */
Table *model_table(const Report *report);

/* A new array of those Method among the result's. */
GPtrArray *embedded_methods(const Result *result);
