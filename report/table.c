#include "report/table.h"

#include "report/text.h"

#include <math.h>

/* The text that a variadic function was given after its parameter `format`. */
#define FORMATTED(text, format)                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    (text) = g_strdup_vprintf(format, arguments);                                                  \
    va_end(arguments)

static void cell_clear(void *cell)
{
    g_free(((Cell *)cell)->text);
}

Table *table_new(const char *title_format, ...)
{
    Table *table = g_new(Table, 1);
    *table = (Table){NULL, g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                     g_ptr_array_new_with_free_func(g_free), 1};
    FORMATTED(table->title, title_format);
    return table;
}

void table_free(Table *table)
{
    g_free(table->title);
    g_ptr_array_unref(table->rows);
    g_ptr_array_unref(table->notes);
    g_free(table);
}

static void add_cell(const Table *table, Cell cell)
{
    g_array_append_val(table->rows->pdata[table->rows->len - 1], cell);
}

void table_start_row(Table *table)
{
    GArray *row = g_array_new(false, false, sizeof(Cell));
    g_array_set_clear_func(row, cell_clear);
    g_ptr_array_add(table->rows, row);
}

void table_headings(Table *table, const char *const *headings, size_t count)
{
    table_start_row(table);
    for (size_t i = 0; i < count; i++)
        table_text(table, TONE_PLAIN, "%s", headings[i]);
}

void table_exact(Table *table, double value)
{
    add_cell(table, (Cell){g_strdup_printf("%.8g", value), TONE_PLAIN, true});
}

void table_row(Table *table, Tone tone, const char *format, ...)
{
    table_start_row(table);
    Cell cell = {.tone = tone};
    FORMATTED(cell.text, format);
    add_cell(table, cell);
}

void table_text(Table *table, Tone tone, const char *format, ...)
{
    Cell cell = {.tone = tone};
    FORMATTED(cell.text, format);
    add_cell(table, cell);
}

/* What rounds to zero has no sign. */
static double without_negative_zero(int decimals, double value)
{
    return fabs(value) < 0.5 * pow(10, -decimals) ? 0 : value;
}

void table_figure(Table *table, Tone tone, int decimals, double value)
{
    value = without_negative_zero(decimals, value);
    add_cell(table, (Cell){isnan(value) ? g_strdup("") : g_strdup_printf("%.*f", decimals, value),
                           tone, true});
}

void table_change(Table *table, Tone tone, int decimals, double value)
{
    if (without_negative_zero(decimals, value) > 0)
        add_cell(table, (Cell){g_strdup_printf("+%.*f", decimals, value), tone, true});
    else
        table_figure(table, tone, decimals, value);
}

void table_append_column(Table *table, const char *heading, const char *text)
{
    const size_t columns = table_columns(table);
    for (size_t row = 0; row < table->rows->len; row++) {
        GArray *cells = table->rows->pdata[row];
        while (cells->len <= columns) {
            const Cell cell = {g_strdup(cells->len < columns ? ""
                                        : row                ? text
                                                             : heading),
                               TONE_PLAIN, false};
            g_array_append_val(cells, cell);
        }
    }
}

void table_note(Table *table, const char *format, ...)
{
    char *note = NULL;
    FORMATTED(note, format);
    g_ptr_array_add(table->notes, note);
}

size_t table_columns(const Table *table)
{
    return table->rows->len ? ((const GArray *)table->rows->pdata[0])->len : 0;
}

const Cell *table_cell(const Table *table, size_t row, size_t column)
{
    static const Cell empty = {(char *)"", TONE_PLAIN, false};
    const GArray *cells = table->rows->pdata[row];
    return column < cells->len ? &g_array_index(cells, Cell, column) : &empty;
}

size_t table_column_width(const Table *table, size_t column)
{
    size_t width = 0;
    for (size_t row = 0; row < table->rows->len; row++) {
        const size_t own = text_width(table_cell(table, row, column)->text);
        width = MAX(width, own);
    }
    return width;
}
