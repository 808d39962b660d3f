#include "report/figure_marks.h"

#include <math.h>

/* A larger cloud goes in as an image, or the file would be too big to open. */
enum { MAX_VECTOR_DOTS = 5000, CLOUD_PIXELS_PER_POINT = 2 };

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
    const int last = (plot->heat.data ? HEAT_INKS : RAMP_INKS) - 1;
    const double place = share > 0 ? MIN(share, 0.9999) * last : 0, blend = place - floor(place);
    const Colour *below = &PALETTE[(plot->heat.data ? INK_HEAT : INK_RAMP) + (int)place];
    uint32_t rgb = 0;
    for (int shift = 0; shift < 24; shift += 8)
        rgb |= (uint32_t)((1 - blend) * (below[0].rgb >> shift & 0xff) +
                          blend * (below[1].rgb >> shift & 0xff))
               << shift;
    return rgb;
}

/* Each is a regular polygon, or the spokes of one. */
void figure_draw_symbol(cairo_t *cairo, Symbol symbol, double x, double y)
{
    static const struct {
        int corners;
        double turn_deg;
        bool is_filled;
    } shapes[] = {{16, 0, true}, {4, 45, true},  {3, -90, true}, {4, 0, true}, {4, 45, false},
                  {4, 0, false}, {16, 0, false}, {3, 90, true},  {2, 0, false}};
    const bool has_spokes = !shapes[symbol].is_filled && symbol != SYMBOL_RING;
    const double radius = shapes[symbol].corners > 4 ? 3.6 : 4.8;
    cairo_new_path(cairo);
    for (int i = 0; i <= shapes[symbol].corners; i++) {
        const double angle =
            G_PI * (shapes[symbol].turn_deg / 180 + 2.0 * i / shapes[symbol].corners);
        if (has_spokes)
            cairo_move_to(cairo, x, y);
        cairo_line_to(cairo, x + radius * cos(angle), y + radius * sin(angle));
    }
    (shapes[symbol].is_filled ? cairo_fill : cairo_stroke)(cairo);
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

static void draw_cloud(const Panel *panel, const Plot *plot, const Series *series)
{
    const size_t count = series->points->len;
    const int width = (int)panel->box.width * CLOUD_PIXELS_PER_POINT,
              height = (int)panel->box.height * CLOUD_PIXELS_PER_POINT;
    cairo_surface_t *image = count > MAX_VECTOR_DOTS
                                 ? cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height)
                                 : NULL;
    for (size_t i = 0; i < count; i++) {
        /* By a prime stride, so that no subject or ear is drawn on top of all others. */
        const PlotPoint point = series_points(series)[i * 15485863 % count];
        const uint32_t rgb = plot->scale.label
                                 ? figure_scale_colour(plot, axis_share(&plot->scale, point.extra))
                                 : PALETTE[series->ink].rgb;
        const double across = axis_share(&panel->x, point.x),
                     down = 1 - axis_share(&panel->y, point.y);
        if (!(across >= 0 && across <= 1 && down >= 0 && down <= 1))
            continue;
        for (int corner = 0; image && corner < 4; corner++)
            set_pixel(image, (int)(across * width) + corner % 2, (int)(down * height) + corner / 2,
                      rgb);
        if (!image) {
            figure_set_colour(panel->cairo, rgb);
            cairo_arc(panel->cairo, panel_x(panel, point.x), panel_y(panel, point.y),
                      count > 300 ? 2.2 : 6, 0, 2 * G_PI);
            cairo_fill(panel->cairo);
        }
    }
    if (image)
        fill_with_image(panel, image);
}

static void draw_strokes(const Panel *panel, const Series *series)
{
    cairo_t *cairo = panel->cairo;
    const PlotPoint *points = series_points(series);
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
    cairo_set_line_width(cairo, 1.3);
    for (size_t i = 0; i < series->points->len; i++) {
        const double x = panel_x(panel, points[i].x), y = panel_y(panel, points[i].y);
        if (points[i].extra > 0 && isfinite(x + y)) {
            cairo_move_to(cairo, x, panel_y(panel, points[i].y - points[i].extra));
            cairo_line_to(cairo, x, panel_y(panel, points[i].y + points[i].extra));
            cairo_stroke(cairo);
        }
        if (series_is_marked_at(series, i) && isfinite(x + y))
            figure_draw_symbol(cairo, series->symbol, x, y);
    }
}

void figure_draw_data(const Panel *panel, const Plot *plot)
{
    cairo_save(panel->cairo);
    cairo_rectangle(panel->cairo, panel->box.x, panel->box.y, panel->box.width, panel->box.height);
    cairo_clip(panel->cairo);
    if (plot->heat.data)
        draw_heat(panel, plot);
    for (size_t i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        if (series->mark == MARK_DOTS)
            draw_cloud(panel, plot, series);
        else
            draw_strokes(panel, series);
    }
    cairo_restore(panel->cairo);
}
