#include "experiment/ranking.h"

#include "base/lists.h"
#include "experiment/budget.h"
#include "experiment/layout.h"
#include "experiment/sweep.h"

#include <math.h>

bool entry_is_mean(const Entry *entry)
{
    return g_str_equal(entry->row.method, METHOD_MEAN.choice.name);
}

bool entry_depends_on(const Entry *entry, const Setting *setting)
{
    const Method *method = result_method(entry->result, entry->row.method);
    return !method || setting_affects(entry->result->study, entry->settings, setting, method);
}

size_t sweep_finished_cells(const Sweep *sweep)
{
    size_t count = 0;
    for (size_t i = 0; i < sweep->results->len; i++)
        count += sweep->results->pdata[i] && result_is_whole(sweep->results->pdata[i]);
    return count;
}

char *sweep_sources(const Sweep *sweep)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < sweep->results->len; i++) {
        const Result *result = sweep->results->pdata[i];
        if (result && !names_include(names, result->dataset_name))
            g_ptr_array_add(names, result->dataset_name);
    }
    g_ptr_array_add(names, NULL);
    return g_strjoinv(", ", (char **)names->pdata);
}

bool sweep_is_leaked(const Sweep *sweep)
{
    return sweep_varies(sweep->cells, &SETTING_LEAK) ||
           settings_switch(g_array_index(sweep->cells, Settings, 0), &SETTING_LEAK);
}

static void test_against_reference(Entry *entry, const Result *reference, Metric metric)
{
    Row *against = &entry->against;
    *against = entry->row;
    if (!result_find(reference, (Row){METHOD_MEAN.choice.name, against->count}, METRIC_SD))
        against->count = reference->counts.values[0];
    if (!result_find(reference, *against, metric)) {
        const Pair best = result_best_two(reference, against->count, metric);
        const bool passes_over_mean =
            best.second && g_str_equal(best.first, METHOD_MEAN.choice.name);
        against->method = passes_over_mean ? best.second : best.first;
    }
    if (settings_equal(entry->result->settings, reference->settings) &&
        g_strcmp0(entry->result->fingerprint, reference->fingerprint) == 0)
        entry->difference.mean = 0;
    else if (against->method)
        entry->difference =
            results_difference(entry->result, entry->row, reference, *against, metric, NULL);
}

static void add_entries(GArray *entries, const Sweep *sweep, size_t cell, Metric metric)
{
    const Result *result = sweep->results->pdata[cell];
    const Counts *counts = &result->counts;
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    for (size_t i = 0; i < methods->len * counts->length; i++) {
        const Row row = {methods->pdata[i / counts->length], counts->values[i % counts->length]};
        Entry entry = {.cell = cell,
                       .settings = g_array_index(sweep->cells, Settings, cell),
                       .result = result,
                       .row = row,
                       .value = result_estimate(result, row, metric),
                       .against = {METHOD_MEAN.choice.name, row.count},
                       .difference = estimate_mean(NULL, 0)};
        if (!entry_is_mean(&entry) && sweep->reference)
            test_against_reference(&entry, sweep->reference, metric);
        else if (!entry_is_mean(&entry))
            entry.difference = result_difference(result, row, entry.against, metric);
        g_array_append_val(entries, entry);
    }
}

/* The other methods of a cell can decide who its subjects are. */
static char *entry_identity(const Entry *entry, const GPtrArray *varied)
{
    GString *identity = g_string_new(entry->row.method);
    g_string_append_printf(identity, "\n%zu\n%u", entry->row.count,
                           entry->result->subject_names->len);
    EACH_SETTING (setting, varied) {
        if (entry_depends_on(entry, setting))
            g_string_append_printf(identity, "\n%s", settings_text(entry->settings, setting));
    }
    return g_string_free(identity, false);
}

/* A new array with the place of each entry's first appearance. */
static size_t *find_originals(const Sweep *sweep, const GArray *entries)
{
    g_autoptr(GPtrArray) varied = sweep_varied(sweep);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t *originals = g_new(size_t, entries->len);
    for (size_t i = 0; i < entries->len; i++) {
        char *identity = entry_identity(&g_array_index(entries, Entry, i), varied);
        const size_t *earlier = g_hash_table_lookup(seen, identity);
        originals[i] = earlier ? *earlier : i;
        g_hash_table_insert(seen, identity, &originals[i]);
    }
    return originals;
}

GArray *sweep_entries(const Sweep *sweep, const Quantity *quantity)
{
    GArray *entries = g_array_new(false, false, sizeof(Entry));
    size_t begun = 0;
    for (size_t cell = 0; cell < sweep->results->len; cell++) {
        if (sweep->results->pdata[cell]) {
            add_entries(entries, sweep, cell, metric_of(quantity));
            begun++;
        }
    }
    Entry *each = (void *)entries->data;
    g_autofree size_t *originals = find_originals(sweep, entries);
    g_autofree double *p = g_new(double, entries->len);
    size_t tests = 0;
    for (size_t i = 0; i < entries->len; i++) {
        each[i].is_repeat = originals[i] != i;
        p[i] = each[i].is_repeat ? NAN : each[i].difference.p;
        tests += !entry_is_mean(&each[i]) && !each[i].is_repeat;
    }
    const size_t to_come = begun ? tests * (sweep->cells->len - begun) / begun : 0;
    holm_adjust(p, entries->len, entries->len + to_come);
    for (size_t i = 0; i < entries->len; i++)
        each[i].p_holm = p[originals[i]];
    return entries;
}

/* Runs without the mean come last, by their own figures. */
static int compare_entries(const void *a, const void *b)
{
    const Entry *first = a, *second = b;
    double one = first->difference.mean, other = second->difference.mean;
    if (!isnan(one) != !isnan(other))
        return isnan(one) ? 1 : -1;
    if (isnan(one)) {
        one = first->value.mean;
        other = second->value.mean;
    }
    return (one > other) - (one < other);
}

GArray *sweep_ranking(const Sweep *sweep, const Quantity *quantity)
{
    g_autoptr(GArray) entries = sweep_entries(sweep, quantity);
    GArray *ranking = g_array_new(false, false, sizeof(Entry));
    bool is_mean_alone = true;
    for (size_t i = 0; i < entries->len; i++)
        is_mean_alone &= entry_is_mean(&g_array_index(entries, Entry, i));
    for (size_t i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        if ((is_mean_alone || !entry_is_mean(entry)) && !entry->is_repeat && entry->value.count > 0)
            g_array_append_vals(ranking, entry, 1);
    }
    g_array_sort(ranking, compare_entries);
    return ranking;
}

/* One list of directions says no more than the layout's name, "given". */
static bool has_several_lists(const Sweep *sweep)
{
    const char *listed = NULL;
    for (size_t i = 0; i < sweep->cells->len; i++) {
        const Settings cell = g_array_index(sweep->cells, Settings, i);
        if (settings_is_default(cell, &SETTING_DIRECTIONS))
            continue;
        if (listed && !g_str_equal(listed, settings_text(cell, &SETTING_DIRECTIONS)))
            return true;
        listed = settings_text(cell, &SETTING_DIRECTIONS);
    }
    return false;
}

const Quantity *sweep_leading_quantity(const Sweep *sweep)
{
    const Quantity *leading = quantity_named(KEY_SD);
    for (size_t i = 0; i < sweep->cells->len; i++)
        leading = quantity_to_rank_by(leading, g_array_index(sweep->cells, Settings, i));
    return leading;
}

GPtrArray *sweep_quantities(const Sweep *sweep)
{
    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < sweep->cells->len; i++) {
        const Settings cell =
            study_settings(sweep->study, g_array_index(sweep->cells, Settings, i));
        for (size_t j = 0; score_at(j); j++) {
            if (settings_include(cell, &SETTING_METRICS, score_at(j)->choice.name))
                g_hash_table_add(chosen, (void *)score_at(j));
        }
    }
    GPtrArray *quantities = g_ptr_array_new();
    for (size_t i = 0; quantity_at(i); i++) {
        const Quantity *quantity = i == 0 ? sweep_leading_quantity(sweep) : quantity_at(i);
        if (quantity->is_error && g_hash_table_contains(chosen, score_of(quantity)) &&
            !g_ptr_array_find(quantities, quantity, NULL))
            g_ptr_array_add(quantities, (void *)quantity);
    }
    return quantities;
}

GPtrArray *sweep_varied(const Sweep *sweep)
{
    GPtrArray *varied = sweep_settings(sweep->study);
    for (unsigned i = varied->len; i-- > 0;) {
        const Setting *setting = varied->pdata[i];
        if (setting == sweep->study->methods || setting == sweep->study->counts ||
            setting == &SETTING_METRICS || setting == &SETTING_BUDGET ||
            (setting == &SETTING_DIRECTIONS && !has_several_lists(sweep)) ||
            !sweep_varies(sweep->cells, setting))
            g_ptr_array_remove_index(varied, i);
    }
    return varied;
}

static bool have_same_subjects(const Result *a, const Result *b)
{
    const GPtrArray *ours = a->subject_names, *theirs = b->subject_names;
    for (size_t i = 0; i < MIN(ours->len, theirs->len); i++) {
        if (!g_str_equal(ours->pdata[i], theirs->pdata[i]))
            return false;
    }
    return g_str_equal(a->dataset_name, b->dataset_name);
}

GArray *sweep_cells_of(const GPtrArray *results)
{
    GArray *cells = g_array_new(false, false, sizeof(Settings));
    for (size_t i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        Settings cell = result->settings;
        size_t first = 0;
        while (!have_same_subjects(results->pdata[first], result))
            first++;
        /* A result names only the database that it tests. */
        if (first < i && settings_is_default(cell, &SETTING_TEST_ON))
            cell =
                settings_with(cell, &SETTING_DATA,
                              settings_text(g_array_index(cells, Settings, first), &SETTING_DATA));
        g_array_append_val(cells, cell);
    }
    return cells;
}
