#include "datasets/csv/point_header.h"

#define EITHER_WAY                                                                                 \
    "give --header yes if this line names the columns, or --header no if it is a point"

/* How far outside its column, in spans of the column, a number looks like a heading. */
enum { FAR_SPANS = 3 };

/* The first row, over the columns of numbers. */
typedef struct FirstRow {
    size_t words, numbers;
    size_t word_column;
    bool counts_from_zero; /* as pandas heads columns that have no names */
    bool rises;            /* as frequencies or years do */
} FirstRow;

bool heads_labels(const Sheet *sheet, size_t column)
{
    const Heading heading = sheet_heading(sheet, 0, column);
    if (column == 0 && !*sheet_cell(sheet, 0, column))
        return true;
    return heading.ends_in_id ||
           heading_is(&heading,
                      "index idx label labels class name subject subjectid participant "
                      "group target cluster category species unnamed0 row rowid rowname rownames");
}

static FirstRow survey(const Sheet *sheet, const bool *is_numeric)
{
    FirstRow first = {.counts_from_zero = true, .rises = true};
    double before = -INFINITY;
    for (size_t column = 0; column < sheet->columns; column++) {
        const double value = sheet_number(sheet, 0, column);
        if (!is_numeric[column] || cell_is_blank(sheet_cell(sheet, 0, column)))
            continue;
        if (isnan(value)) {
            first.words++;
            first.word_column = column;
            continue;
        }
        first.counts_from_zero &=
            value == (double)first.numbers && sheet_has_integer(sheet, 0, column);
        first.rises &= value > before;
        first.numbers++;
        before = value;
    }
    return first;
}

/* It is a whole number, and none below it is written as one. */
static bool is_written_apart(const Sheet *sheet, size_t column)
{
    for (size_t row = 1; row < sheet->rows; row++) {
        if (sheet_has_integer(sheet, row, column))
            return false;
    }
    return sheet_has_integer(sheet, 0, column);
}

static bool lies_apart(const Sheet *sheet, size_t column)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t row = 1; row < sheet->rows; row++) {
        least = fmin(least, sheet_number(sheet, row, column));
        most = fmax(most, sheet_number(sheet, row, column));
    }
    const double value = sheet_number(sheet, 0, column), margin = FAR_SPANS * (most - least);
    return value < least - margin || value > most + margin;
}

static bool holds_for_all(bool (*holds)(const Sheet *, size_t), const Sheet *sheet,
                          const bool *is_numeric)
{
    for (size_t column = 0; column < sheet->columns; column++) {
        if (is_numeric[column] && sheet_has_number(sheet, 0, column) && !holds(sheet, column))
            return false;
    }
    return true;
}

/* An empty corner is a header's if names or whole numbers are below it, and else a missing value.
 */
static bool names_a_label(const Sheet *sheet, const bool *is_numeric)
{
    for (size_t column = 0; column < sheet->columns; column++) {
        if (sheet_has_number(sheet, 0, column) || !heads_labels(sheet, column))
            continue;
        /* "target" may be a class that comes again, and not a heading. */
        size_t row = 1;
        while (row < sheet->rows &&
               !g_str_equal(sheet_cell(sheet, row, column), sheet_cell(sheet, 0, column)))
            row++;
        if (row == sheet->rows && (*sheet_cell(sheet, 0, column) || !is_numeric[column] ||
                                   sheet_has_integer(sheet, 1, column)))
            return true;
    }
    return false;
}

bool point_header_find(PointFile *file, HeaderChoice choice, const bool *is_numeric, GError **error)
{
    Sheet *sheet = file->sheet;
    file->header_rows = choice == HEADER_YES || sheet->has_sure_header;
    if (choice != HEADER_AUTO || sheet->has_sure_header)
        return true;
    const FirstRow first = survey(sheet, is_numeric);
    const bool is_apart = first.numbers > 0 && holds_for_all(is_written_apart, sheet, is_numeric);
    const bool is_numbering =
        first.counts_from_zero && first.numbers > 1 && (is_apart || first.words > 0);
    if (first.words > first.numbers || is_numbering || names_a_label(sheet, is_numeric)) {
        file->header_rows = 1;
        if (first.numbers > first.words)
            sheet_remark(sheet, "line %zu is taken for the header", sheet_line(sheet, 0));
        return true;
    }
    if (first.words > 0)
        return sheet_fail(sheet, 0, error,
                          "column %zu has '%.40s' among numbers; mend it, or give --header yes if "
                          "this line names the columns",
                          sheet_place(sheet, first.word_column),
                          sheet_cell(sheet, 0, first.word_column));
    if (first.counts_from_zero && (first.numbers > 1 || is_apart))
        return sheet_fail(sheet, 0, error,
                          "it counts from 0, as a header from pandas does; " EITHER_WAY);
    if (first.rises && first.numbers > 1 &&
        ((is_apart && first.numbers > 2) || holds_for_all(lies_apart, sheet, is_numeric)))
        return sheet_fail(sheet, 0, error,
                          "its numbers rise, and are unlike those below; " EITHER_WAY);
    return true;
}
