#include "report/figure_size.h"

#include <math.h>

#define POINTS_PER_MM (72 / 25.4)

enum { COLUMN_MM = 85, PAGE_MM = 175, SHEET_MM = 216, LEAST_MM = 30, MOST_MM = 1200 };

/* 0 if there is no such unit. */
static double millimetres_per(const char *unit)
{
    static const struct {
        const char *name;
        double mm;
    } units[] = {{"mm", 1}, {"cm", 10}, {"in", 25.4}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_ascii_strcasecmp(unit, units[i].name) == 0)
            return units[i].mm;
    }
    return 0;
}

static bool parse_sides(const char *text, FigureSize *size, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^ *([0-9]*\\.?[0-9]+) *(mm|cm|in|) *x *([0-9]*\\.?[0-9]+) *(mm|cm|in) *$", text,
        G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 5)
        return fail(error, ERROR_USAGE, NAMING("figure-size") " cannot be '%s': give " FIGURE_SIZES,
                    text);
    const double width_mm =
        g_ascii_strtod(parts[1], NULL) * millimetres_per(*parts[2] ? parts[2] : parts[4]);
    const double height_mm = g_ascii_strtod(parts[3], NULL) * millimetres_per(parts[4]);
    if (fmin(width_mm, height_mm) < LEAST_MM || fmax(width_mm, height_mm) > MOST_MM)
        return fail(error, ERROR_USAGE,
                    NAMING("figure-size") " cannot be '%s': each side is from %d to %d mm", text,
                    LEAST_MM, MOST_MM);
    *size = (FigureSize){width_mm * POINTS_PER_MM, height_mm * POINTS_PER_MM};
    return true;
}

bool figure_size_parse(const char *text, FigureSize *size, GError **error)
{
    if (!text || g_str_equal(text, "slide"))
        *size = FIGURE_SLIDE;
    else if (g_str_equal(text, "column"))
        *size = (FigureSize){.width_pt = COLUMN_MM * POINTS_PER_MM};
    else if (g_str_equal(text, "page"))
        *size = (FigureSize){.width_pt = PAGE_MM * POINTS_PER_MM};
    else
        return parse_sides(text, size, error);
    return true;
}

bool figure_size_is_for_print(FigureSize size)
{
    return size.width_pt <= SHEET_MM * POINTS_PER_MM;
}
