/* What all back ends write in and round a plot: its legend, and the points that it clips. */
#pragma once

#include "report/plot.h"

typedef struct LegendEntry {
    const char *name; /* the plot's */
    Ink ink;
    Symbol symbol;
    Mark mark;
} LegendEntry;

/* An array of LegendEntry: the categories, then the named series. */
GArray *plot_legend(const Plot *plot);

/* Whether the legend has a bar of colours. */
bool plot_has_ramp(const Plot *plot);

ColourMap plot_colour_map(const Plot *plot);

/* The value at one end of a scale, such as "0" or ">8". Free with g_free. */
char *scale_end_text(const Axis *scale, bool is_high);

/* A cloud of more dots has no room for a symbol on each. */
enum { FEW_DOTS = 300 };

/* An array of PlotPoint: for each category, the dot nearest to its middle. In a large cloud only
 * these show their symbols, which tell the colours apart for those who cannot. */
GArray *category_middles(const Series *dots);

/* Whether there are several plots, and one legend serves them all. */
bool plots_share_legend(const GPtrArray *plots);

/* NULL unless there are several plots, and all have the same. */
const char *plots_shared_subtitle(const GPtrArray *plots);

typedef enum { CLIP_TOP, CLIP_BOTTOM, CLIP_LEFT, CLIP_RIGHT } ClipSide;

typedef struct Clip {
    double across, up; /* where it is marked, as shares of the axes */
    ClipSide edge;
    double excess; /* how far beyond it lies, as a share */
    Ink ink;
    Symbol symbol;
    char text[16]; /* its value */
} Clip;

/* An array of Clip, the farthest first: the points beyond these axes. Of a stretch of a long line
 * or a cloud, only the farthest point is given. */
GArray *plot_clips(const Plot *plot, const Axis *x, const Axis *y);

/* Marks the ends of the plots' shared scale beyond which values lie. */
void plots_mark_saturation(const GPtrArray *plots);

/* Whether a share lies on its axis, allowing for points being single precision. */
bool share_is_inside(double share);
