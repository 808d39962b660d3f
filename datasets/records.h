/* Splitting CSV text into records and fields, with whichever separator it uses. */
#pragma once

#include "base/error.h"

typedef struct Record {
    size_t first, count; /* its fields */
    size_t filled;       /* how many are not empty */
    size_t line;         /* from 1 */
} Record;

typedef struct Records {
    char separator;
    GArray *records; /* without the empty ones */
    GPtrArray *fields;
    GStringChunk *text;
} Records;

Records *records_split(const char *text, size_t size, const char *path, GError **error);
void records_free(Records *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Records, records_free)

/* The number of fields that most records have; of equally common ones, the highest. */
size_t records_usual_width(const Records *records, size_t *agreeing);
