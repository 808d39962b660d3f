#include "datasets/csv/point_sheet.h"

#include "datasets/csv/summary_rows.h"

static size_t coordinate_column(const PointColumns *columns, size_t dim)
{
    return g_array_index(columns->coordinates, uint32_t, dim);
}

static void read_row(const void *context, size_t row, double *values)
{
    const PointColumns *columns = context;
    const Sheet *sheet = columns->sheet;
    const size_t dims = columns->coordinates->len;
    double *cells = values + dims;
    sheet_row_numbers(sheet, columns->header_rows + row, cells);
    for (size_t dim = 0; dim < dims; dim++)
        values[dim] = cells[sheet->sources[coordinate_column(columns, dim)]];
    /* A table of distances may give only one half of them. */
    for (size_t dim = 0; columns->is_square && dim < dims; dim++) {
        if (isnan(values[dim]) && cell_is_blank(sheet_cell(sheet, columns->header_rows + row,
                                                           coordinate_column(columns, dim))))
            values[dim] = dim == row ? 0
                                     : sheet_number(sheet, columns->header_rows + dim,
                                                    coordinate_column(columns, row));
    }
}

static void take_labels(PointTable *table, const PointColumns *columns)
{
    const Sheet *sheet = columns->sheet;
    const uint32_t *labels = (const void *)columns->labels->data;
    table->has_header = columns->header_rows;
    for (size_t i = 0; i < table->column_count; i++) {
        const size_t column =
            i < table->label_count ? labels[i] : coordinate_column(columns, i - table->label_count);
        table->places[i] = (uint32_t)sheet_place(sheet, column);
        if (table->has_header)
            table->headings[i] = g_string_chunk_insert(table->texts, sheet_cell(sheet, 0, column));
    }
    table->lines = g_new(uint32_t, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        table->lines[row] = (uint32_t)sheet_line(sheet, columns->header_rows + row);
        for (size_t i = 0; i < table->label_count; i++) {
            const char *text = sheet_cell(sheet, columns->header_rows + row, labels[i]);
            table->labels[row * table->label_count + i] =
                (Label){g_string_chunk_insert(table->texts, text),
                        number_alone(text, sheet->decimal_mark).value};
        }
    }
}

/* A row may be left out for a blank cell, but not for a mistake, nor from a table of distances. */
static bool check_left_out(const PointColumns *columns, size_t row, bool *has_gaps, GError **error)
{
    const Sheet *sheet = columns->sheet;
    g_autofree double *values = g_new(double, columns->coordinates->len + sheet_width(sheet));
    read_row(columns, row, values);
    for (size_t dim = 0; dim < columns->coordinates->len; dim++) {
        if (fabs(values[dim]) < POINTS_LARGEST_VALUE)
            continue;
        const size_t column = coordinate_column(columns, dim);
        const char *text = sheet_cell(sheet, columns->header_rows + row, column);
        if (!cell_is_blank(text) || columns->is_square)
            return sheet_fail(sheet, columns->header_rows + row, error,
                              "column %zu has '%.40s' where a plain number should be; mend it%s",
                              sheet_place(sheet, column), text,
                              columns->is_square ? ", as a table of distances needs every one"
                                                 : ", or name the column in " NAMING("labels"));
        has_gaps[column] = true;
    }
    return true;
}

static bool account_for_gaps(const PointTable *table, const PointColumns *columns, size_t least,
                             GError **error)
{
    Sheet *sheet = columns->sheet;
    g_autoptr(GArray) rows = point_table_incomplete_rows(table);
    g_autofree bool *has_gaps = g_new0(bool, sheet->columns);
    for (size_t i = 0; i < rows->len; i++) {
        if (!check_left_out(columns, g_array_index(rows, uint32_t, i), has_gaps, error))
            return false;
    }
    sheet_remark_on_columns(sheet, "blank cells are in", has_gaps, table->has_header);
    return point_table_count(table) >= least ||
           fail(error, ERROR_DATA,
                "%s; only %zu of its %zu rows are complete, so fill the cells in, or name such "
                "columns in %s",
                sheet->remark->str, point_table_count(table), table->row_count, NAMING("labels"));
}

PointTable *point_sheet_read(Sheet *sheet, const PointOptions *options, const Work *work,
                             GError **error)
{
    const size_t least = options->fitted ? 1 : POINTS_LEAST;
    g_auto(PointColumns) columns = {.sheet = sheet};
    if ((sheet->rows < least &&
         !point_table_check_size(sheet->path, sheet->rows, least, 1, error)) ||
        !point_columns_find(&columns, options, error))
        return NULL;
    const size_t rows = sheet->rows - columns.header_rows, dims = columns.coordinates->len;
    if (!point_table_check_size(sheet->path, rows, least, dims, error) ||
        (!columns.is_square && !sheet_refuse_summaries(sheet, columns.header_rows, true, error)))
        return NULL;
    g_autoptr(PointTable) table = point_table_new(sheet->path, rows, columns.labels->len, dims);
    take_labels(table, &columns);
    table->is_distances = options->fitted && options->fitted->is_distances;
    const RowSource source = {rows, dims, dims + sheet_width(sheet), read_row, &columns};
    if (!point_table_fill(table, &source, work, error) ||
        !account_for_gaps(table, &columns, least, error))
        return NULL;
    if (sheet->remark->len > 0)
        g_ptr_array_add(table->remarks,
                        g_strdup(sheet->remark->str + strlen(sheet->path) + strlen(": ")));
    return g_steal_pointer(&table);
}
