#include "experiment/run_list.h"

#include "base/files.h"
#include "base/intern.h"
#include "experiment/saved_run.h"

#include <sys/stat.h>

static void stored_run_clear(void *data)
{
    g_clear_pointer(&((StoredRun *)data)->head, result_unref);
}

static int newest_first(const void *a, const void *b)
{
    const int64_t first = ((const StoredRun *)a)->modified_ns,
                  second = ((const StoredRun *)b)->modified_ns;
    return (first < second) - (first > second);
}

static GArray *find_runs(const RunList *before)
{
    GArray *runs = g_array_new(false, false, sizeof(StoredRun));
    g_array_set_clear_func(runs, stored_run_clear);
    g_autoptr(GPtrArray) ids = store_ids();
    for (size_t i = 0; i < ids->len; i++) {
        g_autofree char *path = store_path(ids->pdata[i]);
        struct stat status = {0};
        stat(path, &status);
        StoredRun run = {.id = intern(ids->pdata[i]), .modified_ns = file_changed_ns(&status)};
        const StoredRun *known = before ? g_hash_table_lookup(before->by_id, run.id) : NULL;
        if (known && known->modified_ns == run.modified_ns) {
            run.head = known->head ? result_ref(known->head) : NULL;
            run.is_settled = known->is_settled;
        }
        g_array_append_val(runs, run);
    }
    g_array_sort(runs, newest_first);
    return runs;
}

static bool is_unread(const StoredRun *run)
{
    return !run->head && !run->is_settled;
}

/* A run in format 1 has no summary in its head, so it is read a second time, whole. */
static void read_further(StoredRun *run, GPtrArray *complaints)
{
    g_autofree char *path = store_path(run->id);
    g_autoptr(GError) error = NULL;
    Result *head = (run->head ? saved_run_read_summary : saved_run_read_head)(path, &error);
    run->is_settled = run->head || !head || head->tallies->len > 0;
    stored_run_clear(run);
    run->head = head;
    if (error)
        g_ptr_array_add(complaints, g_strdup(error->message));
}

static void read_until(RunList *list, int64_t deadline_us)
{
    bool has_time = true;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; has_time && i < list->runs->len; i++) {
            StoredRun *run = &g_array_index(list->runs, StoredRun, i);
            if (pass == 0 ? !is_unread(run) : run->is_settled)
                continue;
            read_further(run, list->complaints);
            has_time = g_get_monotonic_time() < deadline_us;
        }
    }
}

const char *sweep_id_of(const StoredSweep *sweep)
{
    g_autofree char *id = g_strdup_printf("sweep-%" G_GINT64_FORMAT, sweep->started_at_us);
    return intern(id);
}

/* Each name is a file of its own, so that several programs can share the store. */
static char *path_of_name(const char *id)
{
    g_autofree char *run = store_path("any"), *runs = g_path_get_dirname(run),
                    *store = g_path_get_dirname(runs);
    return g_build_filename(store, "names", id, NULL);
}

bool store_set_name(const char *id, const char *name, GError **error)
{
    g_autofree char *path = path_of_name(id);
    return file_make_folder_for(path, error) && file_write(path, name, strlen(name), error);
}

static GHashTable *read_names(void)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *folder = path_of_name("");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *id = NULL; listing && (id = g_dir_read_name(listing));) {
        g_autofree char *path = path_of_name(id), *name = NULL;
        if (g_file_get_contents(path, &name, NULL, NULL) && *g_strstrip(name))
            g_hash_table_insert(names, g_strdup(id), g_utf8_make_valid(name, -1));
    }
    return names;
}

RunList *run_list_next(const RunList *before, int64_t budget_us)
{
    RunList *list = g_atomic_rc_box_new0(RunList);
    list->complaints = g_ptr_array_new_with_free_func(g_free);
    list->baseline = store_baseline();
    list->names = read_names();
    list->runs = find_runs(before);
    list->sweeps = store_sweeps();
    read_until(list, g_get_monotonic_time() + budget_us);
    list->by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < list->runs->len; i++) {
        StoredRun *run = &g_array_index(list->runs, StoredRun, i);
        g_hash_table_insert(list->by_id, (void *)run->id, run);
        list->unread += is_unread(run);
        list->unsettled += !run->is_settled;
    }
    return list;
}

RunList *run_list_ref(const RunList *list)
{
    return g_atomic_rc_box_acquire((RunList *)list);
}

static void run_list_clear(void *data)
{
    RunList *list = data;
    g_hash_table_unref(list->by_id);
    g_array_unref(list->runs);
    g_ptr_array_unref(list->sweeps);
    g_ptr_array_unref(list->complaints);
    g_hash_table_unref(list->names);
    g_free(list->baseline);
}

void run_list_unref(RunList *list)
{
    g_atomic_rc_box_release_full(list, run_list_clear);
}

const Result *run_list_head(const RunList *list, const char *id)
{
    const StoredRun *run = g_hash_table_lookup(list->by_id, id);
    return run ? run->head : NULL;
}
