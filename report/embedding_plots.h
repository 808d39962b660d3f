/* Plots of the embeddings of a PointSet. */
#pragma once

#include "points/embedding_stages.h"
#include "points/shading.h"
#include "report/cloud.h"

void plot_set_shading(Plot *plot, const Shading *shading);

/* Takes the title. */
Plot *coloured_plot(char *title, const Projection *projection, const Camera *camera,
                    const Shading *shading);

/* The camera is flat, or turns if there are three components. A single one is drawn against the
 * column that gives the colours. */
Projection embedding_result_projection(const EmbeddingResult *result, const Shading *shading,
                                       const Camera *camera);

/* Its axes are in the points' units if the method keeps those. `fidelity` may be NULL. */
Plot *embedding_result_plot(const PointSet *set, const EmbeddingResult *result,
                            const Fidelity *fidelity, const Shading *shading, const Camera *camera);

/* Marks a point and its true neighbours. With no `nearest` they are only in the legend. */
void plot_add_nearest(Plot *plot, const Projection *projection, const Nearest *nearest);

Plot *shepard_plot(const PointSet *set, const EmbeddingResult *result, const Distances *distances);

/* Residual variance and trustworthiness against d, for an array of Curve. */
GPtrArray *curve_plots(const GPtrArray *curves);
