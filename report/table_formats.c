#include "report/table_formats.h"

#include "report/text.h"

#include <csv.h>
#include <string.h>

enum { NOTE_WIDTH = 79 };

void table_as_text(const Table *table, GString *out)
{
    g_autofree char *title = text_printable(table->title);
    g_string_append_printf(out, "%s\n", title);
    g_autofree size_t *widths = g_new0(size_t, table_columns(table));
    for (size_t column = 0; column < table_columns(table); column++)
        widths[column] = table_column_width(table, column);
    for (size_t row = 0; row < table->rows->len; row++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t column = 0; column < table_columns(table); column++) {
            g_autofree char *text = text_printable(table_cell(table, row, column)->text);
            const int padding = (int)(widths[column] - text_width(text));
            const int before = column < table->text_columns ? 0 : padding;
            g_string_append_printf(line, "  %*s%s%*s", before, "", text, padding - before, "");
        }
        g_string_append_printf(out, "%s\n", g_strchomp(line->str));
    }
    for (size_t i = 0; i < table->notes->len; i++) {
        g_autoptr(GPtrArray) lines = text_wrap(table->notes->pdata[i], NOTE_WIDTH - 2);
        for (size_t j = 0; j < lines->len; j++)
            g_string_append_printf(out, "  %s\n", (const char *)lines->pdata[j]);
    }
}

typedef void Escape(GString *out, const char *text);

static void append_row(GString *out, const Table *table, size_t row, const char *separator,
                       Escape *escape)
{
    for (size_t column = 0; column < table_columns(table); column++) {
        const Cell *cell = table_cell(table, row, column);
        g_string_append(out, column ? separator : "");
        if (cell->is_figure)
            g_string_append(out, cell->text);
        else
            escape(out, cell->text);
    }
}

static bool is_number(const char *text)
{
    char *end = NULL;
    g_ascii_strtod(text, &end);
    return *end == '\0' && g_ascii_isdigit(end[-1]);
}

void csv_append_text(GString *out, const char *text)
{
    const bool is_formula = *text && strchr("=+-@\t\r", *text) && !is_number(text);
    g_autofree char *guarded = g_strconcat(is_formula ? "'" : "", text, NULL);
    if (!strpbrk(guarded, "\",;\t\r\n")) {
        g_string_append(out, guarded);
        return;
    }
    const size_t start = out->len, size = csv_write(NULL, 0, guarded, strlen(guarded));
    g_string_set_size(out, start + size);
    csv_write(out->str + start, size, guarded, strlen(guarded));
}

void table_as_csv(const Table *table, GString *out)
{
    for (size_t row = 0; row < table->rows->len; row++) {
        append_row(out, table, row, ",", csv_append_text);
        g_string_append_c(out, '\n');
    }
}

void markdown_append_text(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    for (const char *next = printable; *next; next++) {
        if (strchr("\\`*_[]<>|&#~$!", *next))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *next);
    }
}

void table_as_markdown(const Table *table, GString *out)
{
    g_string_append(out, "**");
    markdown_append_text(out, table->title);
    g_string_append(out, "**\n\n");
    for (size_t row = 0; row < table->rows->len; row++) {
        g_string_append(out, "| ");
        append_row(out, table, row, " | ", markdown_append_text);
        g_string_append(out, " |\n");
        for (size_t column = 0; row == 0 && column < table_columns(table); column++)
            g_string_append(out, column < table->text_columns ? "|---" : "|--:");
        g_string_append(out, row == 0 ? "|\n" : "");
    }
    for (size_t i = 0; i < table->notes->len; i++) {
        g_string_append_c(out, '\n');
        markdown_append_text(out, table->notes->pdata[i]);
        g_string_append_c(out, '\n');
    }
}

void latex_append_text(GString *out, const char *text)
{
    static const char named[] = "\\~^<>|";
    static const char *const names[] = {"backslash", "asciitilde", "asciicircum",
                                        "less",      "greater",    "bar"};
    g_autofree char *printable = text_printable(text);
    for (const char *next = printable; *next; next++) {
        const char *found = strchr(named, *next);
        if (found)
            g_string_append_printf(out, "\\text%s{}", names[found - named]);
        else if (strchr("[*", *next)) /* after \\ these would be its arguments */
            g_string_append_printf(out, "{%c}", *next);
        else
            g_string_append_printf(out, "%s%c", strchr("&%$#_{}", *next) ? "\\" : "", *next);
    }
}

void table_as_latex(const Table *table, GString *out)
{
    g_string_append(out, "\\begin{table}\n\\centering\n\\caption{");
    latex_append_text(out, table->title);
    for (size_t i = 0; i < table->notes->len; i++) {
        g_string_append(out, i ? " " : ". ");
        latex_append_text(out, table->notes->pdata[i]);
    }
    g_string_append(out, "}\n\\begin{tabular}{");
    for (size_t column = 0; column < table_columns(table); column++)
        g_string_append_c(out, column < table->text_columns ? 'l' : 'r');
    g_string_append(out, "}\n\\hline\n");
    for (size_t row = 0; row < table->rows->len; row++) {
        append_row(out, table, row, " & ", latex_append_text);
        g_string_append(out, row == 0 ? " \\\\\n\\hline\n" : " \\\\\n");
    }
    g_string_append(out, "\\hline\n\\end{tabular}\n\\end{table}\n");
}
