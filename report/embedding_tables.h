/* Tables of the embeddings of a PointSet, and what there is to say about them. */
#pragma once

#include "points/embedding_stages.h"
#include "report/table.h"

/* The method with its first setting, and any other that is not at its default, and its
 * iteration if it is on its way. Free with g_free. */
char *embedding_result_title(const EmbeddingResult *result);

/* What a coordinate of 1 stands for: the points' scale, if the method keeps their units. */
double embedding_result_unit(const PointSet *set, const EmbeddingResult *result);

/* A coordinate times that. */
double embedding_result_reading(const PointSet *set, const EmbeddingResult *result, size_t row,
                                size_t dim);

/* A row a point: its labels, and its coordinates in each of an array of EmbeddingResult. */
Table *embedding_results_table(const PointSet *set, const GPtrArray *results, bool with_header);

/* The same with the points' own coordinates. */
Table *point_set_table(const PointSet *set);

/* Starts a table with a row for each embedding, and adds one. */
Table *fidelity_table_new(const PointSet *set);
void fidelity_table_add(Table *table, const char *name, size_t dims, const Fidelity *fidelity);

/* The same for the pairs of Shepard diagrams. Rows count from 1. */
Table *distances_table_new(void);
void distances_table_add(Table *table, const PointSet *set, const EmbeddingResult *result,
                         const Distances *distances);

/* The three figures in a line, with how they were sampled. Free with g_free. */
char *fidelity_text(const EmbeddingResult *result, const Fidelity *fidelity);

/* A new array of texts on its repeated rows, outliers and pieces, as far as it has any. */
GPtrArray *embedding_result_remarks(const PointSet *set, const EmbeddingResult *result);
