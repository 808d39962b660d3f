#include "report/table_formats.h"

#include "report/text.h"

#include <csv.h>
#include <string.h>

enum { NOTE_WIDTH = 79 };

void table_as_text(const Table *table, GString *out)
{
    g_autofree char *title = text_printable(table->title);
    g_string_append_printf(out, "%s\n", title);
    g_autofree ColumnWidth *widths = g_new0(ColumnWidth, table_columns(table));
    for (size_t column = 0; column < table_columns(table); column++)
        widths[column] = table_column_width(table, column);
    for (size_t row = 0; row < table->rows->len; row++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t column = 0; column < table_columns(table); column++) {
            const Cell *cell = table_cell(table, row, column);
            g_autofree char *text = text_printable(cell->text);
            const int padding = (int)(widths[column].text - text_width(text));
            const int before = column < table->text_columns ? 0 : padding;
            g_string_append_printf(line, "  %*s%s%*s", before, "", text, padding - before, "");
            if (widths[column].margin > 0)
                g_string_append_printf(line, " %3s%-*s", cell->margin ? "+/-" : "",
                                       (int)widths[column].margin,
                                       cell->margin ? cell->margin : "");
        }
        g_string_append_printf(out, "%s\n", g_strchomp(line->str));
    }
    for (size_t i = 0; i < table->notes->len; i++) {
        g_autoptr(GPtrArray) lines = text_wrap(table->notes->pdata[i], NOTE_WIDTH - 2);
        for (size_t j = 0; j < lines->len; j++)
            g_string_append_printf(out, "  %s\n", (const char *)lines->pdata[j]);
    }
}

typedef void CellWriter(GString *out, const Cell *cell);

static void append_row(GString *out, const Table *table, size_t row, const char *separator,
                       CellWriter *write)
{
    for (size_t column = 0; column < table_columns(table); column++) {
        g_string_append(out, column ? separator : "");
        write(out, table_cell(table, row, column));
    }
}

static bool is_bold(const Cell *cell)
{
    return cell->tone == TONE_STRONG && cell->text[strspn(cell->text, " ")];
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

static void csv_append_cell(GString *out, const Cell *cell)
{
    if (cell->is_figure)
        g_string_append(out, cell->text);
    else
        csv_append_text(out, cell->text);
}

void table_as_csv(const Table *table, GString *out)
{
    g_autoptr(Table) plain = table_for_programs(table);
    for (size_t row = 0; row < plain->rows->len; row++) {
        append_row(out, plain, row, ",", csv_append_cell);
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

static void markdown_append_cell(GString *out, const Cell *cell)
{
    /* Stars beside a space are not emphasis. */
    g_autofree char *text = g_strstrip(g_strdup(cell->text));
    g_string_append(out, is_bold(cell) ? "**" : "");
    markdown_append_text(out, text);
    if (cell->margin)
        g_string_append_printf(out, " ± %s", cell->margin);
    g_string_append(out, is_bold(cell) ? "**" : "");
}

void table_as_markdown(const Table *whole, GString *out)
{
    g_autoptr(Table) table = table_without_empty_columns(whole);
    g_string_append(out, "**");
    markdown_append_text(out, table->title);
    g_string_append(out, "**\n\n");
    for (size_t row = 0; row < table->rows->len; row++) {
        g_string_append(out, "| ");
        append_row(out, table, row, " | ", markdown_append_cell);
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

/* NULL for a character that stands for itself. */
static const char *latex_for(gunichar character)
{
    static const struct {
        gunichar character;
        const char *latex;
    } spellings[] = {
        {'\\', "\\textbackslash{}"},
        {'~', "\\textasciitilde{}"},
        {'^', "\\textasciicircum{}"},
        {'<', "\\textless{}"},
        {'>', "\\textgreater{}"},
        {'|', "\\textbar{}"},
        {'&', "\\&"},
        {'%', "\\%"},
        {'$', "\\$"},
        {'#', "\\#"},
        {'_', "\\_"},
        {'{', "\\{"},
        {'}', "\\}"},
        {'[', "{[}"},
        {'*', "{*}"}, /* after \\ these two would be its arguments */
        {U'±', "$\\pm$"},
        {U'−', "$-$"},
        {U'≤', "$\\leq$"},
        {U'≥', "$\\geq$"},
        {U'≈', "$\\approx$"},
        {U'Δ', "$\\Delta$"},
        {U'θ', "$\\theta$"},
        {U'λ', "$\\lambda$"},
        {U'μ', "$\\mu$"},
        {U'σ', "$\\sigma$"},
        {U'✓', "$\\surd$"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        if (spellings[i].character == character)
            return spellings[i].latex;
    }
    return NULL;
}

void latex_append_text(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    for (const char *next = printable; *next; next = g_utf8_next_char(next)) {
        const char *latex = latex_for(g_utf8_get_char(next));
        if (latex)
            g_string_append(out, latex);
        else
            g_string_append_unichar(out, g_utf8_get_char(next));
        if (g_str_has_prefix(next, "--")) /* which would join into a dash */
            g_string_append(out, "{}");
    }
}

static void latex_append_cell(GString *out, const Cell *cell)
{
    g_string_append(out, is_bold(cell) ? "\\textbf{\\boldmath " : "");
    if (cell->number) {
        /* The star hangs in the gap, so that the digits line up. */
        g_string_append_printf(out, "$%s%.5s$%s", *cell->text == '<' ? "{<}" : "",
                               cell->text + (*cell->text == '<'),
                               strchr(cell->text, '*') ? "\\rlap{$^*$}" : "");
    } else if (cell->margin) {
        g_string_append_printf(out, "$%s \\pm %s$", cell->text, cell->margin);
    } else if (cell->is_figure && *cell->text) {
        g_string_append_printf(out, "$%s$", cell->text);
    } else {
        latex_append_text(out, cell->text);
    }
    g_string_append(out, is_bold(cell) ? "}" : "");
}

/* The largest type in which the table is about as wide as an article's text, or less. */
static const char *latex_size(const Table *table)
{
    size_t characters = 0;
    for (size_t column = 0; column < table_columns(table); column++) {
        const ColumnWidth width = table_column_width(table, column);
        characters += width.text + (width.margin ? width.margin + 2 : 0) + 2;
    }
    if (characters <= 68)
        return "";
    if (characters <= 84)
        return "\\footnotesize\\setlength{\\tabcolsep}{4pt}\n";
    if (characters <= 100)
        return "\\scriptsize\\setlength{\\tabcolsep}{3pt}\n";
    return "\\tiny\\setlength{\\tabcolsep}{2pt}\n";
}

void table_as_latex(const Table *whole, GString *out)
{
    g_autoptr(Table) table = table_without_empty_columns(whole);
    g_string_append(out, "\\begin{table}\n\\centering\n\\caption{");
    latex_append_text(out, table->title);
    for (size_t i = 0; i < table->notes->len; i++) {
        g_string_append(out, i ? " " : ". ");
        latex_append_text(out, table->notes->pdata[i]);
    }
    g_string_append_printf(out, "}\n%s\\begin{tabular}{", latex_size(table));
    for (size_t column = 0; column < table_columns(table); column++)
        g_string_append_c(out, column < table->text_columns ? 'l' : 'r');
    g_string_append(out, "}\n\\hline\n");
    for (size_t row = 0; row < table->rows->len; row++) {
        append_row(out, table, row, " & ", latex_append_cell);
        g_string_append(out, row == 0 ? " \\\\\n\\hline\n" : " \\\\\n");
    }
    g_string_append(out, "\\hline\n\\end{tabular}\n\\end{table}\n");
}
