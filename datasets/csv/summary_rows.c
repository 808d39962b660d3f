#include "datasets/csv/summary_rows.h"

/* Summaries are looked for in this many rows at each end. pandas' describe() has eight. */
enum { END_ROWS = 12, UNNAMED_MIN_ROWS = 4 };

static const char SURE_NAMES[] =
    "total totals grandtotal sum mean average avg median std sd stdev stddev standarddeviation "
    "variance summe gesamt mittelwert somme moyenne promedio totale totaal gemiddelde";
/* One of these may as well be the name of a person or a point. */
static const char UNSURE_NAMES[] = "all min max minimum maximum suma";

/* The cell that has one of the names, or NULL. If the name comes again in its column, it is that
 * of a class, such as "average". */
static const char *naming(const Sheet *sheet, size_t row, const char *names)
{
    for (size_t column = 0; column < sheet->columns; column++) {
        if (sheet_has_number(sheet, row, column))
            continue;
        const Heading heading = sheet_heading(sheet, row, column);
        if (heading_is(&heading, names) && sheet_cell_is_unique(sheet, row, column))
            return sheet_cell(sheet, row, column);
    }
    return NULL;
}

typedef enum { SUM, MEAN, LEAST, MOST } Statistic;

/* Whether the row has several numbers, and each is that statistic of the rest of its column. */
static bool has_statistic(const Sheet *sheet, size_t first, size_t row, Statistic statistic)
{
    size_t matches = 0;
    for (size_t column = 0; column < sheet->columns; column++) {
        if (!sheet_has_number(sheet, row, column))
            continue;
        double sum = 0, count = 0, least = INFINITY, most = -INFINITY;
        for (size_t other = first; other < sheet->rows; other++) {
            const double value = sheet_number(sheet, other, column);
            if (other == row || isnan(value))
                continue;
            sum += value;
            count++;
            least = fmin(least, value);
            most = fmax(most, value);
        }
        const double expected = (double[]){
            [SUM] = sum, [MEAN] = sum / count, [LEAST] = least, [MOST] = most}[statistic];
        const double rounding = 1e-3 * fmin(fabs(expected), most - least);
        if (!(fabs(sheet_number(sheet, row, column) - expected) <= rounding))
            return false;
        /* A centre of symmetry is the sum and the mean of the other points. */
        matches += rounding > 0 || statistic >= LEAST;
    }
    return matches > 1;
}

/* NULL if the row is no summary. */
static const char *summary_name(const Sheet *sheet, size_t first, size_t row)
{
    const char *name = naming(sheet, row, UNSURE_NAMES);
    for (Statistic statistic = SUM; name && statistic <= MOST; statistic++) {
        if (has_statistic(sheet, first, row, statistic))
            return name;
    }
    return naming(sheet, row, SURE_NAMES);
}

size_t sheet_summaries_start(const Sheet *sheet, size_t first)
{
    size_t start = MAX(first + 1 + END_ROWS, sheet->rows) - END_ROWS;
    while (start < sheet->rows && !summary_name(sheet, first, start))
        start++;
    while (start < sheet->rows && start > first && naming(sheet, start - 1, "count"))
        start--;
    return MIN(start, sheet->rows);
}

bool sheet_refuse_summaries(const Sheet *sheet, size_t first, bool by_sums, GError **error)
{
    for (size_t row = first; row < sheet->rows; row++) {
        const bool is_near_end = row < first + END_ROWS || row + END_ROWS >= sheet->rows;
        const char *name = is_near_end ? summary_name(sheet, first, row) : NULL;
        if (name)
            return sheet_fail(sheet, row, error,
                              "'%.40s' sums up other rows, as totals and means do; remove every "
                              "such row, or rename it",
                              name);
    }
    const size_t last = sheet->rows - 1;
    if (!by_sums || last < first + UNNAMED_MIN_ROWS)
        return true;
    const bool is_set_off = !sheet_has_number(sheet, last, 0) ||
                            sheet_line(sheet, last) - sheet_line(sheet, last - 1) >
                                sheet_line(sheet, last - 1) - sheet_line(sheet, last - 2);
    if (has_statistic(sheet, first, last, SUM) ||
        (is_set_off && has_statistic(sheet, first, last, MEAN)))
        return sheet_fail(sheet, last, error,
                          "this is a row of totals or means of the rows above; remove it");
    return true;
}
