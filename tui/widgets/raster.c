#include "tui/widgets/raster.h"

#include "report/annotations.h"
#include "tui/widgets/symbol_rows.h"

#include <math.h>

enum { DOTS_ACROSS = 2, DOTS_DOWN = 4 };

/* How often a long line shows its symbol: once to name its colour, or often in place of one. */
enum { SYMBOLS_IN_COLOUR = 1, SYMBOLS_WITHOUT = 5 };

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

static bool has_full_colour(Display display)
{
    return display.colours == 256 && !display.is_ascii;
}

Glyph scale_glyph(Display display, const Plot *plot, double share)
{
    const ColourMap map = plot_colour_map(plot);
    const Ink ramp = ink_along(INK_RAMP, RAMP_INKS, share);
    const int step = (int)ramp - INK_RAMP;
    if (has_full_colour(display))
        return (Glyph){U'█', {.ink = ink_along(map.first, map.count, share)}};
    if (plot->heat.data)
        return (Glyph){(gunichar) " .:-=+*#%@" [step],
                       { .ink = plot->is_grey ? INK_DEFAULT : ramp }};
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

static uint8_t dot_bit(int x, int y)
{
    static const uint8_t bits[DOTS_DOWN][DOTS_ACROSS] = {
        {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    return bits[y % DOTS_DOWN][x % DOTS_ACROSS];
}

static void add_dots(const Raster *raster, int cell, uint8_t bits, Style style)
{
    raster->dots[cell] |= bits;
    put(raster, cell, U'⠀' + raster->dots[cell], style);
}

static void draw_segment(const Raster *raster, Spot from, Spot to, const Series *series)
{
    const double length = MAX(fabs(to.x - from.x), fabs(to.y - from.y));
    const int steps = isfinite(length) ? (int)MIN(length, 16.0 * raster->width) + 1 : -1;
    for (int i = 0; i <= steps; i++) {
        const Spot spot = {from.x + (to.x - from.x) * i / steps,
                           from.y + (to.y - from.y) * i / steps};
        if (!is_inside(raster, spot))
            continue;
        const int x = (int)spot.x, y = (int)spot.y;
        /* A strong line is two dots thick. */
        add_dots(raster, cell_of(raster, x, y), dot_bit(x, y) | dot_bit(x, y ^ series->is_strong),
                 (Style){.ink = series->ink, .flags = series->is_strong ? STYLE_BOLD : 0});
    }
}

static void draw_strokes(const Raster *raster, const Series *series)
{
    const PlotPoint *points = series_points(series);
    for (size_t i = 0; i < series->points->len; i++) {
        const PlotPoint point = points[i];
        if (series->mark == MARK_LINE ? i > 0 : series->mark == MARK_SEGMENTS && i % 2 == 1)
            draw_segment(raster, locate(raster, points[i - 1].x, points[i - 1].y),
                         locate(raster, point.x, point.y), series);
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
        const bool is_marked = series_is_marked_at(
            series, i,
            has_full_colour(raster->canvas->display) ? SYMBOLS_IN_COLOUR : SYMBOLS_WITHOUT);
        if (point.extra > 0 &&
            (series->symbol == SYMBOL_NONE || series_is_marked_at(series, i, SYMBOLS_WITHOUT)))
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

static void draw_symbols(const Raster *raster, const GPtrArray *layers)
{
    g_autoptr(GArray) symbols = g_array_new(false, false, sizeof(Placed));
    for (size_t i = 0; i < layers->len; i++)
        place_symbols(raster, layers->pdata[i], symbols);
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

/* A dot's class is its category, or its step on the scale. */
enum { DOT_CLASSES = SERIES_INKS + 1 };

typedef struct CellDots {
    uint8_t bits;
    int count, of_class[DOT_CLASSES];
} CellDots;

static size_t class_of(const Plot *plot, PlotPoint dot)
{
    if (plot->has_categories)
        return category_of(dot);
    if (!plot->scale.label)
        return 0;
    return ink_along(INK_RAMP, RAMP_INKS, axis_share(&plot->scale, dot.extra)) - INK_RAMP;
}

/* A character has one colour, so mixed ones take turns, as in error diffusion. Each class is owed
 * its share of every character, and of those present, the one that is owed most gets it. */
static size_t class_in_turn(const CellDots *cell, double *owed)
{
    size_t chosen = DOT_CLASSES;
    for (size_t i = 0; i < DOT_CLASSES; i++) {
        owed[i] += cell->of_class[i] / (double)cell->count;
        if (cell->of_class[i] > 0 && (chosen == DOT_CLASSES || owed[i] > owed[chosen]))
            chosen = i;
    }
    owed[chosen]--;
    return chosen;
}

static Glyph category_glyph(size_t category)
{
    return (Glyph){dot_character(category_symbol(category)), {.ink = category_ink(category)}};
}

/* A full block stands for braille dots in that colour, which show a shape more finely than
 * symbols do. */
static Glyph class_glyph(Display display, const Plot *plot, const Series *series, size_t class)
{
    if (plot->has_categories && has_full_colour(display) && series->points->len > FEW_DOTS)
        return (Glyph){U'█', {.ink = category_ink(class)}};
    if (plot->has_categories)
        return category_glyph(class);
    if (!plot->scale.label)
        return (Glyph){U'█', {.ink = series->ink}};
    return scale_glyph(display, plot, ((double)class + 0.5) / RAMP_INKS);
}

/* Only on a character that the category has anyway, so that its share stays as it is. */
static void draw_category_middles(const Raster *raster, const Series *series,
                                  const uint8_t *classes)
{
    const int width = raster->rect.width;
    g_autoptr(GArray) middles = category_middles(series);
    for (size_t i = 0; i < middles->len; i++) {
        const PlotPoint middle = g_array_index(middles, PlotPoint, i);
        const Spot spot = locate(raster, middle.x, middle.y);
        int nearest = -1;
        double least = INFINITY;
        for (int cell = 0; cell < width * raster->rect.height; cell++) {
            const int row = cell / width;
            const double distance = hypot((cell % width + 0.5) * DOTS_ACROSS - spot.x,
                                          (row + 0.5) * DOTS_DOWN - spot.y);
            if (classes[cell] == category_of(middle) && distance < least) {
                least = distance;
                nearest = cell;
            }
        }
        const Glyph glyph = category_glyph(category_of(middle));
        if (nearest >= 0)
            put(raster, nearest, glyph.character, glyph.style);
    }
}

static void draw_cloud(const Raster *raster, const Plot *plot, const Series *series)
{
    const int cell_count = raster->rect.width * raster->rect.height;
    g_autofree CellDots *cells = g_new0(CellDots, (size_t)cell_count);
    g_autofree uint8_t *classes = g_new(uint8_t, (size_t)cell_count);
    for (size_t i = 0; i < series->points->len; i++) {
        const PlotPoint point = series_points(series)[i];
        const Spot spot = locate(raster, point.x, point.y);
        if (!is_inside(raster, spot))
            continue;
        CellDots *cell = &cells[cell_of(raster, (int)spot.x, (int)spot.y)];
        cell->bits |= dot_bit((int)spot.x, (int)spot.y);
        cell->of_class[class_of(plot, point)]++;
        cell->count++;
    }
    double owed[DOT_CLASSES] = {0};
    for (int i = 0; i < cell_count; i++) {
        classes[i] = (uint8_t)(cells[i].count > 0 ? class_in_turn(&cells[i], owed) : DOT_CLASSES);
        if (cells[i].count == 0)
            continue;
        const Glyph glyph = class_glyph(raster->canvas->display, plot, series, classes[i]);
        if (glyph.character == U'█')
            add_dots(raster, i, cells[i].bits, glyph.style);
        else
            put(raster, i, glyph.character, glyph.style);
    }
    if (plot->has_categories)
        draw_category_middles(raster, series, classes);
}

/* As a share of the scale. A picture that is too large is averaged, or it would lose thin lines. */
static double heat_share(const Raster *raster, const Plot *plot, int column, double row)
{
    const int side = plot->is_grey ? 3 : 1;
    double sum = 0;
    for (int down = 0; down < side; down++) {
        for (int across = 0; across < side; across++) {
            const double x = (column + (across + 0.5) / side) / raster->rect.width,
                         y = 1 - (row + (down + 0.5) / side / 2) / raster->rect.height;
            sum += plot_heat_at(plot, raster->x->min + x * (raster->x->max - raster->x->min),
                                raster->y->min + y * (raster->y->max - raster->y->min));
        }
    }
    return axis_share(&plot->scale, sum / side / side);
}

static void draw_heat(const Raster *raster, const Plot *plot)
{
    const Display display = raster->canvas->display;
    const Rect rect = raster->rect;
    for (int cell = 0; cell < rect.width * rect.height; cell++) {
        const int row = cell / rect.width;
        const double upper = heat_share(raster, plot, cell % rect.width, row),
                     lower = heat_share(raster, plot, cell % rect.width, row + 0.5);
        if (isnan(upper) && isnan(lower))
            continue;
        const Glyph high = scale_glyph(display, plot, upper),
                    low = scale_glyph(display, plot, isnan(lower) ? upper : lower);
        if (low.character != U'█')
            put(raster, cell, low.character, low.style);
        else if (isnan(lower))
            put(raster, cell, U'▀', high.style);
        else
            put(raster, cell, U'▄', (Style){low.style.ink, isnan(upper) ? 0 : high.style.ink, 0});
    }
}

/* Whether these characters of a row, and one on each side, have nothing drawn on them. */
static bool is_blank(const Raster *raster, Rect line, int own_column)
{
    const Canvas *canvas = raster->canvas;
    const Rect rect = raster->rect;
    if (!rect_contains(rect, line.x, line.y) ||
        !rect_contains(rect, line.x + line.width - 1, line.y))
        return false;
    for (int x = MAX(line.x - 1, rect.x); x < MIN(line.x + line.width + 1, rect.x + rect.width);
         x++) {
        if (x != own_column && rect_contains(canvas->area, x, line.y) &&
            canvas->glyphs[line.y * canvas->area.width + x].character != ' ')
            return false;
    }
    return true;
}

/* Right of its point, left of it, above or below: the first place where it covers nothing. */
static void draw_label(const Raster *raster, const PlotLabel *label)
{
    const Spot spot = locate(raster, label->x, label->y);
    if (!is_inside(raster, spot))
        return;
    const int x = raster->rect.x + (int)spot.x / DOTS_ACROSS,
              y = raster->rect.y + (int)spot.y / DOTS_DOWN, width = (int)text_width(label->text);
    Rect places[] = {{x + 1, y, width, 1},
                     {x - width, y, width, 1},
                     {x - width / 2, y - 1, width, 1},
                     {x - width / 2, y + 1, width, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        if (is_blank(raster, places[i], places[i].y == y ? x : -1)) {
            canvas_write(raster->canvas, &places[i], style_of(TONE_PLAIN), label->text);
            return;
        }
    }
}

void raster_draw(const Canvas *canvas, Rect rect, const Plot *plot, const Axis *x, const Axis *y)
{
    const size_t cell_count = (size_t)rect.width * (size_t)rect.height;
    g_autofree uint8_t *dots = g_new0(uint8_t, cell_count), *is_taken = g_new0(uint8_t, cell_count);
    const Raster raster = {canvas, rect, x, y, rect.width * DOTS_ACROSS, rect.height * DOTS_DOWN,
                           dots};
    if (plot->heat.data)
        draw_heat(&raster, plot);
    g_autoptr(GPtrArray) layers = plot_layers(plot);
    for (size_t i = 0; i < layers->len; i++) {
        const Series *series = layers->pdata[i];
        /* A line over a cloud, or a strong one, shows only if it has its characters to itself. */
        if (series->is_strong ||
            (i > 0 && ((const Series *)layers->pdata[i - 1])->mark == MARK_DOTS))
            memset(dots, 0, cell_count);
        if (series->mark == MARK_DOTS)
            draw_cloud(&raster, plot, series);
        else
            draw_strokes(&raster, series);
    }
    draw_symbols(&raster, layers);
    g_autoptr(GArray) clips = plot_clips(plot, x, y);
    for (size_t i = 0; i < clips->len; i++)
        draw_clip(&raster, &g_array_index(clips, Clip, i), is_taken);
    for (size_t i = 0; i < plot->labels->len; i++)
        draw_label(&raster, &g_array_index(plot->labels, PlotLabel, i));
}
