/* The variables and attributes of an open SOFA file. The caller holds the HDF5 lock throughout. */
#pragma once

#include "base/error.h"

typedef struct SofaFile {
    int id;           /* netCDF's */
    const char *path; /* as messages name it */
    size_t count;     /* of measurements, once that is known */
    GError **error;   /* where every function below reports */
} SofaFile;

enum { SOFA_MAX_RANK = 4 };

typedef struct SofaVariable {
    const char *name;
    int id, rank;
    size_t sizes[SOFA_MAX_RANK]; /* 1 past the rank */
    char axes[SOFA_MAX_RANK];    /* the first letter of each dimension's name, in upper case */
} SofaVariable;

/* Fails with a message about `what` unless a call to netCDF returned NC_NOERR. */
bool sofa_file_check(const SofaFile *file, int status, const char *what);

bool sofa_file_has(const SofaFile *file, const char *variable);

/* Whether it has the variable, and has not left it empty, unwritten or all zeros. */
bool sofa_file_sets(const SofaFile *file, const char *name);

bool sofa_file_find(const SofaFile *file, const char *name, SofaVariable *variable);

/* An attribute as written, and in lower case; empty if there is none. `variable` is NULL for one of
 * the file. */
char *sofa_file_text(const SofaFile *file, const char *variable, const char *name);
char *sofa_file_attribute(const SofaFile *file, const char *variable, const char *name);

/* What stands in the variable for a value that was never written. It may be NAN. */
double sofa_file_fill(const SofaFile *file, const SofaVariable *variable);

/* All of a small variable, each value present and finite. Free with g_free. */
double *sofa_file_values(const SofaFile *file, const SofaVariable *variable);

/* [measurement][width], whether the file has a row for each or one for all. Free with g_free. */
double *sofa_file_rows(const SofaFile *file, const char *name, size_t width);
