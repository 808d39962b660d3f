#include "tui/graphics/strips.h"

#include "report/annotations.h"
#include "report/figure_pixels.h"
#include "tui/graphics/bitmap.h"

/* xterm cuts a sixel image off at 1000 pixels, and a wider strip would hold up a slow line. */
enum { MOST_SIDE = 900, FIRST_KITTY_NUMBER = 1000, MOST_COLUMNS = 4096, MOST_ERASING_BYTES = 1000 };

typedef struct Drawing {
    Picture picture;
    uint64_t digest;
    Bitmap *bitmap; /* NULL until it is drawn */
} Drawing;

typedef struct Strip {
    Rect rect;
    const Drawing *drawing;
    bool is_shown, is_current; /* something was sent; and it is what the drawing has */
    uint64_t digest;           /* of what was sent */
} Strip;

struct Strips {
    PixelFormat format;
    GPtrArray *drawings;
    GArray *strips;
    size_t next; /* sending goes round, so that constant change does not starve the last strips */
    size_t bytes_per_strip; /* of late */
};

static void drawing_free(void *data)
{
    Drawing *drawing = data;
    plot_free(drawing->picture.plot);
    g_clear_pointer(&drawing->bitmap, bitmap_free);
    g_free(drawing);
}

Strips *strips_new(PixelFormat format)
{
    Strips *strips = g_new(Strips, 1);
    *strips = (Strips){.format = format,
                       .drawings = g_ptr_array_new_with_free_func(drawing_free),
                       .strips = g_array_new(false, false, sizeof(Strip)),
                       .bytes_per_strip = 2000};
    return strips;
}

static Strip *strip_at(const GArray *strips, size_t index)
{
    return &g_array_index(strips, Strip, index);
}

static unsigned kitty_number(Rect rect)
{
    return (unsigned)(FIRST_KITTY_NUMBER + rect.y * MOST_COLUMNS + rect.x);
}

static void append_move(GString *out, Rect rect)
{
    g_string_append_printf(out, "\033[%d;%dH", rect.y + 1, rect.x + 1);
}

static void append_erasure(const Strips *strips, const Strip *strip, GString *out)
{
    if (!strip->is_shown)
        return;
    if (strips->format.protocol == GRAPHICS_KITTY) {
        g_string_append_printf(out, "\033_Ga=d,d=I,q=2,i=%u\033\\", kitty_number(strip->rect));
    } else {
        append_move(out, strip->rect);
        g_string_append_printf(out, "\033[%dX", strip->rect.width);
    }
}

void strips_free(Strips *strips, GString *out)
{
    for (size_t i = 0; i < strips->strips->len; i++)
        append_erasure(strips, strip_at(strips->strips, i), out);
    g_array_unref(strips->strips);
    g_ptr_array_unref(strips->drawings);
    g_free(strips);
}

static bool rect_equals(Rect a, Rect b)
{
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

/* It takes over the pixels of an earlier one that looks the same. */
static Drawing *drawing_new(const Picture *picture, const GPtrArray *earlier)
{
    Drawing *drawing = g_new(Drawing, 1);
    Plot *plot = plot_ref(picture->plot);
    *drawing = (Drawing){{picture->rect, plot, picture->is_colour_bar},
                         picture->is_colour_bar ? plot_colour_map(plot).first : plot_digest(plot),
                         NULL};
    for (size_t i = 0; i < earlier->len; i++) {
        Drawing *other = earlier->pdata[i];
        if (rect_equals(other->picture.rect, picture->rect) && other->digest == drawing->digest)
            drawing->bitmap = g_steal_pointer(&other->bitmap);
    }
    return drawing;
}

static bool is_uncovered(const Canvas *canvas, int x, int y)
{
    return rect_contains(canvas->area, x, y) &&
           canvas->glyphs[y * canvas->area.width + x].style.flags & STYLE_PICTURE;
}

/* Column by column, so that strips that follow each other can go as one image. */
static void cut_strips(const Canvas *canvas, const Drawing *drawing, int most_width, GArray *strips)
{
    Rect rest = drawing->picture.rect;
    for (int columns = (rest.width + most_width - 1) / most_width; columns > 0; columns--) {
        const Rect column = rect_cut_left(&rest, rest.width / columns);
        for (int y = column.y; y < column.y + column.height; y++) {
            for (int x = column.x; x < column.x + column.width; x++) {
                Strip strip = {.rect = {x, y, 0, 1}, .drawing = drawing};
                for (; x < column.x + column.width && is_uncovered(canvas, x, y); x++)
                    strip.rect.width++;
                if (strip.rect.width > 0)
                    g_array_append_val(strips, strip);
            }
        }
    }
}

/* A plot that moves stays until it is replaced. Under another title or legend it would mislead. */
static bool may_stand_in(const Drawing *old, const Drawing *new)
{
    const Plot *before = old->picture.plot, *now = new->picture.plot;
    return old->digest == new->digest || (g_str_equal(before->title, now->title) &&
                                          g_strcmp0(before->scale.label, now->scale.label) == 0);
}

static Strip *successor_of(const Strip *old, const GArray *strips)
{
    for (size_t i = 0; i < strips->len; i++) {
        Strip *strip = strip_at(strips, i);
        if (rect_equals(strip->rect, old->rect) && may_stand_in(old->drawing, strip->drawing))
            return strip;
    }
    return NULL;
}

void strips_follow(Strips *strips, const Canvas *canvas, GString *out)
{
    g_autoptr(GPtrArray) old_drawings = strips->drawings;
    g_autoptr(GArray) old_strips = strips->strips;
    strips->drawings = g_ptr_array_new_with_free_func(drawing_free);
    strips->strips = g_array_new(false, false, sizeof(Strip));
    for (size_t i = 0; canvas->pictures && i < canvas->pictures->len; i++) {
        Drawing *drawing = drawing_new(&g_array_index(canvas->pictures, Picture, i), old_drawings);
        g_ptr_array_add(strips->drawings, drawing);
        cut_strips(canvas, drawing, MAX(MOST_SIDE / strips->format.cell_width, 1), strips->strips);
    }
    const size_t start = out->len;
    for (size_t i = 0; i < old_strips->len; i++) {
        const Strip *old = strip_at(old_strips, i);
        Strip *strip = successor_of(old, strips->strips);
        if (!strip) {
            append_erasure(strips, old, out);
            continue;
        }
        strip->is_shown = old->is_shown;
        strip->digest = old->digest;
        strip->is_current = old->is_current && strip->drawing->digest == old->drawing->digest &&
                            rect_equals(strip->drawing->picture.rect, old->drawing->picture.rect);
    }
    /* These bytes go before the text that answers a key, and kitty can erase all in a few. */
    if (strips->format.protocol == GRAPHICS_KITTY && out->len - start > MOST_ERASING_BYTES) {
        g_string_append(g_string_truncate(out, start), "\033_Ga=d,d=A,q=2\033\\");
        for (size_t i = 0; i < strips->strips->len; i++)
            strip_at(strips->strips, i)->is_shown = strip_at(strips->strips, i)->is_current = false;
    }
}

bool strips_are_sent(const Strips *strips)
{
    for (size_t i = 0; i < strips->strips->len; i++) {
        if (!strip_at(strips->strips, i)->is_current)
            return false;
    }
    return true;
}

static void draw(Drawing *drawing, PixelFormat format)
{
    const Picture *picture = &drawing->picture;
    const PixelSpace space = {picture->rect.width * format.cell_width,
                              picture->rect.height * format.cell_height, format.cell_height,
                              format.background};
    cairo_surface_t *image = picture->is_colour_bar ? colour_bar_as_pixels(picture->plot, space)
                                                    : plot_as_pixels(picture->plot, space);
    drawing->bitmap = bitmap_new(image, format.background, format.is_opaque, format.colours);
}

/* Of so many rows from the strip down, in its drawing. */
static Rect pixels_of(const Strips *strips, const Strip *strip, int rows)
{
    const Rect whole = strip->drawing->picture.rect;
    const int width = strips->format.cell_width, height = strips->format.cell_height;
    return (Rect){(strip->rect.x - whole.x) * width, (strip->rect.y - whole.y) * height,
                  strip->rect.width * width, rows * height};
}

/* Whether it must be sent. If so, it is taken as sent, and is erased where sixels would add to it.
 */
static bool take_change(const Strips *strips, Strip *strip, GString *out)
{
    if (strip->is_current)
        return false;
    strip->is_current = true;
    const uint64_t digest = bitmap_digest(strip->drawing->bitmap, pixels_of(strips, strip, 1));
    if (strip->is_shown && digest == strip->digest)
        return false;
    if (strips->format.protocol == GRAPHICS_SIXEL)
        append_erasure(strips, strip, out);
    strip->is_shown = true;
    strip->digest = digest;
    return true;
}

static bool lies_under(const Strip *strip, const Strip *first, int rows)
{
    const Rect wanted = {first->rect.x, first->rect.y + rows, first->rect.width, 1};
    return strip->drawing == first->drawing && rect_equals(strip->rect, wanted);
}

/* Sixels go in as few images as may be: each repeats its colours, and xterm keeps only 16. */
static void append_sixels(Strips *strips, const Strip *first, size_t bytes, GString *out)
{
    const size_t start = out->len, most = MIN(bytes / strips->bytes_per_strip,
                                              (size_t)(MOST_SIDE / strips->format.cell_height));
    int rows = 1;
    for (; (size_t)rows < most && strips->next < strips->strips->len; rows++, strips->next++) {
        Strip *strip = strip_at(strips->strips, strips->next);
        if (!lies_under(strip, first, rows) || !take_change(strips, strip, out))
            break;
    }
    append_move(out, first->rect);
    bitmap_append_sixel(first->drawing->bitmap, pixels_of(strips, first, rows), out);
    /* It falls slowly, since a dense part may follow an empty one. */
    strips->bytes_per_strip =
        MAX((out->len - start) / (size_t)rows, strips->bytes_per_strip * 15 / 16 + 1);
}

bool strips_draw_next(Strips *strips)
{
    for (size_t i = 0; i < strips->drawings->len; i++) {
        Drawing *drawing = strips->drawings->pdata[i];
        if (!drawing->bitmap) {
            draw(drawing, strips->format);
            return true;
        }
    }
    return false;
}

void strips_append(Strips *strips, size_t bytes, GString *out)
{
    for (size_t tries = strips->strips->len, last = 0; tries > 0 && out->len + last <= bytes;
         tries--) {
        strips->next %= strips->strips->len;
        Strip *strip = strip_at(strips->strips, strips->next++);
        const size_t start = out->len;
        if (!take_change(strips, strip, out))
            continue;
        if (strips->format.protocol == GRAPHICS_SIXEL) {
            append_sixels(strips, strip, bytes - start, out);
            last = strips->bytes_per_strip;
        } else {
            append_move(out, strip->rect);
            bitmap_append_kitty(strip->drawing->bitmap, pixels_of(strips, strip, 1),
                                kitty_number(strip->rect), strip->rect.width, out);
            last = out->len - start;
        }
    }
    if (strips_are_sent(strips))
        strips->next = 0;
}
