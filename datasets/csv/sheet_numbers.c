#include "datasets/csv/sheet_numbers.h"

#include "datasets/csv/number.h"

#include <string.h>

typedef enum { POINT, COMMA, MARK_COUNT } Mark;
static const char MARKS[MARK_COUNT] = {'.', ','};

typedef struct Witness {
    const char *text; /* NULL if there is none */
    size_t row;
} Witness;

/* For each mark, the first cell that has it as its decimal mark (1.5), has it between thousands
 * (1.250,5), and could have it as either (1.250). */
typedef struct Evidence {
    Witness decimal[MARK_COUNT], grouping[MARK_COUNT], either[MARK_COUNT];
} Evidence;

static void note(Witness *witness, const char *text, size_t row)
{
    if (!witness->text)
        *witness = (Witness){.text = text, .row = row};
}

static void weigh(Evidence *evidence, const char *text, size_t row)
{
    for (Mark mark = POINT; mark < MARK_COUNT; mark++) {
        const Number number = number_alone(text, MARKS[mark]);
        if (isnan(number.value))
            continue;
        const bool is_sure = isnan(number_alone(text, MARKS[!mark]).value);
        if (number.has_mark)
            note(is_sure ? &evidence->decimal[mark] : &evidence->either[mark], text, row);
        if (is_sure && strchr(text, MARKS[!mark]))
            note(&evidence->grouping[!mark], text, row);
    }
}

/* Only a cell that can add to the evidence is weighed, so a plain file is parsed once. */
static void read_with(Sheet *sheet, Mark mark, Evidence *evidence)
{
    double *value = sheet->numbers;
    for (size_t row = 0; row < sheet->rows; row++) {
        for (size_t column = 0; column < sheet->columns; column++) {
            const char *text = sheet_cell(sheet, row, column);
            const Number number = number_alone(text, MARKS[mark]);
            *value++ = number.value;
            if (evidence && (isnan(number.value) || number.has_groups ||
                             (number.has_mark && !evidence->decimal[mark].text)))
                weigh(evidence, text, row);
        }
    }
}

static bool shows(const Evidence *evidence, Mark mark)
{
    return evidence->decimal[mark].text || evidence->grouping[!mark].text;
}

/* Spreadsheets separate with semicolons where the comma marks decimals. */
static Mark choose_mark(const Evidence *evidence, char separator)
{
    if (evidence->decimal[POINT].text)
        return POINT;
    if (shows(evidence, COMMA))
        return COMMA;
    return separator == ';' && !shows(evidence, POINT) ? COMMA : POINT;
}

static bool check_evidence(const Sheet *sheet, const Evidence *evidence, Mark mark, GError **error)
{
    static const char *const names[MARK_COUNT] = {"point", "comma"};
    const Witness point = evidence->decimal[POINT], comma = evidence->decimal[COMMA];
    if (point.text && comma.text)
        return sheet_fail(sheet, comma.row, error,
                          "'%.40s' has a decimal comma, but '%.40s' in line %zu has a point; use "
                          "one decimal mark",
                          comma.text, point.text, sheet_line(sheet, point.row));
    const Witness unsure = evidence->either[!mark];
    const bool marks_thousands =
        evidence->grouping[!mark].text || (point.text && sheet->split->separator == ',');
    if (unsure.text && !marks_thousands)
        return sheet_fail(sheet, unsure.row, error,
                          "the %s in '%.40s' may mark decimals or thousands; write the numbers "
                          "with no thousands separator, and decimals with a %s",
                          names[!mark], unsure.text, names[mark]);
    return true;
}

bool sheet_read_numbers(Sheet *sheet, GError **error)
{
    const char separator = sheet->split->separator;
    const Mark likely = separator == ';' ? COMMA : POINT;
    Evidence evidence = {0};
    sheet->numbers = g_new(double, sheet->rows * sheet->columns);
    read_with(sheet, likely, &evidence);
    const Mark mark = choose_mark(&evidence, separator);
    if (!check_evidence(sheet, &evidence, mark, error))
        return false;
    if (mark != likely)
        read_with(sheet, mark, NULL);
    sheet->decimal_mark = MARKS[mark];
    return true;
}
