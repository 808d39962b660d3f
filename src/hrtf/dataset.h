/* A collection of listeners. It lists them, and reads their responses on demand. */
#pragma once

#include "hrtf/anthropometry.h"
#include "hrtf/responses.h"

#include <stdatomic.h>

enum { DATASET_MAX_SUBJECTS = 1000, DATASET_MAX_DIRECTIONS = 20000 };

/* Two files have the same direction if theirs are within this. */
#define DATASET_TOLERANCE_DEG 1.0

typedef struct Subject {
    char *name;
    char *source; /* where its responses are */
    Anthropometry measures;
    char *left_out;       /* why study 1 cannot use it, or NULL */
    size_t person;        /* the same for subjects that are one listener, who are never split */
    char *_Atomic remark; /* what was mended when it was read, or NULL */
} Subject;

typedef struct Dataset {
    char *name;
    char *folder; /* NULL if simulated */
    bool is_simulated;
    GPtrArray *subjects;
    GPtrArray *absent;        /* of Subject: those whose responses are missing or cannot be used */
    char *table;              /* the file of measures, or NULL */
    bool has_hutubs_measures; /* five of which differ from CIPIC's */
    char *fingerprint;        /* changes with any of its files */

    Direction *directions; /* that every subject has */
    size_t direction_count;
    Grid grid; /* the part of the interaural grid that they cover; it may be empty */

    /* Safe to call from several threads. */
    Responses *(*read)(const Subject *subject, GError **error);
} Dataset;

/* Takes the directions. */
Dataset *dataset_new(const char *name, const char *folder, Direction *directions,
                     size_t direction_count);
void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

/* `measures` may be NULL. */
Subject *dataset_add(Dataset *dataset, const char *name, const char *source,
                     const Anthropometry *measures);
void dataset_add_absent(Dataset *dataset, const char *name, const char *reason);

/* To be called once all are added. Subjects with identical measures become one person. */
void dataset_seal(Dataset *dataset);

/* Whether its files are as they were when it was sealed. */
bool dataset_is_unchanged(const Dataset *dataset);

INLINE const Subject *dataset_subject(const Dataset *dataset, size_t index)
{
    return dataset->subjects->pdata[index];
}

/* The subjects that study 1 can use; the first `limit` of them unless that is 0. */
GPtrArray *dataset_measured_subjects(const Dataset *dataset, size_t limit);

/* Numbers the people among some subjects from 0, as they first appear, and returns how many there
 * are. `people` has room for a number a subject, or is NULL. */
size_t dataset_people(const GPtrArray *subjects, uint32_t *people);

/* A subject's responses, checked, at the dataset's directions. */
Responses *dataset_read(const Dataset *dataset, const Subject *subject, GError **error);

/* What has been mended in the files read so far, in a line; NULL if nothing. */
char *dataset_remarks(const Dataset *dataset);
