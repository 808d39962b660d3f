/* Splitting CSV text into records and fields, with whichever separator it uses. */
#pragma once

#include "base/error.h"

typedef struct CsvRecord {
    size_t first, count; /* its fields */
    size_t filled;       /* how many are not empty */
    size_t line;         /* from 1 */
} CsvRecord;

typedef struct CsvRecords {
    char separator;
    GArray *records; /* without the empty ones */
    GPtrArray *fields;
    GStringChunk *text;
} CsvRecords;

CsvRecords *csv_records_split(const char *text, size_t size, const char *path, GError **error);
void csv_records_free(CsvRecords *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvRecords, csv_records_free)

/* The number of fields that most records have; of equally common ones, the highest. */
size_t csv_records_usual_width(const CsvRecords *records, size_t *agreeing);
