#include "report/store.h"

#include "base/files.h"

#include <string.h>

static const size_t MAX_RECORD_BYTES = 100000000;

static char *path_in_store(const char *name, const char *ending)
{
    g_autofree char *file = g_strconcat(name, ending, NULL);
    return g_build_filename(g_get_user_state_dir(), "earmap", "runs", file, NULL);
}

Record *record_read(const char *path, GError **error)
{
    g_autoptr(GString) text = file_read(path, MAX_RECORD_BYTES, 16, error);
    if (!text)
        return NULL;
    json_error_t fault;
    g_autoptr(json_t) json = json_loadb(text->str, text->len, 0, &fault);
    if (!json)
        return fail_null(error, ERROR_DATA, "%s is truncated or damaged: %s", path, fault.text);
    g_autoptr(GError) cause = NULL;
    Record *record = record_from_json(json, &cause);
    return record ? record : fail_null(error, ERROR_DATA, "%s: %s", path, cause->message);
}

bool record_write(const Record *record, const char *path, GError **error)
{
    g_autoptr(json_t) json = record_as_json(record);
    g_autofree char *text = json_dumps(json, JSON_COMPACT);
    return file_make_folder_for(path, error) && file_write(path, text, strlen(text), error);
}

Record *store_find(const Dataset *dataset, const Settings *settings, Purpose purpose)
{
    g_autofree char *id = record_id_for(dataset, settings, purpose),
                    *path = path_in_store(id, ".json");
    g_autoptr(Record) record = record_read(path, NULL);
    g_autofree char *found = record ? record_id(record) : NULL;
    return g_strcmp0(found, id) == 0 ? g_steal_pointer(&record) : NULL;
}

bool store_save(const Record *record, GError **error)
{
    g_autofree char *id = record_id(record), *path = path_in_store(id, ".json");
    return record_write(record, path, error);
}

static int newest_first(const void *a, const void *b)
{
    const int64_t first = (*(Record *const *)a)->saved_at, second = (*(Record *const *)b)->saved_at;
    return (first < second) - (first > second);
}

GPtrArray *store_list(GPtrArray *complaints)
{
    GPtrArray *records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
    g_autofree char *folder = path_in_store("", "");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = path_in_store(name, "");
        g_autoptr(GError) error = NULL;
        Record *record = g_str_has_suffix(name, ".json") ? record_read(path, &error) : NULL;
        if (record)
            g_ptr_array_add(records, record);
        else if (error)
            g_ptr_array_add(complaints, g_strdup(error->message));
    }
    g_ptr_array_sort(records, newest_first);
    return records;
}

char *store_baseline(void)
{
    g_autofree char *path = path_in_store("baseline", "");
    char *id = NULL;
    return g_file_get_contents(path, &id, NULL, NULL) ? id : NULL;
}

bool store_set_baseline(const char *id, GError **error)
{
    g_autofree char *path = path_in_store("baseline", "");
    return file_make_folder_for(path, error) &&
           file_write(path, id ? id : "", id ? strlen(id) : 0, error);
}
