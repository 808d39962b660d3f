/* A MATLAB file that is open in libmatio. While it is, no other thread can be in that library. */
#pragma once

#include "base/error.h"

#include <matio.h>

typedef mat_t MatioFile;

/* Fails if the file is cut short, which the library does not notice. */
MatioFile *matio_open(const char *path, GError **error);

/* NULL if it cannot. */
MatioFile *matio_create(const char *path, enum mat_ft version);

void matio_close(MatioFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MatioFile, matio_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(matvar_t, Mat_VarFree)

/* Whether a file is as long as its contents say. */
bool matio_check_whole(const char *path, GError **error);
