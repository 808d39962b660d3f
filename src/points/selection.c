#include "points/selection.h"

#include "base/lists.h"

#include <math.h>

static GArray *points_with(const PointTable *table, size_t first, size_t end, const char *text,
                           bool is_whole)
{
    GArray *points = indexes_new();
    g_autofree char *wanted = g_utf8_casefold(text, -1);
    for (uint32_t point = 0; point < point_table_count(table); point++) {
        bool is_found = false;
        for (size_t column = first; column < end && !is_found; column++) {
            g_autofree char *label = point_table_text(table, point, column),
                            *folded = g_utf8_casefold(label, -1);
            is_found =
                is_whole ? g_str_equal(folded, wanted)
                         : isnan(point_table_value(table, point, column)) && strstr(folded, wanted);
        }
        if (is_found)
            g_array_append_val(points, point);
    }
    return points;
}

GArray *selection_matching(const PointTable *table, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *sign = valid; (sign = strchr(sign, '=')); sign++) {
        g_autofree char *name = g_strndup(valid, (size_t)(sign - valid));
        const size_t column = point_table_find_column(table, name);
        if (column != SIZE_MAX)
            return points_with(table, column, column + 1, sign + 1, true);
    }
    g_autoptr(GArray) whole = points_with(table, 0, table->label_count, valid, true);
    return whole->len > 0 ? g_steal_pointer(&whole)
                          : points_with(table, 0, table->label_count, valid, false);
}

/* Steps of the golden ratio spread them evenly, and follow no period that the classes may have. */
GArray *selection_held_out(size_t count, bool is_held_out)
{
    GArray *points = indexes_new();
    for (uint32_t point = 0; point < count; point++) {
        if ((fmod(0.6180339887 * (point + 1), 1) * HELD_OUT_ONE_IN < 1) == is_held_out)
            g_array_append_val(points, point);
    }
    return points;
}

typedef struct Subset {
    RowSource whole;
    const GArray *points, *columns;
} Subset;

static void read_row(const void *context, size_t row, double *values)
{
    const Subset *subset = context;
    subset->whole.read(subset->whole.context, g_array_index(subset->points, uint32_t, row), values);
    for (size_t i = 0; subset->columns && i < subset->columns->len; i++)
        values[i] = values[g_array_index(subset->columns, uint32_t, i)];
}

PointTable *selection_table(const PointTable *table, const GArray *points, const GArray *columns,
                            const Work *work, GError **error)
{
    const Subset subset = {scaled_points_source(&table->coordinates), points, columns};
    const size_t labels = table->label_count, dims = columns ? columns->len : subset.whole.cols;
    g_autoptr(PointTable) part = point_table_new(table->name, points->len, labels, dims);
    part->is_distances = columns != NULL;
    part->has_header = table->has_header;
    for (size_t column = 0; column < part->column_count; column++) {
        const size_t from = columns && column >= labels
                                ? labels + g_array_index(columns, uint32_t, column - labels)
                                : column;
        part->headings[column] = table->headings[from];
        part->places[column] = table->places[from];
    }
    part->lines = table->lines ? g_new(uint32_t, points->len) : NULL;
    part->numbers = g_new(uint32_t, points->len);
    for (size_t i = 0; i < points->len; i++) {
        const size_t point = g_array_index(points, uint32_t, i), row = table->rows[point];
        part->numbers[i] = (uint32_t)point_table_number(table, point);
        if (table->lines)
            part->lines[i] = table->lines[row];
        for (size_t label = 0; label < labels; label++)
            part->labels[i * labels + label] = table->labels[row * labels + label];
    }
    const RowSource source = {points->len, dims, subset.whole.cols, read_row, &subset};
    return point_table_fill(part, &source, work, error) ? g_steal_pointer(&part) : NULL;
}
