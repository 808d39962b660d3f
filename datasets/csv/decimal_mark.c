#include "datasets/csv/decimal_mark.h"

#include "datasets/csv/number.h"

#include <string.h>

typedef enum { POINT, COMMA, MARK_COUNT } Mark;
static const char MARKS[MARK_COUNT] = {'.', ','};

typedef struct Witness {
    const char *text; /* NULL if there is none */
    size_t row;
} Witness;

/* For each mark, the first cell that is a number only if that marks decimals (1.5 or 1,250.5), and
 * the first in which it may mark either decimals or thousands (1.250). */
typedef struct Evidence {
    Witness sure[MARK_COUNT], unsure[MARK_COUNT];
    bool shows_thousands;
} Evidence;

static void weigh(Evidence *evidence, const char *text, size_t row)
{
    for (Mark mark = POINT; mark < MARK_COUNT; mark++) {
        if (isnan(number_alone(text, MARKS[mark]).value))
            continue;
        const bool is_sure = isnan(number_alone(text, MARKS[!mark]).value);
        Witness *witness = is_sure ? &evidence->sure[mark] : &evidence->unsure[mark];
        if (!witness->text && (is_sure || strchr(text, MARKS[mark])))
            *witness = (Witness){.text = text, .row = row};
        evidence->shows_thousands |= is_sure && strchr(text, MARKS[!mark]);
    }
}

/* Once one mark is sure, only the other can add to the evidence, so most rows are passed over. */
static Evidence gather(const Sheet *sheet)
{
    Evidence evidence = {0};
    for (size_t row = 0; row < sheet->rows; row++) {
        const CsvRecord *record = &sheet->records[row];
        bool may_add = false;
        for (Mark mark = POINT; mark < MARK_COUNT; mark++)
            may_add |=
                !evidence.sure[mark].text && memchr(record->fields, MARKS[mark], record->size);
        if (!may_add)
            continue;
        EACH_FIELD (field, record) {
            if (strpbrk(field, ".,"))
                weigh(&evidence, field, row);
        }
    }
    return evidence;
}

bool sheet_find_decimal_mark(Sheet *sheet, GError **error)
{
    static const char *const names[MARK_COUNT] = {"point", "comma"};
    /* Spreadsheets separate with semicolons where the comma marks decimals. */
    Mark mark = sheet->split->separator == ';' ? COMMA : POINT;
    const Evidence evidence = gather(sheet);
    const Witness point = evidence.sure[POINT], comma = evidence.sure[COMMA];
    if (point.text && comma.text)
        return sheet_fail(sheet, comma.row, error,
                          "'%.40s' has a decimal comma, but '%.40s' in line %zu has a point; use "
                          "one decimal mark",
                          comma.text, point.text, sheet_line(sheet, point.row));
    if (evidence.sure[!mark].text)
        mark = !mark;
    sheet->decimal_mark = MARKS[mark];
    const Witness unsure = evidence.unsure[!mark];
    if (!unsure.text || evidence.shows_thousands || (point.text && sheet->split->separator == ','))
        return true;
    return sheet_fail(sheet, unsure.row, error,
                      "the %s in '%.40s' may mark decimals or thousands; write the numbers with no "
                      "thousands separator, and decimals with a %s",
                      names[!mark], unsure.text, names[mark]);
}
