#include "tui/widgets/tiles_widget.h"

#include "report/tiles.h"

#include <math.h>

enum { WIDEST_TILE = 16, TALLEST_TILE = 5 };

static int whole_tiles(int length, size_t count, int largest)
{
    return (int)count > length ? length : MIN(length / (int)count, largest) * (int)count;
}

Rect tiles_area(Rect area, const Plot *plot)
{
    area.width = whole_tiles(area.width, axis_name_count(&plot->x), WIDEST_TILE);
    area.height = whole_tiles(area.height, axis_name_count(&plot->y), TALLEST_TILE);
    return area;
}

Style tile_style(Display display, double share)
{
    const Ink ink = ink_along(INK_DIVERGING, DIVERGING_INKS, share);
    if (display.colours < 256)
        return (Style){.ink = ink};
    return (Style){.ink = ink, .background = INK_BLACK, .flags = STYLE_REVERSE};
}

/* The last column holds the mark, and keeps the numbers apart. */
static void draw_tile(const Canvas *canvas, Rect rect, const Plot *plot, Tile tile, int form)
{
    const Style style = tile_style(canvas->display, axis_share(&plot->scale, tile.value));
    canvas_fill(canvas, rect, ' ', style);
    g_autofree char *text = tile_text(plot, tile, form);
    Rect line = rect_centred(rect, (int)strlen("+0.000*"), 1);
    if ((int)strlen(text) >= line.width)
        line = rect_centred(rect, rect.width, 1);
    line.y = rect.y + rect.height / 2;
    if (tile.is_marked || line.width > 1)
        canvas_write_right(canvas, &line, style, tile.is_marked ? "*" : " ");
    canvas_write_right(canvas, &line, style, text);
}

/* With more tiles than characters, each character shows the tile at its centre. */
void tiles_draw(const Canvas *canvas, Rect area, const Plot *plot)
{
    const int columns = (int)axis_name_count(&plot->x), rows = (int)axis_name_count(&plot->y);
    const int width = MAX(area.width / columns, 1), height = MAX(area.height / rows, 1);
    const int form = tiles_fit_form(plot, width - 1, text_columns, NULL);
    for (int y = 0; y < area.height; y += height) {
        for (int x = 0; x < area.width; x += width) {
            const Tile tile = plot_tile(plot, (size_t)((x + 0.5) * columns / area.width),
                                        (size_t)((area.height - y - 0.5) * rows / area.height));
            if (!isnan(tile.value))
                draw_tile(canvas, (Rect){area.x + x, area.y + y, width, height}, plot, tile, form);
        }
    }
}
