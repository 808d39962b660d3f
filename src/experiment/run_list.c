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
            run.is_read = known->is_read;
        }
        g_array_append_val(runs, run);
    }
    g_array_sort(runs, newest_first);
    return runs;
}

static void read_until(RunList *list, int64_t deadline_us)
{
    for (size_t i = 0; i < list->runs->len; i++) {
        StoredRun *run = &g_array_index(list->runs, StoredRun, i);
        if (run->is_read)
            continue;
        g_autofree char *path = store_path(run->id);
        g_autoptr(GError) error = NULL;
        run->head = saved_run_read_head(path, &error);
        run->is_read = true;
        if (error)
            g_ptr_array_add(list->complaints, g_strdup(error->message));
        if (g_get_monotonic_time() >= deadline_us)
            return;
    }
}

const char *sweep_id_of(const StoredSweep *sweep)
{
    g_autofree char *id = g_strdup_printf("sweep-%" G_GINT64_FORMAT, sweep->started_at_us);
    return intern(id);
}

RunList *run_list_next(const RunList *before, int64_t budget_us)
{
    RunList *list = g_atomic_rc_box_new0(RunList);
    list->complaints = g_ptr_array_new_with_free_func(g_free);
    list->baseline = store_baseline();
    list->names = store_names();
    list->runs = find_runs(before);
    list->sweeps = store_sweeps();
    read_until(list, g_get_monotonic_time() + budget_us);
    list->by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < list->runs->len; i++) {
        StoredRun *run = &g_array_index(list->runs, StoredRun, i);
        g_hash_table_insert(list->by_id, (void *)run->id, run);
        list->unread += !run->is_read;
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
