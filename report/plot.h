/* A plot is data, drawn as text, as pixels in the terminal, or into a file. */
#pragma once

#include "base/matrix.h"
#include "report/palette.h"
#include "report/text.h"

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
    SYMBOL_OPEN_SQUARE,
    SYMBOL_STAR,
    SYMBOL_OPEN_TRIANGLE,
    SYMBOL_OPEN_DIAMOND,
    SYMBOL_OPEN_WEDGE,
    SYMBOL_LEFT,
    SYMBOL_RIGHT,
    SYMBOL_OPEN_STAR,
    SYMBOL_OPEN_LEFT,
    SYMBOL_OPEN_RIGHT,
    SYMBOL_FORK,
    SYMBOL_TARGET,
    SYMBOL_NONE
} Symbol;

typedef struct PlotPoint {
    float x, y;
    float extra; /* a line's or symbol's margin; a dot's category, or its value on the scale */
} PlotPoint;

typedef struct Series {
    char *name; /* NULL keeps it out of the legend */
    Mark mark;
    size_t style; /* that its ink and symbol came from */
    Ink ink;
    Symbol symbol;
    bool is_strong; /* it is drawn bold, and over the others */
    GArray *points;
} Series;

/* A name beside a point. */
typedef struct PlotLabel {
    float x, y;
    char *text;
} PlotLabel;

typedef struct Axis {
    char *label;
    double min, max; /* equal, to fit the data */
    bool is_log;
    bool is_whole;       /* it has ticks only at whole numbers */
    bool is_angle;       /* in degrees, with ticks at parts of a right angle */
    GPtrArray *names;    /* optional: for ticks at 0, 1, 2..., from axis_add_name */
    bool is_exceeded[2]; /* of a scale: whether values lie below it, and above it */

    /* With a unit, a value on a linear axis reads as origin + unit * value. A negative one makes
     * the numbers run backwards. */
    double unit, origin;
} Axis;

/* A cell of a grid of named values by named values. */
typedef struct Tile {
    double value; /* NAN until it is computed */
    bool is_marked;
} Tile;

typedef struct Plot {
    char *title;
    char *subtitle; /* optional, and freed with the plot: subject, ear, condition and fold */
    Axis x, y;
    Axis scale;              /* what colour shows, if it has a label */
    bool hides_axes;         /* they mean nothing in a turned view */
    bool keeps_shape;        /* a unit is as long on both axes */
    bool is_window;          /* the user pans and zooms it, so what lies outside is not marked */
    bool has_categories;     /* the scale's names are those of the dots' categories */
    bool is_grey;            /* its heat is a picture, from black to white */
    const char *margin_name; /* what its margins are, if not 95% intervals */
    size_t row_length;       /* optional: how many panels of a figure belong in a row */
    GPtrArray *series;
    GArray *labels;  /* of PlotLabel */
    Tile *tiles;     /* optional: see tiles.h */
    char *tile_mark; /* what a marked tile means */

    /* Optional: values on the scale that fill the ranges of x and y, the lowest y first. A NAN is
     * left blank. */
    Matrix heat;
} Plot;

/* Takes the title, and copies the labels. */
Plot *plot_new(char *title, const char *x_label, const char *y_label);

/* It is freed once for each reference. */
Plot *plot_ref(const Plot *plot);
void plot_free(Plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plot, plot_free)

/* A square picture of side x side values, the top row first. Takes the title. */
Plot *thumbnail_plot(char *title, const float *values, size_t side);

/* An array that frees its plots. */
GPtrArray *plots_new(void);

/* The same with one or two; `second` may be NULL. */
GPtrArray *plots_of(Plot *first, Plot *second);

void plot_set_subtitle(Plot *plot, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* `style` picks the colour and the symbol. The first SERIES_INKS styles differ in both. */
Series *plot_add(Plot *plot, const char *name, Mark mark, size_t style);

/* A series in an ink that belongs to no style, such as grey. */
Series *plot_add_inked(Plot *plot, const char *name, Mark mark, Symbol symbol, Ink ink);

/* Segments that are drawn before all that the plot has. */
Series *plot_add_underneath(Plot *plot, Ink ink);

/* Copies the text. Where names would cover each other, the first is drawn. */
void plot_add_label(Plot *plot, double x, double y, const char *text);

void plot_set_scale(Plot *plot, const char *label, double min, double max);

/* Each dot's `extra` is then an index into `names`, which are copied. The first SERIES_INKS have
 * styles of their own, and the rest are "other", so put the commonest first. */
void plot_set_categories(Plot *plot, const char *label, const char *const *names, size_t count);

/* A dot's category, from 0 to SERIES_INKS, which is "other"; and how that is drawn. */
size_t category_of(PlotPoint dot);
Ink category_ink(size_t category);
Symbol category_symbol(size_t category);

/* Copies the name of the next tick, from 0 on, and fixes the range to hold them all. */
void axis_add_name(Axis *axis, const char *name);
size_t axis_name_count(const Axis *axis);
const char *axis_name(const Axis *axis, size_t index);

INLINE void series_add(const Series *series, double x, double y, double extra)
{
    const PlotPoint point = {(float)x, (float)y, (float)extra};
    g_array_append_val(series->points, point);
}

INLINE const PlotPoint *series_points(const Series *series)
{
    return (const void *)series->points->data;
}

/* Whether the series shows its symbol at this point. A long line shows only `most` of them. */
bool series_is_marked_at(const Series *series, size_t index, size_t most);

/* A new array of its series in the order of drawing. */
GPtrArray *plot_layers(const Plot *plot);

/* The axes with their ranges settled, for a drawing area `aspect` times as wide as high. They share
 * the plot's labels. */
void plot_frame(const Plot *plot, double aspect, Axis *x, Axis *y);

/* The value, or on a logarithmic axis its logarithm. */
double axis_scaled(const Axis *axis, double value);

/* From 0 at the minimum to 1 at the maximum. */
double axis_share(const Axis *axis, double value);

/* What a value reads as, in the axis's unit. */
double axis_reading(const Axis *axis, double value);

/* The value of the heat at a place; NAN outside it. */
double plot_heat_at(const Plot *plot, double x, double y);
