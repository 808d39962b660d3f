#include "datasets/csv/summary_rows.h"

#include <string.h>

enum { UNNAMED_MIN_ROWS = 4 };

static const char TOTALS[] = "all total totals sum summe gesamt somme suma totale totaal";
static const char STATISTICS[] = "mean average avg median std sd stdev stddev variance grandtotal "
                                 "subtotal mittelwert moyenne promedio gemiddelde";
/* Alone, one of these may be somebody's name. */
static const char EXTREMES[] = "min max minimum maximum count";

/* The cell that has one of the names, or NULL. */
static const char *naming(const Sheet *sheet, size_t row, const char *names)
{
    for (size_t column = 0; column < sheet->columns; column++) {
        if (sheet_has_number(sheet, row, column))
            continue;
        const Heading heading = sheet_heading(sheet, row, column);
        if (heading_is(&heading, names))
            return sheet_cell(sheet, row, column);
    }
    return NULL;
}

static bool is_sum_of_rest(const Sheet *sheet, size_t first, size_t row, size_t column,
                           double tolerance)
{
    double sum = 0;
    for (size_t other = first; other < sheet->rows; other++) {
        if (other != row && sheet_has_number(sheet, other, column))
            sum += sheet_number(sheet, other, column);
    }
    return fabs(sheet_number(sheet, row, column) - sum) <= tolerance * fabs(sum) && sum != 0;
}

static bool is_named_total(const Sheet *sheet, size_t first, size_t row)
{
    const bool is_named = naming(sheet, row, TOTALS) != NULL;
    for (size_t column = 0; is_named && column < sheet->columns; column++) {
        if (is_sum_of_rest(sheet, first, row, column, 0.02))
            return true;
    }
    return false;
}

/* Each of its numbers, and it has several, is the least of the others or each is the greatest. */
static bool is_extreme(const Sheet *sheet, size_t first, size_t row)
{
    size_t numbers = 0, least = 0, greatest = 0;
    for (size_t column = 0; column < sheet->columns; column++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t other = first; other < sheet->rows; other++) {
            low = other == row ? low : fmin(low, sheet_number(sheet, other, column));
            high = other == row ? high : fmax(high, sheet_number(sheet, other, column));
        }
        numbers += sheet_has_number(sheet, row, column);
        least += sheet_number(sheet, row, column) == low;
        greatest += sheet_number(sheet, row, column) == high;
    }
    return numbers > 1 && (least == numbers || greatest == numbers);
}

static bool is_unnamed_total(const Sheet *sheet, size_t first, size_t row)
{
    size_t sums = 0;
    for (size_t column = 0; column < sheet->columns; column++) {
        if (!sheet_has_number(sheet, row, column))
            continue;
        if (!is_sum_of_rest(sheet, first, row, column, 1e-5))
            return false;
        sums++;
    }
    return sums > 1;
}

/* describe() calls its quartiles 25%, 50% and 75%, and never ends with one. */
static const char *summary_name(const Sheet *sheet, size_t row)
{
    const char *name = naming(sheet, row, STATISTICS);
    if (!name)
        name = naming(sheet, row, TOTALS);
    if (!name)
        name = naming(sheet, row, EXTREMES);
    const char *start = sheet_cell(sheet, row, 0);
    if (!name && g_ascii_isdigit(*start) && g_str_has_suffix(start, "%") &&
        !g_str_has_suffix(sheet_cell(sheet, sheet->rows - 1, 0), "%"))
        name = start;
    return name;
}

/* A name that other rows have too is a class of points, such as "average". */
static bool check_end(const Sheet *sheet, size_t first, size_t row, size_t next, GError **error)
{
    if (is_named_total(sheet, first, row))
        return sheet_fail(sheet, row, error, "this is a row of totals; remove it");
    const char *name = summary_name(sheet, row), *next_name = summary_name(sheet, next);
    if (!name)
        return true;
    size_t namesakes = 0;
    for (size_t other = first; other < sheet->rows; other++) {
        for (size_t column = 0; column < sheet->columns; column++)
            namesakes += strcmp(sheet_cell(sheet, other, column), name) == 0;
    }
    if (namesakes == 1 &&
        (naming(sheet, row, STATISTICS) || next_name || is_extreme(sheet, first, row)))
        return sheet_fail(sheet, row, error,
                          "'%.40s' sums up other rows; remove every such row, or rename it", name);
    return true;
}

size_t sheet_summaries_start(const Sheet *sheet, size_t first)
{
    size_t start = sheet->rows;
    if (start < first + 2 || check_end(sheet, first, start - 1, start - 2, NULL))
        return start;
    while (start > first && summary_name(sheet, start - 1))
        start--;
    return start;
}

bool sheet_refuse_summaries(const Sheet *sheet, size_t first, bool by_sums, GError **error)
{
    const size_t last = sheet->rows - 1;
    if (by_sums && last >= first + UNNAMED_MIN_ROWS && is_unnamed_total(sheet, first, last))
        return sheet_fail(
            sheet, last, error,
            "this is a row of totals, as each number is the sum of those above; remove it");
    return last <= first || (check_end(sheet, first, last, last - 1, error) &&
                             check_end(sheet, first, first, first + 1, error));
}
