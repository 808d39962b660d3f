#include "datasets/csv/summary_rows.h"

#include <gsl/gsl_statistics_double.h>

/* Summaries are looked for in this many rows at each end. pandas' describe() has eight. */
enum { END_ROWS = 12, UNNAMED_MIN_ROWS = 4 };

typedef enum { SUM, MEAN, MEDIAN, DEVIATION, LEAST, MOST, OTHER, NO_STATISTIC } Statistic;

static const char *const NAMES[NO_STATISTIC] = {
    [SUM] = "total totals grandtotal sum all summe gesamt somme suma totale totaal",
    [MEAN] = "mean average avg all mittelwert moyenne promedio gemiddelde",
    [MEDIAN] = "median",
    [DEVIATION] = "std sd stdev stddev standarddeviation",
    [LEAST] = "min minimum",
    [MOST] = "max maximum",
    [OTHER] = "count variance sem 25 50 75"};

/* The rows from `first`. */
typedef struct Rows {
    const Sheet *sheet;
    size_t first;
    const char **names; /* [row]: the cell that calls it a statistic, or NULL */
} Rows;

static bool is_called(const char *text, const char *names)
{
    const Heading heading = heading_of(text);
    return heading_is(&heading, names);
}

/* If a name comes again in its column, it is that of a class, such as "average". */
static const char *find_name(const Sheet *sheet, size_t row)
{
    for (size_t column = 0; column < sheet->columns; column++) {
        const char *text = sheet_cell(sheet, row, column);
        if (!*text || sheet_has_number(sheet, row, column))
            continue;
        const Heading heading = heading_of(text);
        for (Statistic statistic = SUM; statistic < NO_STATISTIC; statistic++) {
            if (heading_is(&heading, NAMES[statistic]) && sheet_cell_is_unique(sheet, row, column))
                return text;
        }
    }
    return NULL;
}

static const char **names_at_ends(const Sheet *sheet, size_t first)
{
    const char **names = g_new0(const char *, sheet->rows);
    for (size_t row = first; row < sheet->rows; row++) {
        if (row - first < END_ROWS || sheet->rows - row <= END_ROWS)
            names[row] = find_name(sheet, row);
    }
    return names;
}

static double statistic_of(Statistic statistic, double *values, size_t count)
{
    switch (statistic) {
    case SUM:
        return gsl_stats_mean(values, 1, count) * (double)count;
    case MEAN:
        return gsl_stats_mean(values, 1, count);
    case MEDIAN:
        return gsl_stats_median(values, 1, count);
    case DEVIATION:
        return gsl_stats_sd(values, 1, count);
    case LEAST:
        return gsl_stats_min(values, 1, count);
    default:
        return gsl_stats_max(values, 1, count);
    }
}

/* Half of the last digit that is written. */
static double rounding_of(const Sheet *sheet, size_t row, size_t column)
{
    const char *mark = strchr(sheet_cell(sheet, row, column), sheet->decimal_mark);
    return 0.501 * pow(10, mark ? -(double)strspn(mark + 1, "0123456789") : 0);
}

/* How many numbers the row has, if each is that statistic of the ordinary rows; otherwise 0. */
static size_t count_matches(const Rows *rows, size_t row, Statistic statistic)
{
    const Sheet *sheet = rows->sheet;
    g_autofree double *values = g_new(double, sheet->rows);
    size_t matches = 0;
    for (size_t column = 0; column < sheet->columns; column++) {
        size_t count = 0;
        for (size_t other = rows->first;
             other < sheet->rows && sheet_has_number(sheet, row, column); other++) {
            values[count] = sheet_number(sheet, other, column);
            count += other != row && !rows->names[other] && !isnan(values[count]);
        }
        if (count < 2)
            continue;
        const double expected = statistic_of(statistic, values, count),
                     span = statistic_of(MOST, values, count) - statistic_of(LEAST, values, count);
        double slack = 1e-3 * fmin(fabs(expected), span);
        if (rows->names[row])
            slack = fmax(slack, fmin(rounding_of(sheet, row, column), span / 20));
        if (!(fabs(sheet_number(sheet, row, column) - expected) <= slack))
            return 0;
        /* A centre of symmetry is the sum and the mean of the other points. */
        matches += slack > 0;
    }
    return matches;
}

static bool is_named_summary(const Rows *rows, size_t row)
{
    for (Statistic statistic = SUM; rows->names[row] && statistic < OTHER; statistic++) {
        if (is_called(rows->names[row], NAMES[statistic]) &&
            count_matches(rows, row, statistic) > (statistic >= LEAST))
            return true;
    }
    return false;
}

size_t sheet_summaries_start(const Sheet *sheet, size_t first)
{
    g_autofree const char **names = names_at_ends(sheet, first);
    const Rows rows = {sheet, first, names};
    size_t start = MAX(first + 1 + END_ROWS, sheet->rows) - END_ROWS;
    while (start < sheet->rows && !is_named_summary(&rows, start))
        start++;
    if (start < sheet->rows && names[start - 1] && is_called(names[start - 1], "count"))
        start--;
    return MIN(start, sheet->rows);
}

bool sheet_refuse_summaries(const Sheet *sheet, size_t first, bool by_sums, GError **error)
{
    g_autofree const char **names = names_at_ends(sheet, first);
    const Rows rows = {sheet, first, names};
    for (size_t row = first; row < sheet->rows; row++) {
        if (is_named_summary(&rows, row))
            return sheet_fail(sheet, row, error,
                              "'%.40s' sums up other rows, as its numbers show; remove all rows of "
                              "totals and other statistics",
                              names[row]);
    }
    const size_t last = sheet->rows - 1;
    if (!by_sums || last < first + UNNAMED_MIN_ROWS || names[last])
        return true;
    const bool is_set_off = !sheet_has_number(sheet, last, 0) ||
                            sheet_line(sheet, last) - sheet_line(sheet, last - 1) >
                                sheet_line(sheet, last - 1) - sheet_line(sheet, last - 2);
    if (count_matches(&rows, last, SUM) > 1 || (is_set_off && count_matches(&rows, last, MEAN) > 1))
        return sheet_fail(sheet, last, error,
                          "this is a row of totals or means of the rows above; remove it");
    return true;
}
