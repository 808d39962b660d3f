/* Splitting CSV text into records and fields, with whichever separator it uses. The fields stay in
 * the text, so that a large file takes no more room than it has on disk. */
#pragma once

#include "base/work.h"

#include <string.h>

typedef struct CsvRecord {
    const char *fields; /* trimmed, one after another, and each ended by a NUL */
    uint32_t size;      /* of all of them, in bytes */
    uint32_t count;
    uint32_t reach; /* the count without the empty fields at the end */
    uint32_t line;  /* from 1 */
    bool is_comment;
} CsvRecord;

typedef struct CsvRecords {
    char separator;
    bool has_quotes;
    GArray *records; /* without the empty ones */
    size_t field_count, widest;
    char *text; /* that the fields are in */
} CsvRecords;

/* Takes the text, which is UTF-8 and under 4 GB. */
CsvRecords *csv_records_split(GString *text, const char *path, const Work *work, GError **error);
void csv_records_free(CsvRecords *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvRecords, csv_records_free)

static inline const CsvRecord *csv_record(const CsvRecords *records, size_t index)
{
    return &g_array_index(records->records, CsvRecord, index);
}

/* Empty past the record's end. It counts its way there, so go through a record with EACH_FIELD. */
const char *csv_field(const CsvRecord *record, size_t index);

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define EACH_FIELD(field, record)                                                                  \
    for (const char *field = (record)->fields; field < (record)->fields + (record)->size;          \
         field += strlen(field) + 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The record as one text again. Free it with g_free. */
char *csv_record_text(const CsvRecords *records, const CsvRecord *record);

/* The count of fields of the records that hold the most fields between them, comments apart. */
size_t csv_records_usual_count(const CsvRecords *records, size_t *agreeing);
