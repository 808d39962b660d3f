#include "report/tiles.h"

#include <math.h>
#include <string.h>

static size_t tile_count(const Plot *plot)
{
    return axis_name_count(&plot->x) * axis_name_count(&plot->y);
}

void plot_set_tiles(Plot *plot, const char *label, const char *mark)
{
    plot_set_scale(plot, label, -1, 1);
    plot->tile_mark = g_strdup(mark);
    plot->tiles = g_new(Tile, tile_count(plot));
    for (size_t i = 0; i < tile_count(plot); i++)
        plot->tiles[i] = (Tile){.value = NAN};
}

void plot_set_tile(Plot *plot, size_t column, size_t row, double value, bool is_marked)
{
    plot->tiles[row * axis_name_count(&plot->x) + column] = (Tile){value, is_marked};
    double reach = 0;
    for (size_t i = 0, count = tile_count(plot); i < count; i++) {
        if (isfinite(plot->tiles[i].value))
            reach = fmax(reach, fabs(plot->tiles[i].value));
    }
    plot->scale.max = reach > 0 ? reach : 1;
    plot->scale.min = -plot->scale.max;
}

Tile plot_tile(const Plot *plot, size_t column, size_t row)
{
    return plot->tiles[row * axis_name_count(&plot->x) + column];
}

char *tile_text(const Plot *plot, Tile tile, int form)
{
    if (isnan(tile.value))
        return g_strdup("");
    if (form == TILE_FORMS - 1)
        return g_strdup(tile.value < 0 ? "-" : "+");
    const int wanted = (int)fmin(fmax(1 - floor(log10(plot->scale.max)), 2), 6);
    const int decimals = wanted - MAX(form - 1, 0);
    if (fabs(tile.value) < 0.5 * pow(10, -decimals))
        return g_strdup_printf("%.*f", form == 0 ? decimals : 0, 0.0);
    if (form == 0)
        return g_strdup_printf("%+.*f", decimals, tile.value);
    g_autofree char *digits = g_strdup_printf("%.*f", decimals, fabs(tile.value));
    return g_strconcat(tile.value < 0 ? "-" : "", digits + g_str_has_prefix(digits, "0."), NULL);
}

int tiles_fit_form(const Plot *plot, double width, TextMeasure *measure, void *context)
{
    int form = 0;
    for (size_t i = 0, count = tile_count(plot); i < count && form < TILE_FORMS - 1;) {
        g_autofree char *text = tile_text(plot, plot->tiles[i], form);
        if (measure(context, text) > width)
            form++;
        else
            i++;
    }
    return form;
}
