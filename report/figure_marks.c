#include "report/figure_marks.h"

#include "report/annotations.h"
#include "report/figure_dots.h"
#include "report/tiles.h"

#include <math.h>

/* Print may be grey, so there a long line shows its symbol more often. */
enum { FILE_SYMBOLS = 5, SCREEN_SYMBOLS = 1 };

/* cairo slows down badly on one path with many crossings. */
enum { POINTS_PER_STROKE = 16 };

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

bool panel_holds(const Panel *panel, double x, double y)
{
    return share_is_inside(axis_share(&panel->x, x)) && share_is_inside(axis_share(&panel->y, y));
}

uint32_t figure_scale_colour(const Painter *painter, const Plot *plot, double share)
{
    return painter_map_colour(painter, plot_colour_map(plot), share);
}

void figure_mark_tile(const Painter *painter, cairo_rectangle_t tile)
{
    cairo_set_line_width(painter->cairo, 1.2);
    cairo_rectangle(painter->cairo, tile.x + 0.8, tile.y + 0.8, tile.width - 1.6,
                    tile.height - 1.6);
    cairo_stroke(painter->cairo);
}

static void draw_tiles(const Panel *panel, const Plot *plot)
{
    const Painter *painter = panel->painter;
    const size_t columns = axis_name_count(&plot->x), rows = axis_name_count(&plot->y);
    const double width = panel->box.width / (double)columns,
                 height = panel->box.height / (double)rows;
    const int form = tiles_fit_form(plot, width - 2, painter_text_width, (void *)painter);
    for (size_t i = 0; i < columns * rows; i++) {
        const size_t column = i % columns, row = i / columns;
        const Tile tile = plot_tile(plot, column, row);
        if (isnan(tile.value))
            continue;
        const double x = panel_x(panel, (double)column), y = panel_y(panel, (double)row);
        const cairo_rectangle_t area = {x - width / 2, y - height / 2, width, height};
        painter_set_colour(
            painter, figure_scale_colour(painter, plot, axis_share(&plot->scale, tile.value)), 1);
        cairo_rectangle(painter->cairo, area.x, area.y, width, height);
        cairo_fill(painter->cairo);
        painter_set_ink(painter, INK_BLACK);
        if (tile.is_marked)
            figure_mark_tile(painter, area);
        g_autofree char *text = tile_text(plot, tile, form);
        if (MIN(width, height) >= FIGURE_FONT)
            painter_write(painter, x, y, 0.5, text);
    }
}

void figure_draw_image(const Painter *painter, cairo_surface_t *image, cairo_rectangle_t area)
{
    cairo_t *cairo = painter->cairo;
    cairo_surface_mark_dirty(image);
    cairo_save(cairo);
    cairo_translate(cairo, area.x, area.y);
    cairo_scale(cairo, area.width / cairo_image_surface_get_width(image),
                area.height / cairo_image_surface_get_height(image));
    cairo_set_source_surface(cairo, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
    cairo_paint(cairo);
    cairo_restore(cairo);
    cairo_surface_destroy(image);
}

static void draw_heat(const Panel *panel, const Plot *plot)
{
    const Matrix heat = plot->heat;
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)heat.cols, (int)heat.rows);
    uint32_t *pixels = (void *)cairo_image_surface_get_data(image);
    for (size_t i = 0; pixels && i < heat.rows * heat.cols; i++) {
        const float value = matrix_row(heat, heat.rows - 1 - i / heat.cols)[i % heat.cols];
        if (!isnan(value))
            pixels[i] = 0xff000000 |
                        figure_scale_colour(panel->painter, plot, axis_share(&plot->scale, value));
    }
    const double left = panel_x(panel, plot->x.min), top = panel_y(panel, plot->y.max);
    figure_draw_image(panel->painter, image,
                      (cairo_rectangle_t){left, top, panel_x(panel, plot->x.max) - left,
                                          panel_y(panel, plot->y.min) - top});
}

/* One end of a point's interval. Below a logarithmic axis it runs off the bottom. */
static double interval_y(const Panel *panel, PlotPoint point, int side)
{
    const double y = panel_y(panel, point.y + (float)side * fmaxf(point.extra, 0));
    return fmax(fmin(y, panel->box.y + 2 * panel->box.height), panel->box.y - panel->box.height);
}

static void draw_band(const Panel *panel, const Series *series)
{
    cairo_t *cairo = panel->painter->cairo;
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
    painter_set_colour(panel->painter, painter_colour(panel->painter, series->ink), 0.14);
    cairo_fill(cairo);
}

static void draw_bar(const Panel *panel, PlotPoint point)
{
    cairo_t *cairo = panel->painter->cairo;
    const double x = panel_x(panel, point.x);
    cairo_set_line_width(cairo, 1.1);
    for (int side = -1; side <= 1; side += 2) {
        cairo_move_to(cairo, x, panel_y(panel, point.y));
        cairo_line_to(cairo, x, interval_y(panel, point, side));
        cairo_rel_move_to(cairo, -2, 0);
        cairo_rel_line_to(cairo, 4, 0);
    }
    cairo_stroke(cairo);
}

static void draw_lines(const Panel *panel, const Series *series)
{
    cairo_t *cairo = panel->painter->cairo;
    const PlotPoint *points = series_points(series);
    const bool is_apart = series->mark == MARK_SEGMENTS;
    cairo_save(cairo);
    cairo_set_line_width(cairo, series->is_strong ? 2.8 : 1.6);
    if (is_apart)
        cairo_set_line_width(cairo, panel->painter->pixel > 0 ? panel->painter->pixel : 0.6);
    if (is_apart && panel->painter->pixel > 0)
        cairo_set_antialias(cairo, CAIRO_ANTIALIAS_NONE);
    for (size_t i = 0; i < series->points->len; i++) {
        const double x = panel_x(panel, points[i].x), y = panel_y(panel, points[i].y);
        if (is_apart && i % POINTS_PER_STROKE == 0)
            cairo_stroke(cairo);
        if (!isfinite(x + y) || (is_apart && i % 2 == 0))
            cairo_new_sub_path(cairo);
        if (isfinite(x + y))
            cairo_line_to(cairo, x, y);
    }
    cairo_stroke(cairo);
    cairo_restore(cairo);
}

static void draw_strokes(const Panel *panel, const Series *series)
{
    const Painter *painter = panel->painter;
    const PlotPoint *points = series_points(series);
    const bool has_band = series->mark == MARK_LINE && series->points->len > MOST_BARS;
    if (has_band)
        draw_band(panel, series);
    painter_set_ink(painter, series->ink);
    if (series->mark != MARK_SYMBOLS)
        draw_lines(panel, series);
    for (size_t i = 0; i < series->points->len; i++) {
        const double x = panel_x(panel, points[i].x), y = panel_y(panel, points[i].y);
        if (points[i].extra > 0 && !has_band && isfinite(x + y))
            draw_bar(panel, points[i]);
        if (series_is_marked_at(series, i, painter->pixel > 0 ? SCREEN_SYMBOLS : FILE_SYMBOLS) &&
            panel_holds(panel, points[i].x, points[i].y))
            figure_draw_symbol(painter->cairo, series->symbol, x, y, series->is_strong ? 1.6 : 1);
    }
}

static bool overlaps_any(const GArray *taken, cairo_rectangle_t label)
{
    for (size_t i = 0; i < taken->len; i++) {
        const cairo_rectangle_t other = g_array_index(taken, cairo_rectangle_t, i);
        if (label.x < other.x + other.width && other.x < label.x + label.width &&
            label.y < other.y + other.height - 0.1 && other.y < label.y + label.height - 0.1)
            return true;
    }
    return false;
}

/* An arrow, the series' symbol and the value, moved inwards until it covers no other. */
static void draw_clip(const Panel *panel, const Clip *clip, GArray *taken)
{
    static const char *const arrows[] = {"↑", "↓", "←", "→"};
    const Painter *painter = panel->painter;
    const cairo_rectangle_t box = panel->box;
    g_autofree char *text = g_strconcat(arrows[clip->edge], clip->text, NULL);
    cairo_rectangle_t label = {.width = painter_text_width((void *)painter, text) + 15,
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
    painter_set_colour(painter, painter->background, 0.85);
    cairo_rectangle(painter->cairo, label.x, label.y, label.width, label.height);
    cairo_fill(painter->cairo);
    painter_set_ink(painter, clip->ink);
    figure_draw_symbol(painter->cairo, clip->symbol, label.x + 7, label.y + label.height / 2, 1);
    painter_set_ink(painter, INK_DEFAULT);
    painter_write(painter, label.x + 13, label.y + label.height / 2, 0, text);
}

/* Right of its point, left of it, above or below: the first place where it covers no other. */
static void draw_label(const Panel *panel, const PlotLabel *label, GArray *taken)
{
    const cairo_rectangle_t box = panel->box;
    const double width = painter_text_width((void *)panel->painter, label->text),
                 height = FIGURE_FONT + 2, x = panel_x(panel, label->x),
                 y = panel_y(panel, label->y) - height / 2;
    const cairo_rectangle_t places[] = {{x + FIGURE_PAD, y, width, height},
                                        {x - FIGURE_PAD - width, y, width, height},
                                        {x - width / 2, y - height, width, height},
                                        {x - width / 2, y + height, width, height}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        cairo_rectangle_t place = places[i];
        place.y = fmax(fmin(place.y, box.y + box.height - height), box.y);
        place.x = fmax(fmin(place.x, box.x + box.width - width - 1), box.x + 1);
        if (overlaps_any(taken, place))
            continue;
        g_array_append_val(taken, place);
        painter_set_ink(panel->painter, INK_DEFAULT);
        painter_write(panel->painter, place.x, place.y + height / 2, 0, label->text);
        return;
    }
}

static void draw_notes(const Panel *panel, const Plot *plot)
{
    g_autoptr(GArray) clips = plot_clips(plot, &panel->x, &panel->y);
    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(cairo_rectangle_t));
    for (size_t i = 0; i < clips->len; i++)
        draw_clip(panel, &g_array_index(clips, Clip, i), taken);
    /* A name keeps off the other named points too. */
    for (size_t i = 0; i < plot->labels->len; i++) {
        const PlotLabel *label = &g_array_index(plot->labels, PlotLabel, i);
        const cairo_rectangle_t point = {panel_x(panel, label->x) - 2, panel_y(panel, label->y) - 1,
                                         4, 2};
        g_array_append_val(taken, point);
    }
    for (size_t i = 0; i < plot->labels->len; i++) {
        const PlotLabel *label = &g_array_index(plot->labels, PlotLabel, i);
        if (panel_holds(panel, label->x, label->y))
            draw_label(panel, label, taken);
    }
}

void figure_draw_data(const Panel *panel, const Plot *plot)
{
    cairo_t *cairo = panel->painter->cairo;
    cairo_save(cairo);
    cairo_rectangle(cairo, panel->box.x, panel->box.y, panel->box.width, panel->box.height);
    cairo_clip(cairo);
    if (plot->heat.data)
        draw_heat(panel, plot);
    if (plot->tiles)
        draw_tiles(panel, plot);
    g_autoptr(GPtrArray) layers = plot_layers(plot);
    for (size_t i = 0; i < layers->len; i++) {
        const Series *series = layers->pdata[i];
        if (series->mark == MARK_DOTS)
            figure_draw_cloud(panel, plot, series);
        else
            draw_strokes(panel, series);
    }
    draw_notes(panel, plot);
    cairo_restore(cairo);
}
