#include "report/run_entries.h"

#include "experiment/budget.h"

#include <math.h>

typedef struct Lister {
    const RunList *list;
    RunOrder order;
    GHashTable *hidden; /* of StoredRun */
} Lister;

static bool is_candidate(const Tally *tally, RunOrder order)
{
    const Metric metric = metric_of(order.quantity);
    return g_str_equal(tally->metric.key, metric.key) &&
           g_str_equal(tally->metric.column, metric.column) &&
           !row_is_reference(tally->row.method) &&
           (!order.method || g_str_equal(tally->row.method, order.method));
}

static double score_in(const Result *head, Row row, RunOrder order)
{
    return result_estimate(head, row, metric_of(order.quantity)).mean;
}

static RunEntry entry_of(const Lister *lister, const StoredRun *run)
{
    RunOrder order = lister->order;
    order.quantity = quantity_to_rank_by(order.quantity, run->head->settings);
    RunEntry entry = {.id = run->id,
                      .head = run->head,
                      .name = g_hash_table_lookup(lister->list->names, run->id),
                      .saved_at_us = run->head->saved_at_us,
                      .score = NAN,
                      .change = NAN};
    for (size_t i = 0; i < run->head->tallies->len; i++) {
        const Tally *tally = run->head->tallies->pdata[i];
        if (!is_candidate(tally, order))
            continue;
        const double score = score_in(run->head, tally->row, order);
        if (isnan(entry.score) || tally->row.count < entry.row.count ||
            (tally->row.count == entry.row.count && score < entry.score)) {
            entry.score = score;
            entry.row = tally->row;
        }
    }
    return entry;
}

/* Shows the row that moved most since the run before; failing that, one that is new. */
static void follow(RunEntry *entry, const RunEntry *before, RunOrder order)
{
    order.quantity = quantity_to_rank_by(order.quantity, entry->head->settings);
    entry->before_id = before->id;
    entry->before = before->head;
    /* Means over other subjects are not comparable. */
    if (entry->head->subject_names->len != before->head->subject_names->len)
        return;
    const double resolution = 0.5 * pow(10, -order.quantity->decimals);
    double most = 0;
    for (size_t i = 0; i < entry->head->tallies->len; i++) {
        const Tally *tally = entry->head->tallies->pdata[i];
        if (!is_candidate(tally, order))
            continue;
        const double score = score_in(entry->head, tally->row, order),
                     change = score - score_in(before->head, tally->row, order),
                     size = isnan(change) ? resolution : fabs(change);
        const bool may_replace = !order.is_by_score && !order.method;
        if (size < resolution || size <= most ||
            !(may_replace ||
              (tally->row.method == entry->row.method && tally->row.count == entry->row.count)))
            continue;
        most = size;
        entry->row = tally->row;
        entry->score = score;
        entry->change = change;
    }
}

/* A leaked run would win by cheating. */
static double sorting_score(const RunEntry *entry)
{
    return isnan(entry->score) || result_is_leaked(entry->head) ? INFINITY : entry->score;
}

static int newest_first(const void *a, const void *b)
{
    const int64_t first = ((const RunEntry *)a)->saved_at_us,
                  second = ((const RunEntry *)b)->saved_at_us;
    return (first < second) - (first > second);
}

static int best_first(const void *a, const void *b)
{
    const double first = sorting_score(a), second = sorting_score(b);
    return first != second ? (first > second) - (first < second) : newest_first(a, b);
}

/* Hides the cells that the sweep itself saved. */
static void add_sweep(GArray *entries, const Lister *lister, const StoredSweep *sweep)
{
    RunEntry best = {0};
    int64_t ended_at_us = sweep->started_at_us;
    for (char **id = sweep->cells; *id; id++) {
        const StoredRun *run = g_hash_table_lookup(lister->list->by_id, *id);
        if (!run || !run->head)
            continue;
        const RunEntry cell = entry_of(lister, run);
        if (!best.head || sorting_score(&cell) < sorting_score(&best))
            best = cell;
        if (cell.saved_at_us >= sweep->started_at_us)
            g_hash_table_add(lister->hidden, (void *)run);
        ended_at_us = MAX(ended_at_us, cell.saved_at_us);
    }
    best.sweep = sweep;
    best.name = g_hash_table_lookup(lister->list->names, sweep_id_of(sweep));
    best.saved_at_us = ended_at_us;
    if (best.head)
        g_array_append_val(entries, best);
}

/* What runs share that differ only in which methods and scores were ticked, or the budget. */
static char *family_of(const Result *head)
{
    Settings rest = head->settings;
    for (SettingList each = SETTING_LIST(head->study->methods, &SETTING_METRICS, &SETTING_BUDGET);
         *each; each++)
        rest = settings_with(rest, *each, (*each)->initial);
    return g_strdup_printf("%s\n%s\n%u\n%s", head->study->choice.name, head->fingerprint,
                           head->subject_names->len, rest.values ? rest.values : "");
}

static bool has_all_of(const Result *head, const Result *other)
{
    for (size_t i = 0; i < other->tallies->len; i++) {
        const Tally *tally = other->tallies->pdata[i];
        if (!result_find(head, tally->row, tally->metric))
            return false;
    }
    /* A head's summary does not have the budget. */
    const int more_budgets = settings_switch(head->settings, &SETTING_BUDGET) -
                             settings_switch(other->settings, &SETTING_BUDGET);
    return other->tallies->len > 0 && more_budgets >= 0 &&
           (more_budgets > 0 || other->tallies->len < head->tallies->len);
}

static void hide_parts(const Lister *lister)
{
    g_autoptr(GHashTable) families =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < lister->list->runs->len; i++) {
        StoredRun *run = &g_array_index(lister->list->runs, StoredRun, i);
        if (!run->head || g_hash_table_contains(lister->hidden, run))
            continue;
        g_autofree char *key = family_of(run->head);
        GPtrArray *family = g_hash_table_lookup(families, key);
        if (!family) {
            family = g_ptr_array_new();
            g_hash_table_insert(families, g_steal_pointer(&key), family);
        }
        for (size_t j = 0; j < family->len; j++) {
            StoredRun *other = family->pdata[j];
            if (has_all_of(other->head, run->head))
                g_hash_table_add(lister->hidden, run);
            else if (has_all_of(run->head, other->head))
                g_hash_table_add(lister->hidden, other);
        }
        g_ptr_array_add(family, run);
    }
}

/* The entries are in order of time. */
static void follow_all(GArray *entries, RunOrder order)
{
    g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = entries->len; i-- > 0;) {
        RunEntry *entry = &g_array_index(entries, RunEntry, i);
        if (entry->sweep)
            continue;
        char *key =
            g_strconcat(entry->head->study->choice.name, "\n", entry->head->dataset_name, NULL);
        const RunEntry *before = g_hash_table_lookup(latest, key);
        if (before)
            follow(entry, before, order);
        g_hash_table_insert(latest, key, entry);
    }
}

GArray *run_entries(const RunList *list, RunOrder order, const char *baseline_id)
{
    GArray *entries = g_array_new(false, false, sizeof(RunEntry));
    g_autoptr(GHashTable) hidden = g_hash_table_new(NULL, NULL);
    const Lister lister = {.list = list, .order = order, .hidden = hidden};
    for (size_t i = 0; i < list->sweeps->len; i++)
        add_sweep(entries, &lister, list->sweeps->pdata[i]);
    hide_parts(&lister);
    for (size_t i = 0; i < list->runs->len; i++) {
        const StoredRun *run = &g_array_index(list->runs, StoredRun, i);
        if (run->head && (!g_hash_table_contains(hidden, run) || run->id == baseline_id ||
                          g_hash_table_contains(list->names, run->id))) {
            const RunEntry entry = entry_of(&lister, run);
            g_array_append_val(entries, entry);
        }
    }
    g_array_sort(entries, newest_first);
    follow_all(entries, order);
    if (order.is_by_score)
        g_array_sort(entries, best_first);
    return entries;
}

GPtrArray *run_entries_methods(const GArray *entries)
{
    GPtrArray *methods = g_ptr_array_new();
    for (size_t i = 0; i < entries->len; i++) {
        const GPtrArray *tallies = g_array_index(entries, RunEntry, i).head->tallies;
        for (size_t j = 0; j < tallies->len; j++) {
            const char *method = ((const Tally *)tallies->pdata[j])->row.method;
            if (!row_is_reference(method) && !g_ptr_array_find(methods, method, NULL))
                g_ptr_array_add(methods, (void *)method);
        }
    }
    return methods;
}
