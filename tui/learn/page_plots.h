/* The plots of the workbench's pages, each as a new array. */
#pragma once

#include "tui/learn/workbench.h"

GPtrArray *plot_points(const Workbench *bench);
GPtrArray *plot_graph(const Workbench *bench);
GPtrArray *plot_route(const Workbench *bench);
GPtrArray *plot_mds(const Workbench *bench);
GPtrArray *plot_embeddings(const Workbench *bench);
GPtrArray *plot_shepards(const Workbench *bench);
GPtrArray *plot_curves(const Workbench *bench);
GPtrArray *plot_placing(const Workbench *bench);

/* Gives the page's plots subtitles that fit a terminal. */
void plots_shorten_figures(const Workbench *bench, GPtrArray *plots);

/* The item under the cursor; NULL if there is nothing to draw. */
GPtrArray *plot_item(const Workbench *bench);

/* That of the plot in which the cursor moves. False if there is none yet. */
bool page_projection(const Workbench *bench, Projection *projection);

/* A new text: why a panel has nothing yet, in a few words. */
char *panel_state(const Workbench *bench, size_t panel);

/* A new array of that stage's value for each panel that has it. */
GPtrArray *panel_values(const Workbench *bench, const Stage *stage);
