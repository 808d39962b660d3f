/* A collection of listeners. It lists them, and reads their responses on demand. */
#pragma once

#include "hrtf/anthropometry.h"
#include "hrtf/responses.h"

typedef struct Subject {
    char *name;
    char *source; /* where its responses are, for messages */
    Anthropometry measures;
    char *left_out; /* why study 1 cannot use it, or NULL */
} Subject;

typedef struct Dataset Dataset;
struct Dataset {
    char *name;
    char *folder; /* NULL if simulated */
    bool is_simulated;
    GPtrArray *subjects;
    GPtrArray *absent; /* names of listed subjects whose responses are not there */
    Grid grid;

    /* Safe to call from several threads. */
    Responses *(*read)(const Subject *subject, GError **error);
};

Dataset *dataset_new(const char *name, const char *folder);
void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

Subject *dataset_add(Dataset *dataset, const char *name, const char *source,
                     const Anthropometry *measures);

INLINE const Subject *dataset_subject(const Dataset *dataset, size_t index)
{
    return dataset->subjects->pdata[index];
}

/* The subjects that study 1 can use; the first `limit` of them unless that is 0. */
GPtrArray *dataset_measured_subjects(const Dataset *dataset, size_t limit);

/* Reads a subject's responses and checks them. */
Responses *dataset_read(const Dataset *dataset, const Subject *subject, GError **error);
