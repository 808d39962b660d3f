#include "experiment/store.h"

#include "base/files.h"
#include "experiment/saved_run.h"

static char *path_in_store(const char *name, const char *ending)
{
    g_autofree char *file = g_strconcat(name, ending, NULL);
    return g_build_filename(g_get_user_state_dir(), "earmap", "runs", file, NULL);
}

Result *store_read(const char *id, GError **error)
{
    g_autofree char *path = path_in_store(id, ".json");
    return saved_run_read(path, error);
}

Result *store_find(const Experiment *experiment)
{
    g_autofree char *fingerprint = saved_run_fingerprint(experiment),
                    *id = saved_run_id(experiment->study, experiment->settings, fingerprint);
    g_autoptr(Result) result = store_read(id, NULL);
    g_autofree char *found =
        result ? saved_run_id(result->study, result->settings, result->fingerprint) : NULL;
    if (g_strcmp0(found, id) != 0)
        return NULL;
    /* The same files may have been reached by another path. */
    result->settings = experiment->settings;
    return g_steal_pointer(&result);
}

bool store_save(const Result *result, GError **error)
{
    g_autofree char *id = saved_run_id(result->study, result->settings, result->fingerprint),
                    *path = path_in_store(id, ".json");
    return saved_run_write(result, path, error);
}

static void stored_run_clear(void *data)
{
    StoredRun *run = data;
    g_free(run->id);
    result_unref(run->head);
}

static int newest_first(const void *a, const void *b)
{
    const int64_t first = ((const StoredRun *)a)->head->saved_at_us,
                  second = ((const StoredRun *)b)->head->saved_at_us;
    return (first < second) - (first > second);
}

GArray *store_list(GPtrArray *complaints, const atomic_bool *cancel)
{
    GArray *runs = g_array_new(false, false, sizeof(StoredRun));
    g_array_set_clear_func(runs, stored_run_clear);
    g_autofree char *folder = path_in_store("", "");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && !*cancel && (name = g_dir_read_name(listing));) {
        if (!g_str_has_suffix(name, ".json"))
            continue;
        g_autofree char *path = path_in_store(name, "");
        g_autoptr(GError) error = NULL;
        Result *head = saved_run_read_head(path, &error);
        if (head)
            g_array_append_vals(
                runs,
                &(StoredRun){.id = g_strndup(name, strlen(name) - strlen(".json")), .head = head},
                1);
        else
            g_ptr_array_add(complaints, g_strdup(error->message));
    }
    g_array_sort(runs, newest_first);
    return runs;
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
