#include "report/figure_marks.h"

#include "report/annotations.h"
#include "report/figure_text.h"
#include "report/tiles.h"

#include <math.h>

/* A larger cloud goes in as an image, or the file would be too big to open. */
enum { MAX_VECTOR_DOTS = 5000, CLOUD_PIXELS_PER_POINT = 2 };

/* A longer line has a band in place of bars. */
enum { MOST_BARS = 12 };

double panel_x(const Panel *panel, double value)
{
    return panel->box.x + axis_share(&panel->x, value) * panel->box.width;
}

double panel_y(const Panel *panel, double value)
{
    return panel->box.y + (1 - axis_share(&panel->y, value)) * panel->box.height;
}

void figure_set_colour(cairo_t *cairo, uint32_t rgb)
{
    cairo_set_source_rgb(cairo, (rgb >> 16) / 255.0, (rgb >> 8 & 0xff) / 255.0,
                         (rgb & 0xff) / 255.0);
}

void figure_set_ink(cairo_t *cairo, Ink ink)
{
    figure_set_colour(cairo, PALETTE[ink].rgb);
}

uint32_t figure_scale_colour(const Plot *plot, double share)
{
    Ink first = INK_RAMP;
    int count = RAMP_INKS;
    if (plot->tiles) {
        first = INK_DIVERGING;
        count = DIVERGING_INKS;
    } else if (plot->heat.data) {
        first = INK_HEAT;
        count = HEAT_INKS;
    }
    const double place = share > 0 ? MIN(share, 0.9999) * (count - 1) : 0,
                 blend = place - floor(place);
    const Colour *below = &PALETTE[(int)first + (int)place];
    uint32_t rgb = 0;
    for (int shift = 0; shift < 24; shift += 8)
        rgb |= (uint32_t)((1 - blend) * (below[0].rgb >> shift & 0xff) +
                          blend * (below[1].rgb >> shift & 0xff))
               << shift;
    return rgb;
}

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

void figure_mark_tile(cairo_t *cairo, cairo_rectangle_t tile)
{
    figure_set_ink(cairo, INK_BLACK);
    cairo_set_line_width(cairo, 1.2);
    cairo_rectangle(cairo, tile.x + 0.8, tile.y + 0.8, tile.width - 1.6, tile.height - 1.6);
    cairo_stroke(cairo);
}

static void draw_tiles(const Panel *panel, const Plot *plot)
{
    cairo_t *cairo = panel->cairo;
    const size_t columns = axis_name_count(&plot->x), rows = axis_name_count(&plot->y);
    const double width = panel->box.width / (double)columns,
                 height = panel->box.height / (double)rows;
    const int form = tiles_fit_form(plot, width - 2, figure_text_width, cairo);
    for (size_t i = 0; i < columns * rows; i++) {
        const size_t column = i % columns, row = i / columns;
        const Tile tile = plot_tile(plot, column, row);
        if (isnan(tile.value))
            continue;
        const double x = panel_x(panel, (double)column), y = panel_y(panel, (double)row);
        const cairo_rectangle_t area = {x - width / 2, y - height / 2, width, height};
        figure_set_colour(cairo, figure_scale_colour(plot, axis_share(&plot->scale, tile.value)));
        cairo_rectangle(cairo, area.x, area.y, width, height);
        cairo_fill(cairo);
        if (tile.is_marked)
            figure_mark_tile(cairo, area);
        g_autofree char *text = tile_text(plot, tile, form);
        if (MIN(width, height) >= FIGURE_FONT)
            figure_write(cairo, x, y, 0.5, text);
    }
}

/* Takes the image. */
static void fill_with_image(const Panel *panel, cairo_surface_t *image)
{
    cairo_surface_mark_dirty(image);
    cairo_save(panel->cairo);
    cairo_translate(panel->cairo, panel->box.x, panel->box.y);
    cairo_scale(panel->cairo, panel->box.width / cairo_image_surface_get_width(image),
                panel->box.height / cairo_image_surface_get_height(image));
    cairo_set_source_surface(panel->cairo, image, 0, 0);
    cairo_pattern_set_extend(cairo_get_source(panel->cairo), CAIRO_EXTEND_PAD);
    cairo_paint(panel->cairo);
    cairo_restore(panel->cairo);
    cairo_surface_destroy(image);
}

static void set_pixel(cairo_surface_t *image, int x, int y, uint32_t rgb)
{
    if (x >= 0 && y >= 0 && x < cairo_image_surface_get_width(image) &&
        y < cairo_image_surface_get_height(image))
        ((uint32_t *)(void *)(cairo_image_surface_get_data(image) +
                              (ptrdiff_t)y * cairo_image_surface_get_stride(image)))[x] =
            0xff000000 | rgb;
}

static void draw_heat(const Panel *panel, const Plot *plot)
{
    const Matrix heat = plot->heat;
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)heat.cols, (int)heat.rows);
    for (size_t row = 0; row < heat.rows; row++) {
        for (size_t col = 0; col < heat.cols; col++)
            set_pixel(
                image, (int)col, (int)(heat.rows - 1 - row),
                figure_scale_colour(plot, axis_share(&plot->scale, matrix_row(heat, row)[col])));
    }
    fill_with_image(panel, image);
}

static uint32_t dot_colour(const Plot *plot, const Series *series, PlotPoint dot)
{
    if (plot_has_ramp(plot))
        return figure_scale_colour(plot, axis_share(&plot->scale, dot.extra));
    return PALETTE[plot->has_categories ? category_ink(category_of(dot)) : series->ink].rgb;
}

static bool is_inside(const Panel *panel, PlotPoint point)
{
    return share_is_inside(axis_share(&panel->x, point.x)) &&
           share_is_inside(axis_share(&panel->y, point.y));
}

/* By a prime stride, so that no subject or ear is drawn on top of all others. */
static PlotPoint shuffled_dot(const Series *series, size_t index)
{
    return series_points(series)[index * 15485863 % series->points->len];
}

static void draw_cloud_image(const Panel *panel, const Plot *plot, const Series *series)
{
    const int width = (int)panel->box.width * CLOUD_PIXELS_PER_POINT,
              height = (int)panel->box.height * CLOUD_PIXELS_PER_POINT;
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    for (size_t i = 0; i < series->points->len; i++) {
        const PlotPoint dot = shuffled_dot(series, i);
        if (!is_inside(panel, dot))
            continue;
        const uint32_t rgb = dot_colour(plot, series, dot);
        const int x = (int)(axis_share(&panel->x, dot.x) * width),
                  y = (int)((1 - axis_share(&panel->y, dot.y)) * height);
        for (int corner = 0; corner < 4; corner++)
            set_pixel(image, x + corner % 2, y + corner / 2, rgb);
    }
    fill_with_image(panel, image);
}

static void draw_cloud(const Panel *panel, const Plot *plot, const Series *series)
{
    size_t count = series->points->len;
    if (count > MAX_VECTOR_DOTS) {
        draw_cloud_image(panel, plot, series);
        /* Pixels have no shape, so a sample shows the categories' symbols. */
        count = plot->has_categories ? MAX_VECTOR_DOTS / 10 : 0;
    }
    const double size = count > 300 ? 0.6 : 1.6;
    for (size_t i = 0; i < count; i++) {
        const PlotPoint dot = shuffled_dot(series, i);
        if (!is_inside(panel, dot))
            continue;
        const double x = panel_x(panel, dot.x), y = panel_y(panel, dot.y);
        figure_set_colour(panel->cairo, dot_colour(plot, series, dot));
        if (plot->has_categories) {
            figure_draw_dot(panel->cairo, category_symbol(category_of(dot)), x, y, fmin(size, 0.9));
        } else {
            cairo_arc(panel->cairo, x, y, 3.7 * size, 0, 2 * G_PI);
            cairo_fill(panel->cairo);
        }
    }
}

/* One end of a point's interval. Below a logarithmic axis it runs off the bottom. */
static double interval_y(const Panel *panel, PlotPoint point, int side)
{
    const double y = panel_y(panel, point.y + (float)side * fmaxf(point.extra, 0));
    return fmax(fmin(y, panel->box.y + 2 * panel->box.height), panel->box.y - panel->box.height);
}

static void draw_band(const Panel *panel, const Series *series)
{
    cairo_t *cairo = panel->cairo;
    const PlotPoint *points = series_points(series);
    for (size_t i = 1; i < series->points->len; i++) {
        const PlotPoint from = points[i - 1], to = points[i];
        if (!(from.extra > 0 && to.extra > 0) || !isfinite(from.x + from.y + to.x + to.y))
            continue;
        cairo_move_to(cairo, panel_x(panel, from.x), interval_y(panel, from, 1));
        cairo_line_to(cairo, panel_x(panel, to.x), interval_y(panel, to, 1));
        cairo_line_to(cairo, panel_x(panel, to.x), interval_y(panel, to, -1));
        cairo_line_to(cairo, panel_x(panel, from.x), interval_y(panel, from, -1));
    }
    const uint32_t rgb = PALETTE[series->ink].rgb;
    cairo_set_source_rgba(cairo, (rgb >> 16) / 255.0, (rgb >> 8 & 0xff) / 255.0,
                          (rgb & 0xff) / 255.0, 0.14);
    cairo_fill(cairo);
}

static void draw_bar(const Panel *panel, PlotPoint point)
{
    const double x = panel_x(panel, point.x);
    cairo_set_line_width(panel->cairo, 1.1);
    for (int side = -1; side <= 1; side += 2) {
        cairo_move_to(panel->cairo, x, panel_y(panel, point.y));
        cairo_line_to(panel->cairo, x, interval_y(panel, point, side));
        cairo_rel_move_to(panel->cairo, -2, 0);
        cairo_rel_line_to(panel->cairo, 4, 0);
    }
    cairo_stroke(panel->cairo);
}

static void draw_strokes(const Panel *panel, const Series *series)
{
    cairo_t *cairo = panel->cairo;
    const PlotPoint *points = series_points(series);
    const bool has_band = series->mark == MARK_LINE && series->points->len > MOST_BARS;
    if (has_band)
        draw_band(panel, series);
    figure_set_ink(cairo, series->ink);
    cairo_set_line_width(cairo, series->mark == MARK_SEGMENTS ? 0.6 : 1.8);
    for (size_t i = 0; i < series->points->len && series->mark != MARK_SYMBOLS; i++) {
        const double x = panel_x(panel, points[i].x), y = panel_y(panel, points[i].y);
        if (!isfinite(x + y) || (series->mark == MARK_SEGMENTS && i % 2 == 0))
            cairo_new_sub_path(cairo);
        if (isfinite(x + y))
            cairo_line_to(cairo, x, y);
    }
    cairo_stroke(cairo);
    for (size_t i = 0; i < series->points->len; i++) {
        const double x = panel_x(panel, points[i].x), y = panel_y(panel, points[i].y);
        if (points[i].extra > 0 && !has_band && isfinite(x + y))
            draw_bar(panel, points[i]);
        if (series_is_marked_at(series, i) && is_inside(panel, points[i]))
            figure_draw_symbol(cairo, series->symbol, x, y, 1);
    }
}

static bool overlaps_any(const GArray *taken, cairo_rectangle_t label)
{
    for (size_t i = 0; i < taken->len; i++) {
        const cairo_rectangle_t other = g_array_index(taken, cairo_rectangle_t, i);
        if (label.x < other.x + other.width && other.x < label.x + label.width &&
            fabs(label.y - other.y) < label.height - 0.1)
            return true;
    }
    return false;
}

/* An arrow, the series' symbol and the value, moved inwards until it covers no other. */
static void draw_clip(const Panel *panel, const Clip *clip, GArray *taken)
{
    static const char *const arrows[] = {"↑", "↓", "←", "→"};
    cairo_t *cairo = panel->cairo;
    const cairo_rectangle_t box = panel->box;
    g_autofree char *text = g_strconcat(arrows[clip->edge], clip->text, NULL);
    cairo_rectangle_t label = {.width = figure_text_width(cairo, text) + 15,
                               .height = FIGURE_FONT + 2};
    const double lowest = box.y + box.height - label.height - 1;
    label.x = fmax(fmin(box.x + clip->across * box.width - 7, box.x + box.width - label.width - 1),
                   box.x + 1);
    label.y = fmax(fmin(box.y + (1 - clip->up) * box.height - label.height / 2, lowest), box.y + 1);
    while (overlaps_any(taken, label))
        label.y += clip->up > 0.5 ? label.height : -label.height;
    if (label.y < box.y || label.y > lowest)
        return;
    g_array_append_val(taken, label);
    cairo_set_source_rgba(cairo, 1, 1, 1, 0.85);
    cairo_rectangle(cairo, label.x, label.y, label.width, label.height);
    cairo_fill(cairo);
    figure_set_ink(cairo, clip->ink);
    figure_draw_symbol(cairo, clip->symbol, label.x + 7, label.y + label.height / 2, 1);
    figure_write(cairo, label.x + 13, label.y + label.height / 2, 0, text);
}

void figure_draw_data(const Panel *panel, const Plot *plot)
{
    cairo_save(panel->cairo);
    cairo_rectangle(panel->cairo, panel->box.x, panel->box.y, panel->box.width, panel->box.height);
    cairo_clip(panel->cairo);
    if (plot->heat.data)
        draw_heat(panel, plot);
    if (plot->tiles)
        draw_tiles(panel, plot);
    for (size_t i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        if (series->mark == MARK_DOTS)
            draw_cloud(panel, plot, series);
        else
            draw_strokes(panel, series);
    }
    g_autoptr(GArray) clips = plot_clips(plot, &panel->x, &panel->y);
    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(cairo_rectangle_t));
    for (size_t i = 0; i < clips->len; i++)
        draw_clip(panel, &g_array_index(clips, Clip, i), taken);
    cairo_restore(panel->cairo);
}
