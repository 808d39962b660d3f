#include "experiment/store.h"

#include "base/files.h"
#include "base/lists.h"
#include "experiment/saved_run.h"
#include "experiment/sweep.h"

static const char SWEEP_FORMAT[] = "earmap sweep";

static char *path_in_store(const char *folder, const char *name, const char *ending)
{
    g_autofree char *file = g_strconcat(name, ending, NULL);
    return g_build_filename(g_get_user_state_dir(), "earmap", folder, file, NULL);
}

static bool write_text(const char *path, const char *text, GError **error)
{
    return file_make_folder_for(path, error) && file_write(path, text, strlen(text), error);
}

char *store_path(const char *id)
{
    return path_in_store("runs", id, ".json");
}

static char *id_of(const Result *result)
{
    return saved_run_id(result->study, result->settings, result->fingerprint);
}

Result *store_read(const char *id, GError **error)
{
    g_autofree char *path = store_path(id);
    return saved_run_read(path, error);
}

/* A program or a file that the user has given may have changed. One that a restored run only names
 * cannot be run, so its saved figures are all that there is. */
static bool has_live_externals(const Experiment *experiment)
{
    g_autoptr(GPtrArray) methods = external_methods(experiment->settings, experiment->study->gives);
    for (size_t i = 0; i < methods->len; i++) {
        if (engine_data(experiment->engine, external_key(methods->pdata[i])))
            return true;
    }
    return false;
}

Result *store_find(const Experiment *experiment)
{
    if (has_live_externals(experiment))
        return NULL;
    g_autofree char *fingerprint = saved_run_fingerprint(experiment),
                    *id = saved_run_id(experiment->study, experiment->settings, fingerprint);
    g_autoptr(Result) result = store_read(id, NULL);
    if (!result)
        return NULL;
    g_autofree char *found = id_of(result);
    if (!g_str_equal(found, id))
        return NULL;
    /* The same files may have been reached by another path. */
    result->settings = experiment->settings;
    return g_steal_pointer(&result);
}

bool store_save(const Result *result, GError **error)
{
    g_autofree char *id = id_of(result), *path = store_path(id);
    return saved_run_write(result, path, error);
}

static GPtrArray *ids_in(const char *folder, const char *ending)
{
    GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = path_in_store(folder, "", "");
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        if (g_str_has_suffix(name, ending))
            g_ptr_array_add(ids, g_strndup(name, strlen(name) - strlen(ending)));
    }
    return ids;
}

GPtrArray *store_ids(void)
{
    return ids_in("runs", ".json");
}

static char *names_of_varied(const GPtrArray *results)
{
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(Settings));
    for (size_t i = 0; i < results->len; i++)
        g_array_append_vals(cells, &((const Result *)results->pdata[i])->settings, 1);
    g_autoptr(GPtrArray) settings = sweep_order(((const Result *)results->pdata[0])->study);
    GString *names = g_string_new(NULL);
    EACH_SETTING (setting, settings) {
        if (sweep_varies(cells, setting))
            text_join(names, ", ", setting->name);
    }
    return g_string_free(names, false);
}

bool store_save_sweep(const GPtrArray *results, int64_t started_at_us, GError **error)
{
    if (results->len < 2)
        return true;
    json_t *cells = json_array();
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t i = 0; i < results->len; i++) {
        g_autofree char *id = id_of(results->pdata[i]);
        json_array_append_new(cells, json_string(id));
        g_checksum_update(checksum, (const guchar *)id, -1);
    }
    g_autofree char *varied = names_of_varied(results);
    g_autoptr(json_t) json =
        json_pack("{ss si sI ss so}", "format", SWEEP_FORMAT, "version", 1, "started_at_us",
                  (json_int_t)started_at_us, "varied", varied, "cells", cells);
    g_autofree char *name = g_strndup(g_checksum_get_string(checksum), 24),
                    *path = path_in_store("sweeps", name, ".json"),
                    *text = json_dumps(json, JSON_COMPACT);
    return g_file_test(path, G_FILE_TEST_EXISTS) || write_text(path, text, error);
}

static void stored_sweep_free(void *data)
{
    StoredSweep *sweep = data;
    g_strfreev(sweep->cells);
    g_free(sweep->varied);
    g_free(sweep);
}

static StoredSweep *read_sweep(const char *id)
{
    g_autofree char *path = path_in_store("sweeps", id, ".json");
    g_autoptr(json_t) json = json_load_file(path, 0, NULL);
    const char *format = NULL, *varied = NULL;
    json_int_t started_at_us = 0;
    json_t *cells = NULL;
    if (json_unpack(json, "{ss sI ss so}", "format", &format, "started_at_us", &started_at_us,
                    "varied", &varied, "cells", &cells) != 0 ||
        !g_str_equal(format, SWEEP_FORMAT))
        return NULL;
    StoredSweep *sweep = g_new(StoredSweep, 1);
    *sweep = (StoredSweep){.started_at_us = started_at_us,
                           .cells = g_new0(char *, json_array_size(cells) + 1),
                           .varied = g_strdup(varied)};
    for (size_t i = 0; json_is_string(json_array_get(cells, i)); i++)
        sweep->cells[i] = g_strdup(json_string_value(json_array_get(cells, i)));
    return sweep;
}

GPtrArray *store_sweeps(void)
{
    GPtrArray *sweeps = g_ptr_array_new_with_free_func(stored_sweep_free);
    g_autoptr(GPtrArray) ids = ids_in("sweeps", ".json");
    for (size_t i = 0; i < ids->len; i++) {
        StoredSweep *sweep = read_sweep(ids->pdata[i]);
        if (sweep)
            g_ptr_array_add(sweeps, sweep);
    }
    return sweeps;
}

char *store_baseline(void)
{
    g_autofree char *path = path_in_store("runs", "baseline", "");
    char *id = NULL;
    return g_file_get_contents(path, &id, NULL, NULL) ? id : NULL;
}

bool store_set_baseline(const char *id, GError **error)
{
    g_autofree char *path = path_in_store("runs", "baseline", "");
    return write_text(path, id ? id : "", error);
}

/* Each name is a file of its own, so that several programs can share the store. */
bool store_set_name(const char *id, const char *name, GError **error)
{
    g_autofree char *path = path_in_store("names", id, "");
    return write_text(path, name, error);
}

GHashTable *store_names(void)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) ids = ids_in("names", "");
    for (size_t i = 0; i < ids->len; i++) {
        g_autofree char *path = path_in_store("names", ids->pdata[i], ""), *name = NULL;
        if (g_file_get_contents(path, &name, NULL, NULL) && *g_strstrip(name))
            g_hash_table_insert(names, g_strdup(ids->pdata[i]), g_utf8_make_valid(name, -1));
    }
    return names;
}
