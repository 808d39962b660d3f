/* The saved runs: one file each, in the XDG state folder. Any number of programs may share it. */
#pragma once

#include "report/record.h"

/* NULL if there is none, or it cannot be read. */
Record *store_find(const Dataset *dataset, const Settings *settings, Purpose purpose);

bool store_save(const Record *record, GError **error);

/* One file, wherever it is. */
Record *record_read(const char *path, GError **error);
bool record_write(const Record *record, const char *path, GError **error);

/* The records, newest first. Adds a message to `complaints` for each file that it cannot read. */
GPtrArray *store_list(GPtrArray *complaints);

/* The id of the run that others are compared with, or NULL. */
char *store_baseline(void);
bool store_set_baseline(const char *id, GError **error);
