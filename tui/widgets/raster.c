#include "tui/widgets/raster.h"

#include <math.h>
#include <uchar.h>

enum { DOTS_ACROSS = 2, DOTS_DOWN = 4 };

typedef struct Raster {
    const Canvas *canvas;
    Rect rect;
    const Axis *x, *y;
    int width, height; /* in dots */
    uint8_t *dots;     /* for each character */
} Raster;

typedef struct Spot {
    double x, y; /* in dots from the top left */
} Spot;

gunichar symbol_character(Symbol symbol)
{
    return U"●■▲◆×+○▼─"[symbol];
}

Glyph scale_glyph(Display display, bool is_heat, double share)
{
    const Ink ramp = ink_along(INK_RAMP, RAMP_INKS, share);
    const int step = (int)ramp - INK_RAMP;
    if (is_heat && display.colours == 256 && !display.is_ascii)
        return (Glyph){U'█', {.ink = ink_along(INK_HEAT, HEAT_INKS, share)}};
    if (is_heat)
        return (Glyph){(gunichar) " .:-=+*#%@" [step], { .ink = ramp }};
    return (Glyph){display.colours && !display.is_ascii ? U'█' : (gunichar)('0' + step),
                   {.ink = ramp}};
}

static Spot locate(const Raster *raster, double x, double y)
{
    return (Spot){axis_share(raster->x, x) * raster->width,
                  (1 - axis_share(raster->y, y)) * raster->height};
}

static bool is_inside(const Raster *raster, Spot spot)
{
    return spot.x >= 0 && spot.x < raster->width && spot.y >= 0 && spot.y < raster->height;
}

static int cell_of(const Raster *raster, int x, int y)
{
    return y / DOTS_DOWN * raster->rect.width + x / DOTS_ACROSS;
}

static void put(const Raster *raster, int cell, gunichar character, Style style)
{
    canvas_put(raster->canvas, raster->rect.x + cell % raster->rect.width,
               raster->rect.y + cell / raster->rect.width, character, style);
}

static void set_dot(const Raster *raster, int x, int y, Ink ink)
{
    static const uint8_t bits[DOTS_DOWN][DOTS_ACROSS] = {
        {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    const int cell = cell_of(raster, x, y);
    raster->dots[cell] |= bits[y % DOTS_DOWN][x % DOTS_ACROSS];
    put(raster, cell, U'⠀' + raster->dots[cell], (Style){.ink = ink});
}

static void draw_segment(const Raster *raster, Spot from, Spot to, Ink ink)
{
    const double length = MAX(fabs(to.x - from.x), fabs(to.y - from.y));
    const int steps = isfinite(length) ? (int)MIN(length, 16.0 * raster->width) + 1 : -1;
    for (int i = 0; i <= steps; i++) {
        const Spot spot = {from.x + (to.x - from.x) * i / steps,
                           from.y + (to.y - from.y) * i / steps};
        if (is_inside(raster, spot))
            set_dot(raster, (int)spot.x, (int)spot.y, ink);
    }
}

static void draw_strokes(const Raster *raster, const Series *series)
{
    const PlotPoint *points = series_points(series);
    for (size_t i = 0; i < series->points->len; i++) {
        const PlotPoint point = points[i];
        if (point.extra > 0)
            draw_segment(raster, locate(raster, point.x, point.y - point.extra),
                         locate(raster, point.x, point.y + point.extra), series->ink);
        if (series->mark == MARK_LINE ? i > 0 : series->mark == MARK_SEGMENTS && i % 2 == 1)
            draw_segment(raster, locate(raster, points[i - 1].x, points[i - 1].y),
                         locate(raster, point.x, point.y), series->ink);
    }
}

static void draw_symbols(const Raster *raster, const Series *series)
{
    for (size_t i = 0; i < series->points->len && series->mark != MARK_DOTS; i++) {
        const Spot spot = locate(raster, series_points(series)[i].x, series_points(series)[i].y);
        const Style style = {.ink = series->ink,
                             .flags = series->ink == INK_DEFAULT ? STYLE_BOLD : 0};
        if (series_is_marked_at(series, i) && is_inside(raster, spot))
            put(raster, cell_of(raster, (int)spot.x, (int)spot.y), symbol_character(series->symbol),
                style);
    }
}

typedef struct Tally {
    float sum;
    int count;
} Tally;

/* A dense cloud would be a solid blot, so it is dithered by density. A character has one colour,
 * which shows the mean of its points. */
static void draw_cloud(const Raster *raster, const Series *series, const Axis *scale)
{
    static const int dither[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    const int dot_count = raster->width * raster->height;
    g_autofree int *hits = g_new0(int, (size_t)dot_count);
    g_autofree Tally *tallies = g_new0(Tally, (size_t)dot_count / DOTS_ACROSS / DOTS_DOWN);
    double inside = 0, occupied = 0;
    for (size_t i = 0; i < series->points->len; i++) {
        const PlotPoint point = series_points(series)[i];
        const Spot spot = locate(raster, point.x, point.y);
        if (!is_inside(raster, spot))
            continue;
        Tally *tally = &tallies[cell_of(raster, (int)spot.x, (int)spot.y)];
        *tally = (Tally){tally->sum + point.extra, tally->count + 1};
        occupied += hits[(int)spot.y * raster->width + (int)spot.x]++ == 0;
        inside++;
    }
    const double full = inside > 2.5 * occupied ? 1.5 * inside / occupied : 0;
    for (int dot = 0; dot < dot_count; dot++) {
        const int x = dot % raster->width, y = dot / raster->width, cell = cell_of(raster, x, y);
        if (hits[dot] <= full * pow(dither[y % 4][x % 4] / 16.0, 2))
            continue;
        const Glyph glyph =
            scale->label
                ? scale_glyph(raster->canvas->display, false,
                              axis_share(scale, tallies[cell].sum / (float)tallies[cell].count))
                : (Glyph){U'█', {.ink = series->ink}};
        if (glyph.character == U'█')
            set_dot(raster, x, y, glyph.style.ink);
        else
            put(raster, cell, glyph.character, glyph.style);
    }
}

/* `across` and `down` are shares of the area. */
static double heat_share(const Plot *plot, double across, double down)
{
    const Matrix heat = plot->heat;
    return axis_share(
        &plot->scale,
        matrix_row(heat,
                   (size_t)((1 - down) * (double)heat.rows))[(size_t)(across * (double)heat.cols)]);
}

static void draw_heat(const Raster *raster, const Plot *plot)
{
    const Rect rect = raster->rect;
    for (int cell = 0; cell < rect.width * rect.height; cell++) {
        const int row = cell / rect.width;
        const double across = (cell % rect.width + 0.5) / rect.width;
        const double upper = heat_share(plot, across, (row + 0.25) / rect.height),
                     lower = heat_share(plot, across, (row + 0.75) / rect.height);
        const Glyph glyph = scale_glyph(raster->canvas->display, true, (upper + lower) / 2);
        if (glyph.character == U'█')
            put(raster, cell, U'▄',
                (Style){ink_along(INK_HEAT, HEAT_INKS, lower),
                        ink_along(INK_HEAT, HEAT_INKS, upper), 0});
        else
            put(raster, cell, glyph.character, glyph.style);
    }
}

void raster_draw(const Canvas *canvas, Rect rect, const Plot *plot, const Axis *x, const Axis *y)
{
    g_autofree uint8_t *dots = g_new0(uint8_t, (size_t)rect.width * (size_t)rect.height);
    const Raster raster = {canvas, rect, x, y, rect.width * DOTS_ACROSS, rect.height * DOTS_DOWN,
                           dots};
    if (plot->heat.data)
        draw_heat(&raster, plot);
    for (size_t i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        /* A line over a cloud shows only if it has its characters to itself. */
        if (i > 0 && ((const Series *)plot->series->pdata[i - 1])->mark == MARK_DOTS)
            memset(dots, 0, (size_t)rect.width * (size_t)rect.height);
        if (series->mark == MARK_DOTS)
            draw_cloud(&raster, series, &plot->scale);
        else
            draw_strokes(&raster, series);
    }
    for (size_t i = 0; i < plot->series->len; i++)
        draw_symbols(&raster, plot->series->pdata[i]);
}
