/* The body measurements, ranked by what each adds to a condition. */
#pragma once

#include "base/json.h"
#include "experiment/ablation.h"
#include "report/table.h"

/* From what a run of the ablation's requests has so far. It fits 80 columns. */
Table *feature_ranking_table(const Ablation *ablation, const Run *run, const Quantity *quantity);

/* Appends an object for each measurement to a JSON array. */
void feature_ranking_as_json(const Ablation *ablation, const Run *run, const Quantity *quantity,
                             json_t *ranking);
