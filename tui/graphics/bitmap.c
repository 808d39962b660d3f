/* Sixel is described in the VT330/VT340 Programmer Reference Manual, volume 2, chapter 14, and the
 * other protocol in kitty's documentation. A slow line is the limit here, and for a dense cloud
 * chafa 1.12 sends over twice the bytes as sixels, and a hundred times as many to kitty. */
#include "tui/graphics/bitmap.h"

#include "report/figure_pixels.h"

#include <zlib.h>

/* Colours are first told apart by five bits of each of red, green and blue. */
enum { SHADES = 1 << 15, LEAST_DISTANCE = 9, NO_COLOUR = 0xff };

enum { BAND_ROWS = 6, KITTY_CHUNK = 4096, DEFLATE_LEVEL = 6 };

struct Bitmap {
    cairo_surface_t *image;
    bool is_opaque;
    int colour_count;
    uint32_t colours[BITMAP_MOST_COLOURS]; /* the first is the background */
    uint8_t colour_of[SHADES];
};

typedef struct Shade {
    uint32_t rgb, count;
} Shade;

#define SHADE_OF(rgb) (((rgb) >> 9 & 0x7c00) | ((rgb) >> 6 & 0x3e0) | ((rgb) >> 3 & 0x1f))

static const uint32_t *pixels_at(const Bitmap *bitmap, int x, int y)
{
    const uint32_t *pixels = (const void *)cairo_image_surface_get_data(bitmap->image);
    return pixels + (ptrdiff_t)y * cairo_image_surface_get_width(bitmap->image) + x;
}

static int commonest_first(const void *a, const void *b)
{
    const Shade *first = a, *second = b;
    return (first->count < second->count) - (first->count > second->count);
}

static GArray *shades_in(const Bitmap *bitmap)
{
    g_autofree Shade *all = g_new0(Shade, SHADES);
    const uint32_t *end = pixels_at(bitmap, 0, cairo_image_surface_get_height(bitmap->image));
    for (const uint32_t *pixel = pixels_at(bitmap, 0, 0); pixel < end; pixel++) {
        const uint32_t rgb = *pixel & 0xffffff;
        if (rgb != bitmap->colours[0] && all[SHADE_OF(rgb)].count++ == 0)
            all[SHADE_OF(rgb)].rgb = rgb;
    }
    GArray *shades = g_array_new(false, false, sizeof(Shade));
    for (size_t i = 0; i < SHADES; i++) {
        if (all[i].count > 0)
            g_array_append_val(shades, all[i]);
    }
    g_array_sort(shades, commonest_first);
    return shades;
}

/* Returns its squared distance. */
static int find_nearest(const Bitmap *bitmap, uint32_t rgb, uint8_t *nearest)
{
    int least = INT_MAX;
    for (int i = 0; i < bitmap->colour_count; i++) {
        const uint32_t other = bitmap->colours[i];
        const int red = (int)(rgb >> 16) - (int)(other >> 16),
                  green = (int)(rgb >> 8 & 0xff) - (int)(other >> 8 & 0xff),
                  blue = (int)(rgb & 0xff) - (int)(other & 0xff),
                  distance = red * red + green * green + blue * blue;
        if (distance < least) {
            least = distance;
            *nearest = (uint8_t)i;
        }
    }
    return least;
}

/* Leader clustering: a shade is kept if it is far from all that were. Unlike median cut, that keeps
 * the colour of a single point, and never makes up a blend. False if there are too many. */
static bool choose_colours(Bitmap *bitmap, const GArray *shades, int distance, int most)
{
    bitmap->colour_count = 1;
    for (size_t i = 0; i < shades->len; i++) {
        const uint32_t rgb = g_array_index(shades, Shade, i).rgb;
        if (find_nearest(bitmap, rgb, &(uint8_t){0}) <= distance * distance)
            continue;
        if (bitmap->colour_count == most)
            return false;
        bitmap->colours[bitmap->colour_count++] = rgb;
    }
    return true;
}

Bitmap *bitmap_new(cairo_surface_t *image, uint32_t background, bool is_opaque, int most_colours)
{
    Bitmap *bitmap = g_new0(Bitmap, 1);
    cairo_surface_flush(image);
    bitmap->image = image;
    bitmap->is_opaque = is_opaque;
    bitmap->colours[0] = background;
    g_autoptr(GArray) shades = shades_in(bitmap);
    int distance = LEAST_DISTANCE;
    while (!choose_colours(bitmap, shades, distance, CLAMP(most_colours, 2, BITMAP_MOST_COLOURS)))
        distance += distance / 6;
    for (size_t i = 0; i < shades->len; i++) {
        const uint32_t rgb = g_array_index(shades, Shade, i).rgb;
        find_nearest(bitmap, rgb, &bitmap->colour_of[SHADE_OF(rgb)]);
    }
    bitmap->colour_of[SHADE_OF(background)] = 0;
    return bitmap;
}

void bitmap_free(Bitmap *bitmap)
{
    cairo_surface_destroy(bitmap->image);
    g_free(bitmap);
}

uint64_t bitmap_digest(const Bitmap *bitmap, Rect part)
{
    uint64_t digest = 0;
    for (int y = part.y; y < part.y + part.height; y++)
        digest =
            digest_add(digest, pixels_at(bitmap, part.x, y), (size_t)part.width * sizeof(uint32_t));
    return digest;
}

/* A sixel is a column of six pixels, of which some are set to one colour. */
typedef struct Sixel {
    uint8_t colour, bits;
} Sixel;

typedef struct SixelWriter {
    const Bitmap *bitmap;
    bool is_defined[BITMAP_MOST_COLOURS];
    int colour; /* that is selected, or -1 */
    GString *out;
} SixelWriter;

static unsigned percent_of(uint32_t channel)
{
    return ((channel & 0xff) * 100 + 127) / 255;
}

static void select_colour(SixelWriter *writer, int colour)
{
    const uint32_t rgb = writer->bitmap->colours[colour];
    if (!writer->is_defined[colour])
        g_string_append_printf(writer->out, "#%d;2;%u;%u;%u", colour, percent_of(rgb >> 16),
                               percent_of(rgb >> 8), percent_of(rgb));
    if (colour != writer->colour)
        g_string_append_printf(writer->out, "#%d", colour);
    writer->is_defined[colour] = true;
    writer->colour = colour;
}

/* A run of equal ones is counted. */
static void append_sixels(SixelWriter *writer, const Sixel *sixels, int length)
{
    for (int x = 0, run = 1; x < length; x += run) {
        for (run = 1; x + run < length && !memcmp(&sixels[x + run], &sixels[x], sizeof *sixels);)
            run++;
        if (sixels[x].bits)
            select_colour(writer, sixels[x].colour);
        if (run > 3)
            g_string_append_printf(writer->out, "!%d", run);
        for (int i = run > 3 ? 1 : run; i > 0; i--)
            g_string_append_c(writer->out, (char)('?' + sixels[x].bits));
    }
}

/* Takes the pixels of one colour out of a column: of the wanted one if it has that. */
static Sixel take_sixel(uint8_t *column, uint8_t wanted)
{
    Sixel sixel = {memchr(column, wanted, BAND_ROWS) ? wanted : NO_COLOUR, 0};
    for (int row = 0; row < BAND_ROWS && sixel.colour == NO_COLOUR; row++)
        sixel.colour = column[row];
    for (int row = 0; row < BAND_ROWS && sixel.colour != NO_COLOUR; row++) {
        if (column[row] == sixel.colour) {
            sixel.bits |= (uint8_t)(1 << row);
            column[row] = NO_COLOUR;
        }
    }
    return sixel;
}

/* Each pass draws one more colour in every column. A pass for each colour would spend most of its
 * bytes on skipping the others. */
static void append_band(SixelWriter *writer, Rect band)
{
    const Bitmap *bitmap = writer->bitmap;
    const size_t size = (size_t)band.width * BAND_ROWS;
    g_autofree uint8_t *columns = memset(g_malloc(size), NO_COLOUR, size);
    g_autofree Sixel *sixels = g_new(Sixel, band.width);
    for (int row = 0; row < band.height; row++) {
        const uint32_t *pixels = pixels_at(bitmap, band.x, band.y + row);
        for (int x = 0; x < band.width; x++) {
            const uint8_t colour = bitmap->colour_of[SHADE_OF(pixels[x])];
            if (colour > 0 || bitmap->is_opaque)
                columns[x * BAND_ROWS + row] = colour;
        }
    }
    for (int length = band.width, end = 0; length > 0; length = end, end = 0) {
        uint8_t colour = NO_COLOUR;
        for (int x = 0; x < length; x++) {
            sixels[x] = take_sixel(columns + (ptrdiff_t)x * BAND_ROWS, colour);
            if (sixels[x].bits) {
                colour = sixels[x].colour;
                end = x + 1;
            }
        }
        if (end > 0) {
            append_sixels(writer, sixels, end);
            g_string_append_c(writer->out, '$');
        }
    }
}

void bitmap_append_sixel(const Bitmap *bitmap, Rect part, GString *out)
{
    SixelWriter writer = {.bitmap = bitmap, .colour = -1, .out = out};
    /* The 1 leaves unset pixels as they are, and the pixels are square. */
    g_string_append_printf(out, "\033P0;1q\"1;1;%d;%d", part.width, part.height);
    while (part.height > 0) {
        append_band(&writer, rect_cut_top(&part, BAND_ROWS));
        if (part.height > 0)
            g_string_append_c(out, '-');
    }
    g_string_append(out, "\033\\");
}

static void append_png_chunk(GByteArray *png, const char *type, const void *data, size_t size)
{
    const uint32_t length = GUINT32_TO_BE((uint32_t)size);
    g_byte_array_append(png, (const void *)&length, sizeof length);
    g_byte_array_append(g_byte_array_append(png, (const void *)type, 4), data, (unsigned)size);
    const uint32_t sum =
        GUINT32_TO_BE((uint32_t)crc32(0, png->data + png->len - size - 4, (unsigned)size + 4));
    g_byte_array_append(png, (const void *)&sum, sizeof sum);
}

/* The part as a PNG with a palette of the colours that it uses, which cairo cannot write. That is a
 * quarter of the size. */
static GByteArray *png_of(const Bitmap *bitmap, Rect part)
{
    const size_t stride = (size_t)part.width + 1, size = stride * (size_t)part.height;
    g_autofree uint8_t *rows = g_malloc0(size); /* each starts with its filter, which is none */
    uint8_t index_of[BITMAP_MOST_COLOURS] = {0}, palette[BITMAP_MOST_COLOURS][3];
    uint32_t used[BITMAP_MOST_COLOURS] = {bitmap->colours[0]};
    size_t count = 1;
    for (int row = 0; row < part.height; row++) {
        const uint32_t *pixels = pixels_at(bitmap, part.x, part.y + row);
        for (int x = 0; x < part.width; x++) {
            const uint8_t colour = bitmap->colour_of[SHADE_OF(pixels[x])];
            if (colour > 0 && index_of[colour] == 0) {
                index_of[colour] = (uint8_t)count;
                used[count++] = bitmap->colours[colour];
            }
            rows[(size_t)row * stride + 1 + (size_t)x] = index_of[colour];
        }
    }
    for (size_t i = 0; i < 3 * count; i++)
        palette[i / 3][i % 3] = (uint8_t)(used[i / 3] >> (16 - 8 * (i % 3)));
    uLongf deflated_size = compressBound(size);
    g_autofree Bytef *deflated = g_malloc(deflated_size);
    if (compress2(deflated, &deflated_size, rows, size, DEFLATE_LEVEL) != Z_OK)
        deflated_size = 0;
    /* Width, height, eight bits a pixel, and the type that has a palette. */
    const uint32_t header[] = {GUINT32_TO_BE((uint32_t)part.width),
                               GUINT32_TO_BE((uint32_t)part.height), GUINT32_TO_BE(0x08030000U), 0};
    GByteArray *png = g_byte_array_append(g_byte_array_new(), (const void *)"\x89PNG\r\n\x1a\n", 8);
    append_png_chunk(png, "IHDR", header, sizeof header - 3);
    append_png_chunk(png, "PLTE", palette, 3 * count);
    append_png_chunk(png, "tRNS", &(uint8_t){bitmap->is_opaque ? 0xff : 0}, 1);
    append_png_chunk(png, "IDAT", deflated, deflated_size);
    append_png_chunk(png, "IEND", "", 0);
    return png;
}

void bitmap_append_kitty(const Bitmap *bitmap, Rect part, unsigned number, int columns,
                         GString *out)
{
    g_autoptr(GByteArray) png = png_of(bitmap, part);
    g_autofree char *payload = g_base64_encode(png->data, png->len);
    /* q=2 asks for no answer, and C=1 leaves the cursor where it is. */
    g_string_append_printf(out, "\033_Ga=T,f=100,q=2,C=1,i=%u,c=%d,r=1,", number, columns);
    const char *rest = payload;
    for (; strlen(rest) > KITTY_CHUNK; rest += KITTY_CHUNK)
        g_string_append_printf(out, "m=1;%.*s\033\\\033_G", KITTY_CHUNK, rest);
    g_string_append_printf(out, "m=0;%s\033\\", rest);
}
