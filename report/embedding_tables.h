/* Tables of the embeddings of a PointSet, and what there is to say about them. */
#pragma once

#include "points/fidelity.h"
#include "points/placing.h"
#include "report/table.h"

/* The method with its first setting, and any other that is not at its default, and its
 * iteration if it is on its way. The values are those that were used. Free with g_free. */
char *embedding_result_title(const EmbeddingResult *result);

/* Coordinates by a fitted embedding: its own, or those of new points. */
typedef struct Placed {
    const EmbeddingResult *result;
    const Embedding *embedding;
} Placed;

/* In the file's units, if the method keeps those. */
double placed_reading(Placed placed, size_t point, size_t dim);

/* The labels of each row, and then its coordinates in each of an array of Placed. They are empty in
 * an incomplete row. `points` is NULL, or an array of uint32_t that keeps only those. */
Table *embedded_points_table(const PointTable *table, const GArray *each, const GArray *points,
                             bool with_header);

/* The same with the points' own coordinates. */
Table *own_points_table(const PointTable *table, const GArray *points);

/* Starts a table with a row for each embedding, and adds one. Each column has one yardstick. The
 * distances are geodesic. */
Table *fidelity_table_new(bool has_classes);
void fidelity_table_add(Table *table, const char *name, size_t dims, const Fidelity *fidelity,
                        const Accuracy *accuracy, const Distances *distances);

/* From an array of Curve. */
Table *curves_table(const GPtrArray *curves);

/* The same for the pairs of Shepard diagrams. Rows count from 1. */
Table *distances_table_new(void);
void distances_table_add(Table *table, const PointSet *set, const EmbeddingResult *result,
                         const Distances *distances);

/* Such as "Euclidean distance". Free this and the texts below with g_free. */
char *distance_name(const PointSet *set, bool is_geodesic);

/* The figures in a line, with how they were sampled. */
char *fidelity_text(const EmbeddingResult *result, const Fidelity *fidelity);

/* NULL if there are no classes. */
char *accuracy_text(const Accuracy *accuracy, const char *label);

char *fit_text(Fit fit);

/* A new array of texts on its lowered settings, repeated rows, outliers and connected components,
 * as far as it has any. */
GPtrArray *embedding_result_remarks(const PointSet *set, const EmbeddingResult *result);
