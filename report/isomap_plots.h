/* The steps of Isomap as pictures, each with what its figures say. Free the texts with g_free. */
#pragma once

#include "points/isomap_steps.h"
#include "report/embedding_plots.h"
#include "report/table.h"

/* Puts the graph's edges under the dots of a coloured_plot. */
void plot_show_graph(Plot *plot, const Projection *projection, const PointSet *set,
                     const Shading *shading, const IsomapSteps *steps);

/* What MDS is given, and the size of each component that it gives back. */
GPtrArray *mds_plots(const PointSet *set, const IsomapSteps *steps, const GeodesicSample *sample);

char *graph_caption(const IsomapSteps *steps);
char *route_caption(const IsomapSteps *steps);
char *mds_caption(const IsomapSteps *steps);

/* Rows count from 1. */
Table *edges_table(const PointSet *set, const IsomapSteps *steps);
Table *route_table(const PointSet *set, const IsomapSteps *steps);
Table *shares_table(const IsomapSteps *steps);
