/* A finished run of either study, as it is stored: one versioned JSON document. */
#pragma once

#include "complete/sparse_result.h"
#include "report/json.h"
#include "study/result.h"

typedef struct Record {
    Purpose purpose; /* FOR_STUDY or FOR_SPARSE, which says which result it has */
    StudyResult *study;
    SparseResult *sparse;
    char *folder;      /* NULL if simulated */
    char *fingerprint; /* of the data and the methods */
    int64_t saved_at;  /* Unix time in microseconds */
    json_t *seconds;
} Record;

/* Takes the one result that is not NULL, and the seconds. */
Record *record_new(const Dataset *dataset, StudyResult *study, SparseResult *sparse,
                   json_t *seconds);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)

const Origin *record_origin(const Record *record);

/* What a run with these inputs is stored under. It changes with any data file and any method. */
char *record_id_for(const Dataset *dataset, const Settings *settings, Purpose purpose);
char *record_id(const Record *record);

json_t *record_as_json(const Record *record);
Record *record_from_json(json_t *json, GError **error);

/* A named row of overall scores, one for each subject. */
typedef struct ScoreRow {
    char name[48];
    const double *sd_db;
} ScoreRow;

GArray *record_rows(const Record *record);

/* The options that differ from the defaults, each with a space before it. */
char *settings_as_options(const Settings *settings, Purpose purpose);

/* The shell command that runs these settings on that data. */
char *command_for(const char *program, const Settings *settings, Purpose purpose,
                  const char *folder);
