#include "report/figure_dots.h"

#include "report/annotations.h"

#include <math.h>

/* A larger cloud goes into a file as an image, or the file would be too big to open. */
enum { MOST_VECTOR_DOTS = 5000 };

/* A dot with no more than a few others in the squares of this side round it is lonely. */
enum { LONELY_SIDE = 8, LONELY_COUNT = 3 };

/* Steps of a scale in an image. A screen gets fewer, since each costs bytes on the line. */
enum { FILE_SHADES = 256, SCREEN_SHADES = 32 };

/* Each symbol is a regular polygon, a star, or the spokes of one. */
typedef struct Outline {
    int corners, turn_deg;
    enum { FILLED, OPEN, SPOKES } stroke;
    bool is_star;
} Outline;

static const Outline OUTLINES[] = {
    [SYMBOL_DISC] = {16, 0, FILLED, false},         [SYMBOL_SQUARE] = {4, 45, FILLED, false},
    [SYMBOL_TRIANGLE] = {3, -90, FILLED, false},    [SYMBOL_DIAMOND] = {4, 0, FILLED, false},
    [SYMBOL_CROSS] = {4, 45, SPOKES, false},        [SYMBOL_PLUS] = {4, 0, SPOKES, false},
    [SYMBOL_RING] = {16, 0, OPEN, false},           [SYMBOL_WEDGE] = {3, 90, FILLED, false},
    [SYMBOL_OPEN_SQUARE] = {4, 45, OPEN, false},    [SYMBOL_STAR] = {10, -90, FILLED, true},
    [SYMBOL_OPEN_TRIANGLE] = {3, -90, OPEN, false}, [SYMBOL_OPEN_DIAMOND] = {4, 0, OPEN, false},
    [SYMBOL_OPEN_WEDGE] = {3, 90, OPEN, false},     [SYMBOL_LEFT] = {3, 180, FILLED, false},
    [SYMBOL_RIGHT] = {3, 0, FILLED, false},         [SYMBOL_OPEN_STAR] = {10, -90, OPEN, true},
    [SYMBOL_OPEN_LEFT] = {3, 180, OPEN, false},     [SYMBOL_OPEN_RIGHT] = {3, 0, OPEN, false},
    [SYMBOL_FORK] = {3, 90, SPOKES, false},         [SYMBOL_TARGET] = {16, 0, OPEN, false},
    [SYMBOL_NONE] = {2, 0, SPOKES, false},
};

void figure_draw_symbol(cairo_t *cairo, Symbol symbol, double x, double y, double size)
{
    const Outline outline = OUTLINES[symbol];
    cairo_new_path(cairo);
    cairo_set_line_width(cairo, 1.3 * size);
    for (int i = 0; i <= outline.corners; i++) {
        const double angle = G_PI * (outline.turn_deg / 180.0 + 2.0 * i / outline.corners);
        double radius = outline.corners > 4 ? 3.6 : 4.8;
        if (outline.is_star)
            radius = i % 2 ? 2.4 : 5.6;
        if (outline.stroke == SPOKES)
            cairo_move_to(cairo, x, y);
        cairo_line_to(cairo, x + size * radius * cos(angle), y + size * radius * sin(angle));
    }
    (outline.stroke == FILLED ? cairo_fill : cairo_stroke)(cairo);
    if (symbol == SYMBOL_TARGET)
        figure_draw_symbol(cairo, SYMBOL_DISC, x, y, 0.4 * size);
}

void figure_draw_dot(cairo_t *cairo, Symbol symbol, double x, double y, double size)
{
    if (symbol == SYMBOL_NONE)
        figure_draw_symbol(cairo, SYMBOL_DISC, x, y, 0.5 * size);
    else
        figure_draw_symbol(cairo, symbol, x, y, size);
}

typedef struct Cloud {
    const Panel *panel;
    const Plot *plot;
    const Series *series;
    int shade_count;
    uint32_t shades[FILE_SHADES];
} Cloud;

/* A dot on the page, from the corner of the panel's box. */
typedef struct PlacedDot {
    float x, y;
    uint32_t rgb;
    Symbol symbol;
} PlacedDot;

static PlacedDot place_dot(const Cloud *cloud, PlotPoint dot)
{
    const Panel *panel = cloud->panel;
    PlacedDot placed = {(float)(panel_x(panel, dot.x) - panel->box.x),
                        (float)(panel_y(panel, dot.y) - panel->box.y), 0, SYMBOL_DISC};
    if (cloud->plot->has_categories) {
        placed.rgb = painter_colour(panel->painter, category_ink(category_of(dot)));
        placed.symbol = category_symbol(category_of(dot));
    } else if (cloud->plot->scale.label) {
        const double shade = axis_share(&cloud->plot->scale, dot.extra) * cloud->shade_count;
        placed.rgb = cloud->shades[(int)fmin(fmax(shade, 0), cloud->shade_count - 1)];
    } else {
        placed.rgb = painter_colour(panel->painter, cloud->series->ink);
    }
    return placed;
}

/* Those inside the axes, by a prime stride, so that no class or subject is on top of all others. */
static GArray *place_dots(const Cloud *cloud)
{
    const size_t count = cloud->series->points->len;
    GArray *dots = g_array_sized_new(false, false, sizeof(PlacedDot), (unsigned)count);
    for (size_t i = 0; i < count; i++) {
        const PlotPoint dot = series_points(cloud->series)[i * 15485863 % count];
        if (panel_holds(cloud->panel, dot.x, dot.y))
            g_array_append_vals(dots, (PlacedDot[]){place_dot(cloud, dot)}, 1);
    }
    return dots;
}

static void draw_placed(const Panel *panel, PlacedDot dot, double size)
{
    painter_set_colour(panel->painter, dot.rgb, 1);
    figure_draw_dot(panel->painter->cairo, dot.symbol, panel->box.x + dot.x, panel->box.y + dot.y,
                    size);
}

/* Each dot is a square of `side` pixels of the image. Nothing is blended, so every colour is that
 * of a point. */
static cairo_surface_t *image_of(const Panel *panel, const GArray *dots, double pitch, int side)
{
    const int width = (int)(panel->box.width / pitch) + side,
              height = (int)(panel->box.height / pitch) + side;
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    uint32_t *pixels = (void *)cairo_image_surface_get_data(image);
    for (size_t i = 0; pixels && i < dots->len; i++) {
        const PlacedDot dot = g_array_index(dots, PlacedDot, i);
        const int x = MIN((int)(dot.x / pitch), width - side),
                  y = MIN((int)(dot.y / pitch), height - side);
        for (int j = 0; j < side * side; j++)
            pixels[(y + j / side) * width + x + j % side] = 0xff000000 | dot.rgb;
    }
    return image;
}

static void draw_as_image(const Panel *panel, const GArray *dots, double pitch, int side)
{
    cairo_surface_t *image = image_of(panel, dots, pitch, side);
    const int width = cairo_image_surface_get_width(image),
              height = cairo_image_surface_get_height(image);
    const double offset = (side - 1) / 2.0 * pitch;
    figure_draw_image(panel->painter, image,
                      (cairo_rectangle_t){panel->box.x - offset, panel->box.y - offset,
                                          width * pitch, height * pitch});
}

/* The dots of a dense cloud are so small that one alone would be overlooked. */
static void draw_lonely(const Panel *panel, const GArray *dots)
{
    const int columns = (int)(panel->box.width / LONELY_SIDE) + 4,
              rows = (int)(panel->box.height / LONELY_SIDE) + 4;
    g_autofree int *counts = g_new0(int, (size_t)columns *(size_t)rows),
                   *squares = g_new(int, dots->len);
    for (size_t i = 0; i < dots->len; i++) {
        const PlacedDot dot = g_array_index(dots, PlacedDot, i);
        squares[i] = ((int)(dot.y / LONELY_SIDE) + 1) * columns + (int)(dot.x / LONELY_SIDE) + 1;
        counts[squares[i]]++;
    }
    for (size_t i = 0; i < dots->len; i++) {
        int near = 0;
        for (int j = 0; j < 9 && near <= LONELY_COUNT; j++)
            near += counts[squares[i] + (j / 3 - 1) * columns + j % 3 - 1];
        PlacedDot dot = g_array_index(dots, PlacedDot, i);
        dot.symbol = SYMBOL_DISC;
        if (near <= LONELY_COUNT)
            draw_placed(panel, dot, 0.5);
    }
}

static void draw_middles(const Cloud *cloud)
{
    const Painter *painter = cloud->panel->painter;
    g_autoptr(GArray) middles = category_middles(cloud->series);
    PlacedDot dots[SERIES_INKS];
    for (size_t i = 0; i < middles->len; i++)
        dots[i] = place_dot(cloud, g_array_index(middles, PlotPoint, i));
    for (size_t i = 0; i < middles->len; i++) {
        const PlacedDot dot = dots[i];
        /* Classes with one middle are mixed, and the symbol on top would claim it for its own. */
        bool is_shared = false;
        for (size_t j = 0; j < middles->len; j++)
            is_shared |= j != i && hypotf(dots[j].x - dot.x, dots[j].y - dot.y) < LONELY_SIDE;
        if (is_shared)
            continue;
        draw_placed(cloud->panel, (PlacedDot){dot.x, dot.y, painter->background, SYMBOL_DISC}, 1.9);
        draw_placed(cloud->panel, dot, 1);
    }
}

/* As sixels, a run of one colour costs about 7 bytes in each band of six rows that it touches. */
static double bytes_at_pitch(const Panel *panel, const GArray *dots, double pitch)
{
    cairo_surface_t *image = image_of(panel, dots, pitch, 1);
    const uint32_t *pixels = (const void *)cairo_image_surface_get_data(image);
    const int count = cairo_image_surface_get_width(image) * cairo_image_surface_get_height(image);
    size_t runs = 0;
    for (int i = 1; i < count; i++)
        runs += pixels[i] != 0 && pixels[i] != pixels[i - 1];
    cairo_surface_destroy(image);
    return 7 * (double)runs * (pitch / panel->painter->pixel + 5) / 6;
}

/* On a screen the dots of a dense cloud lie on the finest grid that a slow line can bear. Plots
 * that share the window share the bytes. */
static double screen_pitch(const Panel *panel, const GArray *dots, double side)
{
    enum { LEAST_BYTES = 65000, MOST_BYTES = 100000, AREA_PER_BYTE = 8 };
    const double pixel = panel->painter->pixel,
                 bytes = panel->box.width * panel->box.height / AREA_PER_BYTE;
    double pitch = pixel * fmax(round(fmin(side, 3) / pixel), 2);
    while (bytes_at_pitch(panel, dots, pitch) > CLAMP(bytes, LEAST_BYTES, MOST_BYTES))
        pitch += pixel;
    return pitch;
}

/* `side` suits a dot. */
static void draw_many(const Cloud *cloud, const GArray *dots, double side)
{
    const Panel *panel = cloud->panel;
    const double pixel = panel->painter->pixel;
    if (pixel == 0)
        draw_as_image(panel, dots, 0.5, 3);
    else if (dots->len <= MOST_VECTOR_DOTS)
        draw_as_image(panel, dots, pixel, (int)fmax(round(side / pixel), 2));
    else
        draw_as_image(panel, dots, screen_pitch(panel, dots, side), 1);
    draw_lonely(panel, dots);
    if (cloud->plot->has_categories)
        draw_middles(cloud);
}

static bool has_edges(const Plot *plot)
{
    size_t ends = 0;
    for (size_t i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        ends += series->mark == MARK_SEGMENTS ? series->points->len : 0;
    }
    return ends > FEW_DOTS;
}

void figure_draw_cloud(const Panel *panel, const Plot *plot, const Series *series)
{
    const bool is_screen = panel->painter->pixel > 0;
    Cloud cloud = {panel, plot, series, is_screen ? SCREEN_SHADES : FILE_SHADES, {0}};
    for (int i = 0; i < cloud.shade_count; i++)
        cloud.shades[i] = figure_scale_colour(panel->painter, plot, (i + 0.5) / cloud.shade_count);
    g_autoptr(GArray) dots = place_dots(&cloud);
    /* Together they would cover about a quarter of the box. */
    const double side = sqrt(panel->box.width * panel->box.height / 4 / MAX(dots->len, 1));
    if (dots->len > (is_screen ? FEW_DOTS : MOST_VECTOR_DOTS)) {
        /* Large dots would hide the edges of a graph. On a map they are read for their colour. */
        double most = has_edges(plot) ? 2.5 : 5;
        if (!plot->is_window && plot->scale.label)
            most = 9;
        draw_many(&cloud, dots, fmin(side, most));
        return;
    }
    const double size = CLAMP(side / 7, 0.3, plot->has_categories ? 0.9 : 1.2);
    for (size_t i = 0; i < dots->len; i++)
        draw_placed(panel, g_array_index(dots, PlacedDot, i), size);
}
