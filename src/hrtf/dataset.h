/* A collection of listeners. It lists them, and reads their responses on demand. */
#pragma once

#include "hrtf/anthropometry.h"
#include "hrtf/responses.h"

#include <pthread.h>
#include <stdatomic.h>

enum { DATASET_MAX_SUBJECTS = 1000, DATASET_MAX_DIRECTIONS = 20000 };

/* Two files have the same direction if theirs are within this. */
#define DATASET_TOLERANCE_DEG 1.0

typedef struct Dataset Dataset;

typedef struct Subject {
    const Dataset *dataset; /* that it belongs to */
    char *name;
    char *source; /* where its responses are */
    Anthropometry anthropometry;
    bool has_anthropometry; /* at least one */
    char *row;              /* what the anthropometry table calls it, or NULL if it has no row */

    /* Why study 1 does without it, or NULL. Either it has no anthropometry, or it has some but is
     * not one of the 35 subjects of CIPIC that the paper took. */
    char *left_out;

    /* The first subject of the dataset that the table or the names show to be the same listener.
     * people_among() also looks at the spectra. */
    size_t person;

    char *_Atomic remark;    /* what was mended or is amiss, or NULL; see subject_add_remark() */
    GSList *earlier_remarks; /* kept for threads that may still be reading them */
    pthread_mutex_t remark_lock;
} Subject;

struct Dataset {
    char *name;
    char *folder; /* NULL if simulated */
    bool is_simulated;
    GPtrArray *subjects;
    GPtrArray *absent; /* of Subject: those whose responses are missing or cannot be used */
    GPtrArray *files;  /* the paths of all that it is made of, used or not */
    char *table;       /* the anthropometry table, or NULL */
    bool has_hutubs_convention; /* five of which differ from CIPIC's */
    char *fingerprint;          /* changes with any of its files */

    Direction *directions; /* that every subject has */
    size_t direction_count;
    Grid grid; /* the part of the interaural grid that they cover; it may be empty */

    /* Safe to call from several threads. */
    Responses *(*read)(const Subject *subject, GError **error);
};

/* Takes the directions. */
Dataset *dataset_new(const char *name, const char *folder, Direction *directions,
                     size_t direction_count);
void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

/* `anthropometry` may be NULL. */
Subject *dataset_add(Dataset *dataset, const char *name, const char *source,
                     const Anthropometry *anthropometry);
void dataset_add_absent(Dataset *dataset, const char *name, const char *reason);

/* Counts a file as part of the database. dataset_add() does so for a subject's. */
void dataset_add_file(Dataset *dataset, const char *path);

/* Adds to the subject's remark, unless that says so already. Any thread may call it. */
void subject_add_remark(const Subject *subject, const char *remark);

/* Makes two subjects one person. */
void dataset_join(Dataset *dataset, size_t first, size_t second);

/* To be called once all are added. Subjects with identical features become one person. */
void dataset_seal(Dataset *dataset);

/* Whether its files are as they were when it was sealed. */
bool dataset_is_unchanged(const Dataset *dataset);

INLINE const Subject *dataset_subject(const Dataset *dataset, size_t index)
{
    return dataset->subjects->pdata[index];
}

INLINE Convention dataset_convention(const Dataset *dataset)
{
    return dataset->has_hutubs_convention ? CONVENTION_HUTUBS : CONVENTION_CIPIC;
}

/* How many people some subjects of one dataset are, by Subject.person. */
size_t dataset_people(const Subject *const *subjects, size_t count);

/* A subject's responses, checked, at the dataset's directions. */
Responses *dataset_read(const Dataset *dataset, const Subject *subject, GError **error);

/* What has been mended in the files read so far, in a line; NULL if nothing. */
char *dataset_remarks(const Dataset *dataset);
