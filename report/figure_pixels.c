#include "report/figure_pixels.h"

#include "report/figure_legend.h"
#include "report/figure_panel.h"

#include <math.h>

/* Smaller text than this many pixels to the unit cannot be read. */
static const double LEAST_SCALE = 0.8;

enum { LEAST_BOX = 24 };

static Painter screen_painter(cairo_surface_t *image, PixelSpace space)
{
    const double scale = fmax(0.95 * space.line_height / FIGURE_LINE, LEAST_SCALE);
    Painter painter = painter_new(image, scale, space.background);
    painter.pixel = 1 / scale;
    return painter;
}

static Margins margins_for(const Painter *painter, const Plot *plot, cairo_rectangle_t cell)
{
    Margins margins = {0};
    if (plot->hides_axes)
        return margins;
    /* The second time, labels wrap to the box that the first has left. */
    for (int round = 0; round < 2; round++)
        margins_widen(&margins, painter, plot, cell.width, cell.height);
    return margins;
}

static bool has_room(Margins margins, cairo_rectangle_t cell)
{
    const cairo_rectangle_t box = margins_inside(margins, cell);
    return box.width >= fmax(LEAST_BOX, cell.width / 2) &&
           box.height >= fmax(LEAST_BOX, cell.height / 3);
}

cairo_surface_t *plot_as_pixels(const Plot *plot, PixelSpace space)
{
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, space.width, space.height);
    g_auto(Painter) painter = screen_painter(image, space);
    const cairo_rectangle_t cell = {0, 0, space.width * painter.pixel,
                                    space.height * painter.pixel};
    Plot bare = *plot;
    bare.title = bare.subtitle = NULL;
    /* In a cramped place the axes give up their names, and then their numbers. */
    Margins margins = margins_for(&painter, &bare, cell);
    for (int step = 0; step < 2 && !has_room(margins, cell); step++) {
        bare.x.label = bare.y.label = NULL;
        bare.hides_axes |= step > 0;
        margins = margins_for(&painter, &bare, cell);
    }
    figure_draw_panel(&painter, &bare, cell, margins);
    return image;
}

cairo_surface_t *colour_bar_as_pixels(const Plot *plot, PixelSpace space)
{
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, space.width, space.height);
    g_auto(Painter) painter = painter_new(image, 1, space.background);
    const int margin = space.height / 6;
    figure_draw_colours(&painter, plot,
                        (cairo_rectangle_t){0, margin, space.width, space.height - 2 * margin});
    return image;
}

/* As FNV-1a, but a word at a time, with a shift that brings the high bits down. */
uint64_t digest_add(uint64_t digest, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof digest) {
        uint64_t word = 0;
        if (size - done >= sizeof word)
            memcpy(&word, (const char *)bytes + done, sizeof word);
        else
            memcpy(&word, (const char *)bytes + done, size - done);
        digest = (digest ^ word) * 0x9e3779b97f4a7c15U + 1;
        digest ^= digest >> 29;
    }
    return digest;
}

static uint64_t add_text(uint64_t digest, const char *text)
{
    return text ? digest_add(digest, text, strlen(text) + 1) : digest + 1;
}

#define ADD_NUMBERS(digest, ...)                                                                   \
    digest_add(digest, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}))

static uint64_t add_axis(uint64_t digest, const Axis *axis)
{
    for (size_t i = 0; i < axis_name_count(axis); i++)
        digest = add_text(digest, axis_name(axis, i));
    return ADD_NUMBERS(add_text(digest, axis->label), axis->min, axis->max, axis->is_log,
                       axis->is_whole, axis->is_angle, axis->unit, axis->origin);
}

uint64_t plot_digest(const Plot *plot)
{
    uint64_t digest = ADD_NUMBERS(0, plot->hides_axes, plot->keeps_shape, plot->is_window,
                                  plot->has_categories, plot->is_grey);
    digest = add_axis(add_axis(add_axis(digest, &plot->x), &plot->y), &plot->scale);
    for (size_t i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        digest = ADD_NUMBERS(digest, series->mark, series->ink, series->symbol, series->is_strong);
        digest = digest_add(digest, series->points->data, series->points->len * sizeof(PlotPoint));
    }
    for (size_t i = 0; i < plot->labels->len; i++) {
        const PlotLabel *label = &g_array_index(plot->labels, PlotLabel, i);
        digest = ADD_NUMBERS(add_text(digest, label->text), label->x, label->y);
    }
    for (size_t i = 0; plot->tiles && i < axis_name_count(&plot->x) * axis_name_count(&plot->y);
         i++)
        digest = ADD_NUMBERS(digest, plot->tiles[i].value, plot->tiles[i].is_marked);
    for (size_t row = 0; row < plot->heat.rows; row++)
        digest = digest_add(digest, matrix_row(plot->heat, row), plot->heat.cols * sizeof(float));
    return digest;
}
