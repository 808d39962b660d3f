#include "datasets/csv/point_header.h"

/* How far outside its column, in spans of the column, a number looks like a heading. */
enum { FAR_SPANS = 3 };

/* So many numbers that rise, and are all unlike the ones below, are years or frequencies. */
enum { SURE_RISE = 8 };

/* The first row, over the columns of numbers. */
typedef struct FirstRow {
    size_t words, numbers;
    size_t only_integers, far_numbers; /* of its numbers, those that are unlike the ones below */
    size_t word_column;
    bool counts_from_zero; /* as pandas heads columns that have no names */
    bool rises;            /* as frequencies or years do */
} FirstRow;

bool heads_labels(const Sheet *sheet, size_t column)
{
    const Heading heading = sheet_heading(sheet, 0, column);
    if (column == 0 && !*sheet_cell(sheet, 0, column))
        return true;
    return heading.has_id ||
           heading_is(&heading,
                      "identifier index idx label labels class name subject subjectid participant "
                      "group target cluster category species unnamed0 row rowid rowname rownames");
}

static void compare_with_below(const Sheet *sheet, size_t column, const ColumnSurvey *below,
                               FirstRow *first)
{
    const double value = sheet_number(sheet, 0, column),
                 margin = FAR_SPANS * (below->most - below->least);
    first->only_integers += sheet_has_integer(sheet, 0, column) && below->integers == 0;
    first->far_numbers += value < below->least - margin || value > below->most + margin;
}

static FirstRow survey(const Sheet *sheet, const ColumnSurvey *columns)
{
    FirstRow first = {.counts_from_zero = true, .rises = true};
    double before = -INFINITY;
    for (size_t column = 0; column < sheet->columns; column++) {
        const double value = sheet_number(sheet, 0, column);
        if (!column_is_numeric(&columns[column]) || cell_is_blank(sheet_cell(sheet, 0, column)))
            continue;
        if (isnan(value)) {
            first.words++;
            first.word_column = column;
            continue;
        }
        first.counts_from_zero &=
            value == (double)first.numbers && sheet_has_integer(sheet, 0, column);
        first.rises &= value > before;
        if (first.rises)
            compare_with_below(sheet, column, &columns[column], &first);
        first.numbers++;
        before = value;
    }
    return first;
}

/* "target" may be a class that comes again, and an empty corner above decimals a missing value. */
static bool names_a_label(const Sheet *sheet, const ColumnSurvey *columns)
{
    for (size_t column = 0; column < sheet->columns; column++) {
        if (heads_labels(sheet, column) && sheet_cell_is_unique(sheet, 0, column) &&
            (*sheet_cell(sheet, 0, column) || !column_is_numeric(&columns[column]) ||
             sheet_has_integer(sheet, 1, column)))
            return true;
    }
    return false;
}

bool point_header_find(Sheet *sheet, HeaderChoice choice, const ColumnSurvey *columns,
                       size_t *header_rows, GError **error)
{
    *header_rows = choice == HEADER_YES || sheet->made_header;
    if (choice != HEADER_AUTO || *header_rows)
        return true;
    const FirstRow first = survey(sheet, columns);
    const bool is_apart = first.numbers > 0 && first.only_integers == first.numbers;
    const bool is_numbering = first.counts_from_zero && first.numbers > 1;
    const bool is_far = first.numbers > 1 && first.far_numbers == first.numbers;
    if (first.words > first.numbers || ((is_far || is_apart) && first.numbers >= SURE_RISE) ||
        (is_numbering && (is_apart || first.words > 0)) || names_a_label(sheet, columns)) {
        *header_rows = 1;
        if (first.numbers > first.words)
            sheet_remark(sheet, "line %zu is taken for the header", sheet_line(sheet, 0));
        return true;
    }
    if (first.words > 0)
        return sheet_fail(sheet, 0, error,
                          "column %zu has '%.40s' among numbers; mend it, or give %s yes if this "
                          "line names the columns",
                          sheet_place(sheet, first.word_column),
                          sheet_cell(sheet, 0, first.word_column), NAMING("header"));
    if (is_numbering || is_far || (is_apart && (first.numbers > 2 || first.counts_from_zero)))
        return sheet_fail(sheet, 0, error,
                          "its numbers may be headings; give %s yes if this line names the "
                          "columns, or %s no if it is a point",
                          NAMING("header"), NAMING("header"));
    return true;
}
