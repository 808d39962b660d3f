/* A plot is data, drawn by the terminal's back end or the one for files. */
#pragma once

#include "base/matrix.h"
#include "report/palette.h"

typedef enum {
    MARK_LINE,     /* through the points in order; a NAN breaks it */
    MARK_DOTS,     /* a cloud */
    MARK_SEGMENTS, /* from each even point to the next */
    MARK_SYMBOLS,  /* a symbol at each point */
} Mark;

/* Series differ in symbol as well as in colour. */
typedef enum {
    SYMBOL_DISC,
    SYMBOL_SQUARE,
    SYMBOL_TRIANGLE,
    SYMBOL_DIAMOND,
    SYMBOL_CROSS,
    SYMBOL_PLUS,
    SYMBOL_RING,
    SYMBOL_WEDGE,
    SYMBOL_NONE
} Symbol;

typedef struct PlotPoint {
    float x, y;
    float extra; /* a line's or symbol's margin; a dot's value on the plot's scale, if it has one */
} PlotPoint;

typedef struct Series {
    char *name; /* NULL keeps it out of the legend */
    Mark mark;
    Ink ink;
    Symbol symbol;
    GArray *points;
} Series;

enum { AXIS_MAX_TICKS = 12 };

typedef struct Axis {
    char *label;
    double min, max; /* equal, to fit the data */
    bool is_log;
    const char *names[AXIS_MAX_TICKS]; /* optional: for ticks at 0, 1, 2... */
} Axis;

typedef struct Plot {
    char *title;
    Axis x, y;
    Axis scale;       /* what colour shows, if it has a label */
    bool hides_axes;  /* they mean nothing in a turned view */
    bool keeps_shape; /* a unit is as long on both axes */
    GPtrArray *series;
    Matrix heat; /* optional: values on the scale that fill the axes, the lowest y first */
} Plot;

/* Takes the title, and copies the labels. */
Plot *plot_new(char *title, const char *x_label, const char *y_label);
void plot_free(Plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plot, plot_free)

/* An array that frees its plots. */
GPtrArray *plots_new(void);

/* The same with one or two; `second` may be NULL. */
GPtrArray *plots_of(Plot *first, Plot *second);

/* `style` picks the colour and the symbol. */
Series *plot_add(Plot *plot, const char *name, Mark mark, size_t style);
void plot_set_scale(Plot *plot, const char *label, double min, double max);

INLINE void series_add(const Series *series, double x, double y, double extra)
{
    const PlotPoint point = {(float)x, (float)y, (float)extra};
    g_array_append_val(series->points, point);
}

INLINE const PlotPoint *series_points(const Series *series)
{
    return (const void *)series->points->data;
}

/* Whether a line shows its symbol at this point. Long lines show only a few. */
bool series_is_marked_at(const Series *series, size_t index);

/* The axes with their ranges settled, for a drawing area `aspect` times as wide as high. They share
 * the plot's labels. */
void plot_frame(const Plot *plot, double aspect, Axis *x, Axis *y);

/* From 0 at the minimum to 1 at the maximum. */
double axis_share(const Axis *axis, double value);

typedef struct Tick {
    double value;
    char text[24];
} Tick;

/* At most about `wanted` round values. Returns how many. */
size_t axis_ticks(const Axis *axis, size_t wanted, Tick *ticks);

/* The name or the value at one end of a scale. Free with g_free. */
char *scale_end_text(const Axis *scale, bool is_high);
