/* Plots of the embeddings of a PointSet. */
#pragma once

#include "points/fidelity.h"
#include "points/placing.h"
#include "points/shading.h"
#include "report/cloud.h"

void plot_set_shading(Plot *plot, const Shading *shading);

/* Takes the title. A few points that have names get them. */
Plot *coloured_plot(char *title, const PointTable *table, const Projection *projection,
                    const Camera *camera, const Shading *shading);

/* The camera is flat, or turns if there are three components. A single one is drawn against the
 * column that gives the colours. */
Projection embedding_result_projection(const EmbeddingResult *result, const Shading *shading,
                                       const Camera *camera);

/* Its axes are in the points' units if the method keeps those. Outliers are marked. */
Plot *embedding_result_plot(const PointSet *set, const EmbeddingResult *result,
                            const Shading *shading, const Camera *camera);

/* As its subtitle. Either may be NULL. */
void plot_set_figures(Plot *plot, const Fidelity *fidelity, const Accuracy *accuracy,
                      bool is_short);

/* The new points, in the colours and on the axes of the fitted points' plot. Those axes are widened
 * to hold them. */
Plot *placing_plot(Plot *fitted, const EmbeddingResult *result, const Placement *placing,
                   const Shading *shading, const Camera *camera);

/* Marks a point's true neighbours. With no `nearest` they are only in the legend. */
void plot_add_nearest(Plot *plot, const Projection *projection, const Nearest *nearest);

/* Turns all points grey but those in an array of uint32_t. */
void plot_single_out(Plot *plot, const Projection *projection, const GArray *points);

Plot *shepard_plot(const PointSet *set, const EmbeddingResult *result, const Distances *distances);

/* Residual variance and trustworthiness against d, for an array of Curve. Without geodesics there
 * is only one. */
GPtrArray *curve_plots(const GPtrArray *curves);
