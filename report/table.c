#include "report/table.h"

#include "report/text.h"

#include <math.h>
#include <string.h>

/* The text that a variadic function was given after its parameter `format`. */
#define FORMATTED(text, format)                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    (text) = g_strdup_vprintf(format, arguments);                                                  \
    va_end(arguments)

static void cell_clear(void *data)
{
    const Cell *cell = data;
    g_free(cell->text);
    g_free(cell->margin);
    g_free(cell->number);
}

Table *table_new(const char *title_format, ...)
{
    Table *table = g_new(Table, 1);
    *table = (Table){.rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                     .notes = g_ptr_array_new_with_free_func(g_free),
                     .text_columns = 1};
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

static Cell *last_cell(const Table *table)
{
    const GArray *row = table->rows->pdata[table->rows->len - 1];
    return &g_array_index(row, Cell, row->len - 1);
}

void table_link(Table *table, FigureLink link)
{
    last_cell(table)->link = link;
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
    add_cell(table, (Cell){.text = g_strdup_printf("%.8g", value), .is_figure = true});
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

static char *figure_text(int decimals, double value, bool has_sign)
{
    value = without_negative_zero(decimals, value);
    if (isnan(value))
        return g_strdup("");
    return g_strdup_printf("%s%.*f", has_sign && value > 0 ? "+" : "", decimals, value);
}

static void add_figure(Table *table, Tone tone, int decimals, double value, double margin,
                       bool has_sign)
{
    Cell cell = {.text = figure_text(decimals, value, has_sign), .tone = tone, .is_figure = true};
    if (!isnan(value) && isfinite(margin))
        cell.margin = figure_text(decimals, margin, false);
    add_cell(table, cell);
}

void table_figure(Table *table, Tone tone, int decimals, double value)
{
    add_figure(table, tone, decimals, value, NAN, false);
}

void table_change(Table *table, Tone tone, int decimals, double value)
{
    add_figure(table, tone, decimals, value, NAN, true);
}

void table_interval(Table *table, Tone tone, int decimals, double value, double margin)
{
    add_figure(table, tone, decimals, value, margin, false);
}

void table_change_interval(Table *table, Tone tone, int decimals, double value, double margin)
{
    add_figure(table, tone, decimals, value, margin, true);
}

static char star_for(double p)
{
    return p < SIGNIFICANT_P ? '*' : ' ';
}

void table_tested_change(Table *table, Tone tone, int decimals, double value, double margin,
                         double p)
{
    add_figure(table, tone, decimals, value, margin, true);
    if (isnan(value))
        return;
    Cell *cell = last_cell(table);
    g_autofree char *plain = cell->text;
    cell->text = g_strdup_printf("%s%c", plain, star_for(p));
    cell->number = figure_text(decimals, value, false);
}

void table_p(Table *table, Tone tone, double p)
{
    if (isnan(p)) {
        table_figure(table, tone, 0, NAN);
        return;
    }
    char *text = p < 0.001 ? g_strdup("<0.001*") : g_strdup_printf("%.3f%c", p, star_for(p));
    add_cell(table, (Cell){.text = text, .tone = tone, .number = g_strdup_printf("%.6g", p)});
}

void table_append_column(Table *table, const char *heading, const char *text)
{
    const size_t columns = table_columns(table);
    for (size_t row = 0; row < table->rows->len; row++) {
        GArray *cells = table->rows->pdata[row];
        while (cells->len <= columns) {
            const char *own = row ? text : heading;
            const Cell cell = {.text = g_strdup(cells->len < columns ? "" : own)};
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
    static const Cell empty = {.text = (char *)""};
    const GArray *cells = table->rows->pdata[row];
    return column < cells->len ? &g_array_index(cells, Cell, column) : &empty;
}

ColumnWidth table_column_width(const Table *table, size_t column)
{
    ColumnWidth width = {0};
    for (size_t row = 0; row < table->rows->len; row++) {
        const Cell *cell = table_cell(table, row, column);
        const size_t text = text_width(cell->text),
                     margin = cell->margin ? strlen(cell->margin) : 0;
        width.text = MAX(width.text, text);
        width.margin = MAX(width.margin, margin);
    }
    return width;
}

bool table_has_margins(const Table *table)
{
    for (size_t column = 0; column < table_columns(table); column++) {
        if (table_column_width(table, column).margin > 0)
            return true;
    }
    return false;
}

/* With the title, the notes, and as many rows, all empty. */
static Table *copy_frame(const Table *table)
{
    Table *copy = table_new("%s", table->title);
    copy->name = table->name;
    copy->text_columns = 0;
    for (size_t i = 0; i < table->notes->len; i++)
        table_note(copy, "%s", (const char *)table->notes->pdata[i]);
    for (size_t row = 0; row < table->rows->len; row++)
        table_start_row(copy);
    return copy;
}

bool table_column_is_empty(const Table *table, size_t column)
{
    for (size_t row = 1; row < table->rows->len; row++) {
        const char *text = table_cell(table, row, column)->text;
        if (text[strspn(text, " ")])
            return false;
    }
    return table->rows->len > 1;
}

static Cell cell_copy(const Cell *original)
{
    Cell cell = *original;
    cell.text = g_strdup(cell.text);
    cell.margin = g_strdup(cell.margin);
    cell.number = g_strdup(cell.number);
    return cell;
}

static void copy_column(Table *copy, const Table *table, size_t column)
{
    copy->text_columns += column < table->text_columns;
    for (size_t row = 0; row < table->rows->len; row++) {
        const Cell cell = cell_copy(table_cell(table, row, column));
        g_array_append_val(copy->rows->pdata[row], cell);
    }
}

Table *table_without_empty_columns(const Table *table)
{
    Table *copy = copy_frame(table);
    for (size_t column = 0; column < table_columns(table); column++) {
        if (!table_column_is_empty(table, column))
            copy_column(copy, table, column);
    }
    return copy;
}

Table *table_slice(const Table *table, size_t first, size_t end)
{
    Table *copy = copy_frame(table);
    for (size_t column = 0; column < end; column++) {
        if (column < table->text_columns || column >= first)
            copy_column(copy, table, column);
    }
    return copy;
}

static void add_margin_row(Table *copy, const Table *table, size_t row)
{
    table_row(copy, TONE_FAINT, " 95%% +/-");
    for (size_t column = 1; column < table_columns(table); column++) {
        const Cell *cell = table_cell(table, row, column);
        /* A starred figure has a number, and its margin leaves room for the star. */
        const char *padding = cell->margin && cell->number ? " " : "";
        add_cell(copy, (Cell){.text = g_strconcat(cell->margin ? cell->margin : "", padding, NULL),
                              .tone = TONE_FAINT,
                              .is_figure = true});
    }
}

Table *table_with_margin_rows(const Table *table)
{
    Table *copy = copy_frame(table);
    copy->text_columns = table->text_columns;
    g_ptr_array_set_size(copy->rows, 0);
    for (size_t row = 0; row < table->rows->len; row++) {
        bool has_margins = false;
        table_start_row(copy);
        for (size_t column = 0; column < table_columns(table); column++) {
            Cell cell = cell_copy(table_cell(table, row, column));
            has_margins |= cell.margin != NULL;
            g_clear_pointer(&cell.margin, g_free);
            add_cell(copy, cell);
        }
        if (has_margins)
            add_margin_row(copy, table, row);
    }
    return copy;
}

static Cell plain_value(const Cell *cell)
{
    if (cell->number)
        return (Cell){.text = g_strdup(cell->number), .is_figure = true};
    const bool has_plus = cell->is_figure && *cell->text == '+';
    return (Cell){.text = g_strdup(cell->text + has_plus), .is_figure = cell->is_figure};
}

static Cell plain_margin(const Cell *cell, bool is_heading)
{
    if (is_heading)
        return (Cell){.text = g_strconcat(cell->text, "_margin", NULL)};
    return (Cell){.text = g_strdup(cell->margin ? cell->margin : ""), .is_figure = true};
}

Table *table_for_programs(const Table *table)
{
    Table *copy = copy_frame(table);
    for (size_t column = 0; column < table_columns(table); column++) {
        const bool has_margins = table_column_width(table, column).margin > 0;
        for (size_t row = 0; row < table->rows->len; row++) {
            const Cell value = plain_value(table_cell(table, row, column));
            if (row == 0)
                g_strchomp(value.text); /* which left room for a star */
            g_array_append_val(copy->rows->pdata[row], value);
            if (!has_margins)
                continue;
            const Cell margin = plain_margin(table_cell(table, row, column), row == 0);
            g_array_append_val(copy->rows->pdata[row], margin);
        }
    }
    return copy;
}
