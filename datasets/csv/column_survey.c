#include "datasets/csv/column_survey.h"

enum {
    SURVEY_ROWS = 2000,
    SURVEY_CELLS = 200000,
    FEW_ROWS = 100,
    FEW_WORDS = 2,
    NUMBERS_A_WORD = 20
};

static bool is_dressed_number(const char *text, char mark)
{
    const bool has_prefix =
        *text == '(' || g_unichar_type(g_utf8_get_char(text)) == G_UNICODE_CURRENCY_SYMBOL;
    const Number number = leading_number(has_prefix ? g_utf8_next_char(text) : text, mark);
    if (isnan(number.value) || strpbrk(number.end, "-+/:"))
        return false;
    const Heading rest = heading_of(number.end);
    return (!*rest.name && !rest.sides) || !isnan(quantity_of(text, mark).value);
}

static void count_cell(ColumnSurvey *column, const char *text, char mark)
{
    const Number number = number_alone(text, mark);
    if (!isnan(number.value)) {
        column->numbers++;
        column->integers += !number.has_mark && !strpbrk(text, "eE");
        column->has_fractions |= number.value > floor(number.value);
        column->least = fmin(column->least, number.value);
        column->most = fmax(column->most, number.value);
    } else if (is_dressed_number(text, mark)) {
        column->numbers++;
    } else {
        column->words += !cell_is_blank(text);
    }
}

ColumnSurvey *sheet_survey(const Sheet *sheet)
{
    const size_t first = sheet->rows > 1, count = sheet->rows - first;
    const size_t size = MIN(count, CLAMP(SURVEY_CELLS / sheet->columns, FEW_ROWS, SURVEY_ROWS));
    ColumnSurvey *columns = g_new(ColumnSurvey, sheet->columns);
    for (size_t column = 0; column < sheet->columns; column++)
        columns[column] = (ColumnSurvey){.rows = size, .least = INFINITY, .most = -INFINITY};
    for (size_t i = 0; i < size; i++) {
        const CsvRecord *record = &sheet->records[first + i * (count - 1) / MAX(size - 1, 1)];
        size_t source = 0, column = 0;
        EACH_FIELD (field, record) {
            if (column < sheet->columns && sheet->sources[column] == source)
                count_cell(&columns[column++], field, sheet->decimal_mark);
            source++;
        }
    }
    return columns;
}

bool column_is_numeric(const ColumnSurvey *column)
{
    return column->numbers > 0 && column->numbers >= column->words &&
           (column->words <= FEW_WORDS || column->words * NUMBERS_A_WORD <= column->numbers);
}
