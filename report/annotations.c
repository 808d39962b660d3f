#include "report/annotations.h"

#include <math.h>

enum { LONGEST_FULLY_CLIPPED = 24 };

GArray *plot_legend(const Plot *plot)
{
    GArray *entries = g_array_new(false, false, sizeof(LegendEntry));
    for (size_t i = 0; plot->has_categories && i < axis_name_count(&plot->scale); i++) {
        const LegendEntry entry = {axis_name(&plot->scale, i), category_ink(i), category_symbol(i),
                                   MARK_DOTS};
        g_array_append_val(entries, entry);
    }
    for (size_t i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        const LegendEntry entry = {series->name, series->ink, series->symbol, series->mark};
        if (series->name)
            g_array_append_val(entries, entry);
    }
    return entries;
}

bool plot_has_ramp(const Plot *plot)
{
    return plot->scale.label && !plot->has_categories;
}

ColourMap plot_colour_map(const Plot *plot)
{
    if (plot->tiles)
        return (ColourMap){INK_DIVERGING, DIVERGING_INKS};
    if (plot->is_grey)
        return (ColourMap){INK_GREYS, GREY_INKS};
    if (plot->heat.data)
        return (ColourMap){INK_HEAT, HEAT_INKS};
    return (ColourMap){INK_RAMP, RAMP_INKS};
}

char *scale_end_text(const Axis *scale, bool is_high)
{
    const char *beyond = is_high ? ">" : "<";
    const double value = axis_reading(scale, is_high ? scale->max : scale->min);
    return g_strdup_printf("%s%.*g", scale->is_exceeded[is_high] ? beyond : "",
                           fabs(value) < 999 ? 3 : 6, value);
}

GArray *category_middles(const Series *dots)
{
    struct {
        double x, y, count, least;
        const PlotPoint *nearest;
    } each[SERIES_INKS + 1] = {0};
    const PlotPoint *points = series_points(dots), *end = points + dots->points->len;
    for (const PlotPoint *dot = points; dot < end; dot++) {
        const size_t i = category_of(*dot);
        each[i].x += dot->x;
        each[i].y += dot->y;
        each[i].count++;
    }
    for (const PlotPoint *dot = points; dot < end; dot++) {
        const size_t i = category_of(*dot);
        const double x = dot->x - each[i].x / each[i].count, y = dot->y - each[i].y / each[i].count;
        if (!each[i].nearest || x * x + y * y < each[i].least) {
            each[i].nearest = dot;
            each[i].least = x * x + y * y;
        }
    }
    GArray *middles = g_array_new(false, false, sizeof(PlotPoint));
    for (size_t i = 0; i < SERIES_INKS; i++) {
        if (each[i].nearest)
            g_array_append_vals(middles, each[i].nearest, 1);
    }
    return middles;
}

/* Everything that the legend shows, as text to compare. */
static char *legend_digest(const Plot *plot)
{
    g_autofree char *low = scale_end_text(&plot->scale, false),
                    *high = scale_end_text(&plot->scale, true);
    GString *digest = g_string_new(plot->tile_mark);
    if (plot->scale.label)
        g_string_append_printf(digest, "\n%s\n%s %s %d", plot->scale.label, low, high,
                               (int)plot_colour_map(plot).first);
    g_autoptr(GArray) entries = plot_legend(plot);
    for (size_t i = 0; i < entries->len; i++) {
        const LegendEntry entry = g_array_index(entries, LegendEntry, i);
        g_string_append_printf(digest, "\n%d %d %s", (int)entry.ink, (int)entry.symbol, entry.name);
    }
    return g_string_free(digest, false);
}

bool plots_share_legend(const GPtrArray *plots)
{
    for (size_t i = 1; i < plots->len; i++) {
        g_autofree char *before = legend_digest(plots->pdata[i - 1]),
                        *own = legend_digest(plots->pdata[i]);
        if (!g_str_equal(before, own))
            return false;
    }
    return plots->len > 1;
}

const char *plots_shared_subtitle(const GPtrArray *plots)
{
    const Plot *const *each = (const void *)plots->pdata;
    for (size_t i = 1; i < plots->len; i++) {
        if (g_strcmp0(each[i]->subtitle, each[0]->subtitle) != 0)
            return NULL;
    }
    return plots->len > 1 ? each[0]->subtitle : NULL;
}

bool share_is_inside(double share)
{
    return share >= -1e-6 && share <= 1 + 1e-6;
}

/* False if the point is inside, or is a gap. */
static bool clip_point(PlotPoint point, const Axis *x, const Axis *y, Clip *clip)
{
    const double across = axis_share(x, point.x), up = axis_share(y, point.y);
    if (isnan(across) || isnan(up) || (share_is_inside(across) && share_is_inside(up)))
        return false;
    const bool is_sideways = share_is_inside(up);
    clip->across = CLAMP(across, 0, 1);
    clip->up = CLAMP(up, 0, 1);
    clip->excess = fabs(across - clip->across) + fabs(up - clip->up);
    if (is_sideways)
        clip->edge = across < 0 ? CLIP_LEFT : CLIP_RIGHT;
    else
        clip->edge = up < 0 ? CLIP_BOTTOM : CLIP_TOP;
    const double value = is_sideways ? axis_reading(x, point.x) : axis_reading(y, point.y);
    g_snprintf(clip->text, sizeof clip->text, "%.*g", fabs(value) < 999 ? 3 : 5, value);
    return true;
}

static void add_clips(GArray *clips, const Series *series, const Axis *x, const Axis *y)
{
    const bool is_long =
        series->mark != MARK_SYMBOLS && series->points->len > LONGEST_FULLY_CLIPPED;
    Clip *stretch = NULL;
    for (size_t i = 0; i < series->points->len; i++) {
        Clip clip = {.ink = series->ink, .symbol = series->symbol};
        if (!clip_point(series_points(series)[i], x, y, &clip)) {
            stretch = NULL;
        } else if (!is_long || !stretch || stretch->edge != clip.edge) {
            g_array_append_val(clips, clip);
            stretch = &g_array_index(clips, Clip, clips->len - 1);
        } else if (clip.excess > stretch->excess) {
            *stretch = clip;
        }
    }
}

static int farthest_first(const void *a, const void *b)
{
    const Clip *first = a, *second = b;
    return (first->excess < second->excess) - (first->excess > second->excess);
}

GArray *plot_clips(const Plot *plot, const Axis *x, const Axis *y)
{
    GArray *clips = g_array_new(false, false, sizeof(Clip));
    for (size_t i = 0; i < plot->series->len && !plot->is_window; i++)
        add_clips(clips, plot->series->pdata[i], x, y);
    g_array_sort(clips, farthest_first);
    return clips;
}

static void note_saturation(const Axis *scale, float value, bool *is_beyond)
{
    is_beyond[0] |= value < scale->min;
    is_beyond[1] |= value > scale->max;
}

static void find_saturation(const Plot *plot, bool *is_beyond)
{
    for (size_t row = 0; row < plot->heat.rows; row++) {
        for (size_t col = 0; col < plot->heat.cols; col++)
            note_saturation(&plot->scale, matrix_row(plot->heat, row)[col], is_beyond);
    }
    for (size_t i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        for (size_t j = 0; series->mark == MARK_DOTS && j < series->points->len; j++)
            note_saturation(&plot->scale, series_points(series)[j].extra, is_beyond);
    }
}

void plots_mark_saturation(const GPtrArray *plots)
{
    bool is_beyond[2] = {false, false};
    for (size_t i = 0; i < plots->len; i++)
        find_saturation(plots->pdata[i], is_beyond);
    for (size_t i = 0; i < plots->len; i++)
        memcpy(((Plot *)plots->pdata[i])->scale.is_exceeded, is_beyond, sizeof is_beyond);
}
