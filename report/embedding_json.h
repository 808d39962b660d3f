/* What earmap embed says in JSON. The man page lists the keys. */
#pragma once

#include "base/json.h"
#include "points/shading.h"
#include "report/embedding_tables.h"

typedef struct EmbeddingReport {
    const PointSet *set;
    const EmbeddingResult *result;
    const Fidelity *fidelity;
    const Shading *classes;
    const Accuracy *accuracy;
    const Placement *placing; /* NULL without new points */
} EmbeddingReport;

/* All but the points. The settings have the values that were used. */
json_t *embedding_as_json(const EmbeddingReport *report);

/* The labels and coordinates of each row. Those of an incomplete row are null. */
json_t *embedded_points_as_json(const PointTable *table, Placed placed);
