#include "tui/widgets/raster.h"

#include "report/annotations.h"
#include "tui/widgets/symbol_rows.h"

#include <math.h>
#include <uchar.h>

enum { DOTS_ACROSS = 2, DOTS_DOWN = 4, FEW_DOTS = 300, CELLS_PER_SYMBOL = 7 };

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
    return U"●■▲◆×+○▼□★△◇▽◄►☆◁▷Y◎─"[symbol];
}

gunichar dot_character(Symbol symbol)
{
    return symbol == SYMBOL_NONE ? U'·' : symbol_character(symbol);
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

/* The ends of an axis belong to its first and last dots. */
static double dots_along(double share, int count)
{
    return share_is_inside(share) ? CLAMP(share * count, 0, count - 1e-3) : share * count;
}

static Spot locate(const Raster *raster, double x, double y)
{
    return (Spot){dots_along(axis_share(raster->x, x), raster->width),
                  dots_along(1 - axis_share(raster->y, y), raster->height)};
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
        if (series->mark == MARK_LINE ? i > 0 : series->mark == MARK_SEGMENTS && i % 2 == 1)
            draw_segment(raster, locate(raster, points[i - 1].x, points[i - 1].y),
                         locate(raster, point.x, point.y), series->ink);
    }
}

/* A solid bar, to the nearest half of a row. Lines show through it. */
static void draw_bar(const Raster *raster, PlotPoint point, Ink ink)
{
    const Spot top = locate(raster, point.x, point.y + point.extra),
               bottom = locate(raster, point.x, point.y - point.extra);
    if (!is_inside(raster, (Spot){top.x, 0}) || !(top.y < raster->height))
        return;
    const int first = (int)lround(fmax(top.y, 0) / 2),
              end = (int)lround(fmax(fmin(bottom.y, raster->height), 0) / 2);
    for (int row = first / 2; first < end && 2 * row < end; row++) {
        gunichar character = U'┃';
        if (2 * row < first)
            character = U'╻';
        else if (2 * row + 1 == end)
            character = U'╹';
        const int cell = cell_of(raster, (int)top.x, row * DOTS_DOWN);
        if (!raster->dots[cell])
            put(raster, cell, character, (Style){.ink = ink});
    }
}

/* Draws the bars, and adds the symbols to an array of Placed. */
static void place_symbols(const Raster *raster, const Series *series, GArray *symbols)
{
    for (size_t i = 0; i < series->points->len && series->mark != MARK_DOTS; i++) {
        const PlotPoint point = series_points(series)[i];
        const bool is_marked = series_is_marked_at(series, i);
        if (point.extra > 0 && (is_marked || series->symbol == SYMBOL_NONE))
            draw_bar(raster, point, series->ink);
        const Spot spot = locate(raster, point.x, point.y);
        if (!is_marked || !is_inside(raster, spot))
            continue;
        const Placed placed = {
            .group = axis_name_count(raster->x) ? roundf(point.x) : point.x,
            .row = spot.y / DOTS_DOWN,
            .column = (int)spot.x / DOTS_ACROSS,
            .order = symbols->len,
            .glyph = {symbol_character(series->symbol),
                      {.ink = series->ink, .flags = series->ink == INK_DEFAULT ? STYLE_BOLD : 0}}};
        g_array_append_val(symbols, placed);
    }
}

static void draw_symbols(const Raster *raster, const Plot *plot)
{
    g_autoptr(GArray) symbols = g_array_new(false, false, sizeof(Placed));
    for (size_t i = 0; i < plot->series->len; i++)
        place_symbols(raster, plot->series->pdata[i], symbols);
    symbols_share_rows(symbols);
    for (size_t i = 0; i < symbols->len; i++) {
        const Placed *placed = &g_array_index(symbols, Placed, i);
        put(raster, (int)placed->row * raster->rect.width + placed->column, placed->glyph.character,
            placed->glyph.style);
    }
}

/* An arrow, the series' symbol and the value, moved inwards until it covers no other. */
static void draw_clip(const Raster *raster, const Clip *clip, uint8_t *is_taken)
{
    const Rect rect = raster->rect;
    const int width = MIN((int)strlen(clip->text) + 2, rect.width);
    const int column = MIN((int)(clip->across * rect.width), rect.width - width);
    int row = MIN((int)((1 - clip->up) * rect.height), rect.height - 1);
    const int inwards = clip->up > 0.5 ? 1 : -1;
    for (; row >= 0 && row < rect.height; row += inwards) {
        const int cell = row * rect.width + column;
        if (memchr(is_taken + cell, true, (size_t)width))
            continue;
        memset(is_taken + cell, true, (size_t)width);
        const Style style = {.ink = clip->ink, .flags = STYLE_BOLD};
        put(raster, cell, symbol_character(clip->symbol), style);
        put(raster, cell + 1, U"↑↓←→"[clip->edge], style);
        Rect line = {rect.x + column + 2, rect.y + row, width - 2, 1};
        canvas_write(raster->canvas, &line, style, clip->text);
        return;
    }
}

/* The dots in one character. */
typedef struct DotCount {
    float sum;
    int count;
    int of_category[SERIES_INKS + 1];
    size_t commonest;
} DotCount;

static void dot_count_add(DotCount *tally, PlotPoint dot)
{
    const size_t category = category_of(dot);
    tally->sum += dot.extra;
    tally->count++;
    if (++tally->of_category[category] > tally->of_category[tally->commonest])
        tally->commonest = category;
}

/* A character has one colour: the mean of its points on a scale, or their commonest category. A
 * full block stands for dots in that colour. */
static Glyph cloud_glyph(const Raster *raster, const Plot *plot, const Series *series,
                         const DotCount *tally)
{
    if (plot->has_categories)
        return (Glyph){U'█', {.ink = category_ink(tally->commonest)}};
    if (!plot->scale.label)
        return (Glyph){U'█', {.ink = series->ink}};
    return scale_glyph(raster->canvas->display, false,
                       axis_share(&plot->scale, tally->sum / (float)tally->count));
}

/* Dots show a shape more finely than symbols do, so a large cloud in full colour has a symbol in
 * only some of each category's characters. */
static void draw_category_symbols(const Raster *raster, const Series *series,
                                  const DotCount *tallies)
{
    const Display display = raster->canvas->display;
    const bool is_sampled =
        display.colours == 256 && !display.is_ascii && series->points->len > FEW_DOTS;
    int seen[SERIES_INKS + 1] = {0};
    for (int cell = 0; cell < raster->rect.width * raster->rect.height; cell++) {
        const size_t category = tallies[cell].commonest;
        if (tallies[cell].count > 0 && (!is_sampled || seen[category]++ % CELLS_PER_SYMBOL == 0))
            put(raster, cell, dot_character(category_symbol(category)),
                (Style){.ink = category_ink(category)});
    }
}

/* A dense cloud would be a solid blot, so it is dithered by density. */
static void draw_cloud(const Raster *raster, const Plot *plot, const Series *series)
{
    static const int dither[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    const int dot_count = raster->width * raster->height;
    g_autofree int *hits = g_new0(int, (size_t)dot_count);
    g_autofree DotCount *tallies = g_new0(DotCount, (size_t)dot_count / DOTS_ACROSS / DOTS_DOWN);
    double inside = 0, occupied = 0;
    for (size_t i = 0; i < series->points->len; i++) {
        const PlotPoint point = series_points(series)[i];
        const Spot spot = locate(raster, point.x, point.y);
        if (!is_inside(raster, spot))
            continue;
        dot_count_add(&tallies[cell_of(raster, (int)spot.x, (int)spot.y)], point);
        occupied += hits[(int)spot.y * raster->width + (int)spot.x]++ == 0;
        inside++;
    }
    const double full = inside > 2.5 * occupied ? 1.5 * inside / occupied : 0;
    for (int dot = 0; dot < dot_count; dot++) {
        const int x = dot % raster->width, y = dot / raster->width, cell = cell_of(raster, x, y);
        if (hits[dot] <= full * pow(dither[y % 4][x % 4] / 16.0, 2))
            continue;
        const Glyph glyph = cloud_glyph(raster, plot, series, &tallies[cell]);
        if (glyph.character == U'█')
            set_dot(raster, x, y, glyph.style.ink);
        else
            put(raster, cell, glyph.character, glyph.style);
    }
    if (plot->has_categories)
        draw_category_symbols(raster, series, tallies);
}

/* `across` and `down` are shares of the area. */
static double heat_share(const Plot *plot, double across, double down)
{
    const size_t row = (size_t)((1 - down) * (double)plot->heat.rows),
                 column = (size_t)(across * (double)plot->heat.cols);
    return axis_share(&plot->scale, matrix_row(plot->heat, row)[column]);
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
            draw_cloud(&raster, plot, series);
        else
            draw_strokes(&raster, series);
    }
    draw_symbols(&raster, plot);
    g_autoptr(GArray) clips = plot_clips(plot, x, y);
    g_autofree uint8_t *is_taken = g_new0(uint8_t, (size_t)rect.width * (size_t)rect.height);
    for (size_t i = 0; i < clips->len; i++)
        draw_clip(&raster, &g_array_index(clips, Clip, i), is_taken);
}
