#include "points/point_table.h"

#include "base/lists.h"

#include <math.h>
#include <string.h>

/* A smaller square of coordinates may have zeros down its diagonal by design. */
enum { LEAST_LOPSIDED_DISTANCES = 8 };

PointTable *point_table_new(const char *name, size_t rows, size_t label_count, size_t dims)
{
    const size_t columns = label_count + dims;
    const PointTable table = {.name = g_strdup(name),
                              .row_count = rows,
                              .label_count = label_count,
                              .column_count = columns,
                              .headings = g_new(const char *, columns),
                              .places = g_new(uint32_t, columns),
                              .labels = g_new0(Label, rows * label_count),
                              .texts = g_string_chunk_new(1 << 12),
                              .rows = g_new(uint32_t, rows),
                              .remarks = g_ptr_array_new_with_free_func(g_free)};
    for (size_t column = 0; column < columns; column++) {
        table.headings[column] = "";
        table.places[column] = (uint32_t)column + 1;
    }
    for (size_t row = 0; row < rows; row++)
        table.rows[row] = (uint32_t)row;
    return g_memdup2(&table, sizeof table);
}

void point_table_free(PointTable *table)
{
    g_free(table->name);
    g_free((void *)table->headings);
    g_free(table->places);
    g_free(table->lines);
    g_free(table->numbers);
    g_free(table->labels);
    g_string_chunk_free(table->texts);
    scaled_points_clear(&table->coordinates);
    g_free(table->rows);
    g_ptr_array_unref(table->remarks);
    g_free(table);
}

bool point_table_check_size(const char *name, size_t rows, size_t least_rows, size_t dims,
                            GError **error)
{
    if (rows < least_rows || rows > POINTS_MAX)
        return fail(error, ERROR_DATA, "%s has %zu row%s; give from %zu to %d points", name, rows,
                    rows == 1 ? "" : "s", least_rows, POINTS_MAX);
    if (dims == 0)
        return fail(error, ERROR_DATA,
                    "%s has no column of plain numbers to take for coordinates; mend one, or "
                    "choose some with %s",
                    name, NAMING("columns"));
    /* New points may come with their distances to every point of a large square. */
    const size_t most =
        dims == rows || least_rows < POINTS_LEAST ? POINTS_MAX_SQUARE : POINTS_MAX_DIMS;
    return dims <= most ||
           fail(error, ERROR_DATA,
                "%s has %zu columns of coordinates; give from 1 to %zu, or choose them with %s",
                name, dims, most, NAMING("columns"));
}

static bool has_zero_diagonal(const RowSource *source)
{
    g_autofree double *values = g_new(double, MAX(source->room, source->cols));
    const size_t step = source->rows / 100 + 1;
    for (size_t row = 0; source->rows == source->cols && row < source->rows; row += step) {
        source->read(source->context, row, values);
        if (!(fabs(values[row]) <= 1e-6 * fabs(values[row ? 0 : source->cols - 1])))
            return false;
    }
    return source->rows == source->cols;
}

/* A larger table counts even if it is not symmetric, so that its fault is named. */
static bool holds_distances(Matrix square)
{
    for (size_t row = 0; row < square.rows; row++) {
        for (size_t column = 0; column < square.cols; column++) {
            const float value = matrix_row(square, row)[column];
            if ((value < 0 && row != column) ||
                (square.rows < LEAST_LOPSIDED_DISTANCES &&
                 fabsf(value - matrix_row(square, column)[row]) > 1e-3F * fabsf(value)))
                return false;
        }
    }
    return true;
}

bool point_table_fill(PointTable *table, const RowSource *source, const Work *work, GError **error)
{
    const Scaling scaling = {.keeps_origin = table->is_distances || has_zero_diagonal(source)};
    if (!scaled_points_fill(&table->coordinates, source, scaling, table->rows, work, error))
        return false;
    table->is_distances = has_zero_diagonal(source) && point_table_count(table) == source->cols &&
                          holds_distances(table->coordinates.points);
    return true;
}

GArray *point_table_incomplete_rows(const PointTable *table)
{
    GArray *rows = indexes_new();
    for (uint32_t row = 0, point = 0; row < table->row_count; row++) {
        if (point < point_table_count(table) && table->rows[point] == row)
            point++;
        else
            g_array_append_val(rows, row);
    }
    return rows;
}

static void add_bytes(GChecksum *checksum, const void *bytes, size_t size)
{
    if (bytes)
        g_checksum_update(checksum, bytes, (gssize)size);
}

static void add_text(GChecksum *checksum, const char *text)
{
    add_bytes(checksum, text, text ? strlen(text) + 1 : 0);
}

char *point_table_checksum(const PointTable *table)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    const ScaledPoints *scaled = &table->coordinates;
    add_text(checksum, table->name);
    add_bytes(checksum, scaled->points.data, matrix_bytes(scaled->points));
    add_bytes(checksum, scaled->remainders.data, matrix_bytes(scaled->remainders));
    add_bytes(checksum, &scaled->scale, sizeof scaled->scale);
    add_bytes(checksum, scaled->centres, scaled->points.cols * sizeof(double));
    add_bytes(checksum, table->places, table->column_count * sizeof(uint32_t));
    add_bytes(checksum, table->lines, table->row_count * sizeof(uint32_t));
    add_bytes(checksum, table->rows, point_table_count(table) * sizeof(uint32_t));
    for (size_t column = 0; column < table->column_count; column++)
        add_text(checksum, table->headings[column]);
    for (size_t i = 0; i < table->row_count * table->label_count; i++) {
        add_text(checksum, table->labels[i].text);
        add_bytes(checksum, &table->labels[i].value, sizeof(double));
    }
    return g_strdup(g_checksum_get_string(checksum));
}

char *point_table_column_name(const PointTable *table, size_t column)
{
    if (*table->headings[column])
        return g_strdup(table->headings[column]);
    return g_strdup_printf("column %u", table->places[column]);
}

char *point_table_place(const PointTable *table, size_t row)
{
    if (table->lines)
        return g_strdup_printf("line %u", table->lines[row]);
    return g_strdup_printf("row %zu", table->numbers ? table->numbers[row] : row + 1);
}

static char *number_text(double value)
{
    return isnan(value) ? g_strdup("") : g_strdup_printf("%.15g", value);
}

char *point_table_label(const PointTable *table, size_t row, size_t label)
{
    const Label *cell = &table->labels[row * table->label_count + label];
    return cell->text ? g_strdup(cell->text) : number_text(cell->value);
}

char *point_table_text(const PointTable *table, size_t point, size_t column)
{
    if (column < table->label_count)
        return point_table_label(table, table->rows[point], column);
    return number_text(point_table_value(table, point, column));
}

double point_table_value(const PointTable *table, size_t point, size_t column)
{
    if (column < table->label_count)
        return table->labels[table->rows[point] * table->label_count + column].value;
    return scaled_points_value(&table->coordinates, point, column - table->label_count);
}

size_t point_table_find_column(const PointTable *table, const char *text)
{
    guint64 number = 0;
    g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &number, NULL);
    size_t numbered = SIZE_MAX;
    for (size_t column = 0; column < table->column_count; column++) {
        g_autofree char *name = point_table_column_name(table, column);
        if (g_ascii_strcasecmp(name, text) == 0)
            return column;
        if (table->places[column] == number)
            numbered = column;
    }
    return numbered;
}

char *point_table_column_handle(const PointTable *table, size_t column)
{
    g_autofree char *name = point_table_column_name(table, column);
    if (point_table_find_column(table, name) == column && !strchr(name, '\n'))
        return g_steal_pointer(&name);
    /* With a zero in front, it is not taken for a heading that is a number. */
    return g_strdup_printf("0%u", table->places[column]);
}
