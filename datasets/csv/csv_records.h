/* Splitting CSV text into records and fields, with whichever separator it uses. */
#pragma once

#include "base/error.h"

typedef struct CsvRecord {
    const char **fields; /* trimmed */
    uint32_t count;
    uint32_t reach; /* the count without the empty fields at the end */
    uint32_t line;  /* from 1 */
    bool is_comment;
} CsvRecord;

typedef struct CsvRecords {
    char separator;
    bool has_quotes;
    GArray *records;     /* without the empty ones */
    const char **fields; /* of one record after another */
    size_t field_count;
    char *text; /* that the fields are in */
} CsvRecords;

/* Takes the text, which is UTF-8. */
CsvRecords *csv_records_split(GString *text, const char *path, GError **error);
void csv_records_free(CsvRecords *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvRecords, csv_records_free)

static inline const CsvRecord *csv_record(const CsvRecords *records, size_t index)
{
    return &g_array_index(records->records, CsvRecord, index);
}

/* Empty past the record's end. */
static inline const char *csv_field(const CsvRecord *record, size_t index)
{
    return index < record->count ? record->fields[index] : "";
}

/* The record as one text again. Free it with g_free. */
char *csv_record_text(const CsvRecords *records, const CsvRecord *record);

/* The count of fields of the records that hold the most fields between them, comments apart. */
size_t csv_records_usual_count(const CsvRecords *records, size_t *agreeing);
