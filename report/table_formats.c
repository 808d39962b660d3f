#include "report/table_formats.h"

#include "report/text.h"

#include <string.h>

enum { LINE_WIDTH = 79, INDENT = 2, BROKEN_INDENT = 16, WIDE_GAP = 2 };

/* What an article's page holds, in digits and rows, in normal and in small type. */
enum { LATEX_WIDTH = 68, LATEX_ROWS = 36, LATEX_SMALL_WIDTH = 88, LATEX_SMALL_ROWS = 46 };

static const char MARGIN_SIGN[] = " +/-";

static size_t margin_width(ColumnWidth width)
{
    return width.margin ? strlen(MARGIN_SIGN) + width.margin : 0;
}

/* A heading stands over the margins too. */
static ColumnWidth text_column_width(const Table *table, size_t column)
{
    ColumnWidth width = table_column_width(table, column);
    if (width.margin == 0)
        return width;
    const size_t heading = text_width(table_cell(table, 0, column)->text);
    width.text = heading - MIN(heading, margin_width(width));
    for (size_t row = 1; row < table->rows->len; row++)
        width.text = MAX(width.text, text_width(table_cell(table, row, column)->text));
    return width;
}

static size_t line_width(const Table *table, size_t gap)
{
    size_t total = INDENT - gap;
    for (size_t column = 0; column < table_columns(table); column++) {
        const ColumnWidth width = text_column_width(table, column);
        total += width.text ? gap + width.text + margin_width(width) : 0;
    }
    return total;
}

static void append_text_cell(GString *line, const Table *table, size_t row, size_t column,
                             ColumnWidth width)
{
    const Cell *cell = table_cell(table, row, column);
    g_autofree char *text = text_printable(cell->text);
    const size_t room = width.text + (row == 0 ? margin_width(width) : 0);
    const int padding = (int)(room - text_width(text));
    const int before = column < table->text_columns ? 0 : padding;
    g_string_append_printf(line, "%*s%s%*s", before, "", text, padding - before, "");
    if (width.margin > 0 && row > 0)
        g_string_append_printf(line, "%4s%-*s", cell->margin ? MARGIN_SIGN : "", (int)width.margin,
                               cell->margin ? cell->margin : "");
}

/* A broken row has its figures on a line under its text. */
static void append_text_rows(GString *out, const Table *table, bool are_broken)
{
    const bool is_tight = !are_broken && line_width(table, WIDE_GAP) > LINE_WIDTH &&
                          line_width(table, 1) <= LINE_WIDTH;
    g_autofree ColumnWidth *widths = g_new0(ColumnWidth, table_columns(table));
    for (size_t column = 0; column < table_columns(table); column++)
        widths[column] = text_column_width(table, column);
    for (size_t row = 0; row < table->rows->len; row++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t column = 0; column < table_columns(table); column++) {
            if (are_broken && column == table->text_columns) {
                g_string_append_printf(out, "%s\n", g_strchomp(line->str));
                g_string_printf(line, "%*s", BROKEN_INDENT, "");
            }
            g_string_append(line, column > 0 && is_tight ? " " : "  ");
            append_text_cell(line, table, row, column, widths[column]);
        }
        g_string_append_printf(out, "%s\n", g_strchomp(line->str));
    }
}

static void append_wrapped(GString *out, const char *text, int indent)
{
    g_autoptr(GPtrArray) lines = text_wrap(text, LINE_WIDTH - (size_t)indent);
    for (size_t i = 0; i < lines->len; i++)
        g_string_append_printf(out, "%*s%s\n", indent, "", (const char *)lines->pdata[i]);
}

static void append_text_notes(GString *out, const Table *table)
{
    for (size_t i = 0; i < table->notes->len; i++)
        append_wrapped(out, table->notes->pdata[i], INDENT);
}

void table_as_text(const Table *table, GString *out)
{
    append_wrapped(out, table->title, 0);
    append_text_rows(out, table, table->is_ranking && line_width(table, 1) > LINE_WIDTH);
    append_text_notes(out, table);
}

static bool slice_fits(const Table *table, size_t first, size_t end)
{
    g_autoptr(Table) slice = table_slice(table, first, end);
    return line_width(slice, 1) <= LINE_WIDTH;
}

void table_as_folded_text(const Table *whole, GString *out)
{
    g_autoptr(Table) filled = table_without_empty_columns(whole),
                     unfolded = table_with_margin_rows(filled);
    const Table *table = line_width(filled, WIDE_GAP) <= LINE_WIDTH ? filled : unfolded;
    const size_t columns = table_columns(table);
    append_wrapped(out, table->title, 0);
    for (size_t first = table->text_columns, end = 0; end < columns; first = end) {
        end = MIN(first + 1, columns);
        while (end < columns && slice_fits(table, first, end + 1))
            end++;
        g_autoptr(Table) slice = table_slice(table, first, end);
        g_string_append(out, first > table->text_columns ? "\n" : "");
        append_text_rows(out, slice, false);
    }
    append_text_notes(out, table);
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

/* One field. Text that a spreadsheet would run as a formula gets an apostrophe in front. */
static void csv_append_text(GString *out, const char *text)
{
    const bool is_formula = *text && strchr("=+-@\t\r", *text) && !is_number(text);
    g_autofree char *guarded = g_strconcat(is_formula ? "'" : "", text, NULL);
    if (!strpbrk(guarded, "\",;\t\r\n")) {
        g_string_append(out, guarded);
        return;
    }
    g_autoptr(GString) quoted = g_string_new(guarded);
    g_string_replace(quoted, "\"", "\"\"", 0);
    g_string_append_printf(out, "\"%s\"", quoted->str);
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

static void latex_append_text(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    for (const char *next = printable; *next; next = g_utf8_next_char(next)) {
        const char *latex = latex_for(g_utf8_get_char(next));
        if (next > printable && g_str_has_prefix(next - 1, " - "))
            latex = latex_for(U'−');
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
    if ((cell->number || cell->is_figure) && *cell->text) {
        const char *digits = cell->text + (*cell->text == '<');
        g_string_append_printf(out, "$%s%.*s", digits > cell->text ? "{<}" : "",
                               (int)strcspn(digits, "* "), digits);
        if (cell->margin)
            g_string_append_printf(out, " \\pm %s", cell->margin);
        /* The star hangs in the gap, so that the digits line up. */
        g_string_append(out, strchr(digits, '*') ? "$\\rlap{$^*$}" : "$");
    } else {
        g_string_append(out, *cell->text == ' ' ? "\\quad" : "");
        latex_append_text(out, cell->text);
    }
    g_string_append(out, is_bold(cell) ? "}" : "");
}

/* Roughly how many digits wide it is set. Bold figures and the sign of a margin take more. */
static size_t latex_width(const Table *table, size_t first, size_t end)
{
    size_t digits = 0;
    for (size_t column = 0; column < end; column++) {
        const ColumnWidth width = table_column_width(table, column);
        if (column < table->text_columns || column >= first)
            digits += width.text + (width.margin ? width.margin + 3 : 0) + 2;
    }
    return digits;
}

/* The most columns of figures that can stand side by side, evened out over the blocks. */
static size_t latex_block_length(const Table *table)
{
    const size_t columns = table_columns(table), figures = columns - table->text_columns;
    for (size_t blocks = 1; blocks <= figures; blocks++) {
        const size_t length = (figures + blocks - 1) / blocks;
        bool fits = true;
        for (size_t first = table->text_columns; first < columns; first += length)
            fits &= latex_width(table, first, MIN(first + length, columns)) <= LATEX_SMALL_WIDTH;
        if (fits)
            return length;
    }
    return MAX(figures, 1); /* its text alone is too wide */
}

static void append_tabular(GString *out, const Table *table, size_t first_row, size_t end_row)
{
    g_string_append(out, "\\smallskip\n\\begin{tabular}{");
    for (size_t column = 0; column < table_columns(table); column++)
        g_string_append_c(out, column < table->text_columns ? 'l' : 'r');
    g_string_append(out, "}\n\\hline\n");
    append_row(out, table, 0, " & ", latex_append_cell);
    g_string_append(out, " \\\\\n\\hline\n");
    for (size_t row = first_row; row < end_row; row++) {
        append_row(out, table, row, " & ", latex_append_cell);
        g_string_append(out, " \\\\\n");
    }
    g_string_append(out, "\\hline\n\\end{tabular}\n");
}

static void append_caption(GString *out, const Table *table, bool is_continued)
{
    g_string_append(out, "\\caption{");
    latex_append_text(out, table->title);
    g_string_append(out, is_continued ? ", continued" : "");
    for (size_t i = 0; !is_continued && i < table->notes->len; i++) {
        g_string_append(out, i ? " " : ". ");
        latex_append_text(out, table->notes->pdata[i]);
    }
    g_string_append(out, "}\n");
}

/* Without a name it goes by its title's first words. */
static void append_label(GString *out, const Table *table)
{
    g_autofree char *label =
        table->name ? g_strdup(table->name)
                    : g_ascii_strdown(table->title, (gssize)strcspn(table->title, ",:;("));
    g_strcanon(g_strstrip(label), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '-');
    g_string_append_printf(out, "\\label{tab:%s}\n", label);
}

/* A paper has no use for a float with nothing in it. */
static void append_comment(GString *out, const Table *table)
{
    g_autoptr(GString) text = g_string_new(NULL);
    table_as_text(table, text);
    g_string_replace(g_string_truncate(text, text->len - 1), "\n", "\n% ", 0);
    g_string_append_printf(out, "%% %s\n", text->str);
}

/* A table that is too wide for an article's page is set in blocks, and one that is too long goes
 * on in another float. */
void table_as_latex(const Table *whole, GString *out)
{
    g_autoptr(Table) table = table_without_empty_columns(whole);
    if (table->rows->len == 0) {
        append_comment(out, table);
        return;
    }
    const size_t columns = table_columns(table), length = latex_block_length(table);
    const size_t blocks = MAX((columns - table->text_columns + length - 1) / length, 1),
                 rows = MAX(LATEX_SMALL_ROWS / blocks, 1);
    for (size_t row = 1; row == 1 || row < table->rows->len; row += rows) {
        g_string_append(out, "\\begin{table}\n\\centering\n");
        append_caption(out, table, row > 1);
        if (row == 1)
            append_label(out, table);
        if (latex_width(table, 0, columns) > LATEX_WIDTH || table->rows->len > LATEX_ROWS)
            g_string_append(out, "\\footnotesize\\setlength{\\tabcolsep}{4pt}\n");
        for (size_t block = 0; block < blocks; block++) {
            const size_t first = table->text_columns + block * length;
            g_autoptr(Table) slice = table_slice(table, first, MIN(first + length, columns));
            g_string_append(out, block ? "\\par" : "");
            append_tabular(out, slice, row, MIN(row + rows, table->rows->len));
        }
        g_string_append(out, "\\end{table}\n");
    }
}
