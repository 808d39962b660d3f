/* Every subject's spectra at the dataset's own directions, and views of them for a method. */
#pragma once

#include "complete/completion.h"
#include "engine/stage.h"

typedef struct Database {
    const Dataset *dataset;
    GPtrArray *subjects;
    Matrix spectra_db; /* [subject, ear and direction][bin] */
    Matrix itds_us;    /* [subject][direction] */
    uint32_t *mirrors; /* for each direction, the nearest to its mirror image */
} Database;

extern const Stage STAGE_DATABASE;

/* Those that study 2 uses: the first `limit`, or all if that is 0. */
GPtrArray *database_subjects(const Dataset *dataset, size_t limit);

/* The subjects' heads with the directions in a chosen order. */
typedef struct Arrangement {
    GArray *indexes;       /* in the dataset */
    Direction *directions; /* likewise */
    GPtrArray *subjects;
    Matrix heads; /* [subject, then its mirror image][head's row][bin] */
} Arrangement;

/* The first `count` of `measured`, and then those of `wanted` that are not among them. NULL wants
 * all. */
Arrangement *arrangement_new(const Database *database, const GArray *measured, size_t count,
                             const GArray *wanted);
void arrangement_free(Arrangement *arrangement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arrangement, arrangement_free)

Matrix arrangement_head(const Arrangement *arrangement, size_t subject);

/* A problem with no measurements yet, trained on all but `left_out` and any twin of it; SIZE_MAX
 * leaves none out. Free its heads with g_free. */
Completion arrangement_training(const Arrangement *arrangement, size_t left_out);

/* A new head in the dataset's order, from one in an arrangement of all its directions. */
Matrix arrangement_restore(const Arrangement *arrangement, Matrix head);
