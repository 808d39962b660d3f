#include "points/item.h"

#include <math.h>

enum { SAMPLE_ROWS = 100, LEAST_SIDE = 6, LEAST_CURVE = 12, MOST_NAMED_POINTS = 60 };

size_t item_side(size_t pixels)
{
    const size_t side = (size_t)lround(sqrt((double)pixels));
    return side >= LEAST_SIDE && side * side == pixels ? side : 0;
}

/* The mean size of the step from a value to the one `lag` columns on. */
static double roughness(const PointTable *table, size_t lag)
{
    const RowSource source = scaled_points_source(&table->coordinates);
    g_autofree double *values = g_new(double, source.cols);
    double sum = 0;
    for (size_t row = 0; row < source.rows; row += source.rows / SAMPLE_ROWS + 1) {
        source.read(source.context, row, values);
        for (size_t column = lag; column < source.cols; column++)
            sum += fabs(values[column] - values[column - lag]);
    }
    return sum / (double)(source.cols - lag);
}

/* A pixel is like the one below it, and unlike the one half a row on. A curve's value is like the
 * next. */
ItemKind item_kind_of(const PointTable *table)
{
    const size_t dims = table->coordinates.points.cols, side = item_side(dims);
    if (table->is_distances || dims < LEAST_CURVE)
        return ITEM_VALUES;
    if (side && roughness(table, side) < 0.9 * roughness(table, side / 2))
        return ITEM_PICTURE;
    return roughness(table, 1) < 0.7 * roughness(table, dims / 4) ? ITEM_CURVE : ITEM_VALUES;
}

/* Texts, of which at most a tenth come again. */
static bool holds_names(const PointTable *table, size_t label)
{
    const size_t count = MIN(point_table_count(table), SAMPLE_ROWS);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t point = 0; point < count; point++) {
        if (isnan(point_table_value(table, point, label)))
            g_hash_table_add(names, point_table_text(table, point, label));
    }
    return 10 * (size_t)g_hash_table_size(names) >= 9 * count;
}

char *item_name(const PointTable *table, size_t point)
{
    for (size_t label = 0; label < table->label_count; label++) {
        if (holds_names(table, label))
            return point_table_text(table, point, label);
    }
    const bool is_headed = table->is_distances && *table->headings[table->label_count + point];
    return is_headed ? g_strdup(table->headings[table->label_count + point]) : NULL;
}

bool items_have_names(const PointTable *table)
{
    g_autofree char *name = item_name(table, 0);
    return name && point_table_count(table) <= MOST_NAMED_POINTS;
}
