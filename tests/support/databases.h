/* Small databases on disk, of simulated subjects. */
#pragma once

#include "tests/support/test.h"

typedef struct Laboratory {
    size_t first, count; /* of the simulated cohort; subject 0 is folder/s1.sofa */
    double level_db;
    bool has_only_pinna; /* in its table */
    size_t lacking_d6;   /* the first so many do */
} Laboratory;

/* SOFA files at a seventh of the grid's directions, and an anthropometry table. */
void write_database(const char *folder, Laboratory laboratory);

/* The file that such a database has for a simulated subject. */
void write_subject(const char *path, size_t subject, double level_db);
