#include "report/sweep_report.h"

#include "experiment/layout.h"
#include "experiment/sweep.h"
#include "report/sweep_factors.h"
#include "report/test_tables.h"

#include <math.h>

typedef struct Listing {
    const Sweep *sweep;
    const Quantity *quantity;
    GArray *ranking;
    GPtrArray *factors; /* those that differ among the entries */
    GPtrArray *values;  /* an array for each factor */
    size_t joined;      /* so many of the first factors share one column */
    GString *title;
} Listing;

/* What all entries share is said once, in the title. */
static void add_factor(Listing *listing, const Setting *factor)
{
    GPtrArray *values = factor_values(listing->sweep, factor, listing->ranking);
    if (values->len > 1) {
        g_ptr_array_add(listing->factors, (void *)factor);
        g_ptr_array_add(listing->values, values);
        return;
    }
    if (values->len == 1) {
        g_autofree char *label = factor_label(listing->sweep, factor, values, values->pdata[0]);
        g_string_append_printf(listing->title, ", %s%s",
                               factor == &SETTING_MEASUREMENTS ? "n = " : "", label);
    }
    g_ptr_array_unref(values);
}

static char *label_in(const Listing *listing, size_t index, const Entry *entry)
{
    const Setting *factor = listing->factors->pdata[index];
    const bool is_of_rows = factor == &SETTING_METHOD || factor == &SETTING_MEASUREMENTS;
    if (!is_of_rows && !entry_depends_on(entry, factor))
        return g_strdup(index < listing->joined ? "" : "any");
    return factor_label(listing->sweep, factor, listing->values->pdata[index],
                        factor_value(listing->sweep, factor, entry));
}

static void add_headings(Table *table, const Listing *listing)
{
    table_start_row(table);
    if (listing->joined)
        table_text(table, TONE_PLAIN, "settings");
    for (size_t i = listing->joined; i < listing->factors->len; i++)
        table_text(table, TONE_PLAIN, "%s",
                   factor_name(listing->sweep, listing->factors->pdata[i]));
    table->text_columns = table_columns(table);
    table_text(table, TONE_PLAIN, "%s", listing->quantity->heading);
    if (quantity_beside(listing->quantity))
        table_text(table, TONE_PLAIN, "%s", quantity_beside(listing->quantity)->heading);
    table_text(table, TONE_PLAIN, "difference");
    table_text(table, TONE_PLAIN, "p ");
    table_text(table, TONE_PLAIN, "Holm's p ");
}

static void add_labels(Table *table, const Listing *listing, const Entry *entry)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    for (size_t i = 0; i < listing->factors->len; i++) {
        g_autofree char *label = label_in(listing, i, entry);
        if (i >= listing->joined)
            table_text(table, TONE_PLAIN, "%s", label);
        else if (*label)
            g_string_append_printf(joined, "%s%s %s", joined->len ? ", " : "",
                                   factor_name(listing->sweep, listing->factors->pdata[i]), label);
        if (i + 1 == listing->joined)
            table_text(table, TONE_PLAIN, "%s", joined->str);
    }
}

static void add_entry(Table *table, const Listing *listing, const Entry *entry)
{
    const Quantity *quantity = listing->quantity, *beside = quantity_beside(quantity);
    const bool is_best = table->rows->len == 1 ||
                         entry->difference.mean ==
                             g_array_index(listing->ranking, Entry, 0).difference.mean,
               is_whole = result_folds_scored(entry->result, entry->row.method) ==
                          entry->result->fold_count;
    const Tone tone = is_whole ? TONE_PLAIN : TONE_FAINT;
    table_start_row(table);
    add_labels(table, listing, entry);
    table_figure(table, is_best && is_whole ? TONE_STRONG : tone, quantity->decimals,
                 entry->value.mean);
    if (beside)
        table_figure(table, tone, beside->decimals,
                     result_estimate(entry->result, entry->row, metric_of(beside)).mean);
    table_change_interval(table,
                          is_whole ? difference_tone(entry->difference.mean, entry->p_holm) : tone,
                          quantity->decimals, entry->difference.mean, entry->difference.margin);
    table_p(table, tone, entry->difference.p);
    table_p(table, tone, entry->p_holm);
}

static void add_verdict(Table *table, const Listing *listing)
{
    size_t tests = 0, better = 0, worse = 0;
    for (size_t i = 0; i < listing->ranking->len; i++) {
        const Entry *entry = &g_array_index(listing->ranking, Entry, i);
        const Tone tone = difference_tone(entry->difference.mean, entry->p_holm);
        tests += !isnan(entry->p_holm);
        better += tone == TONE_GOOD;
        worse += tone == TONE_BAD;
    }
    if (tests > 0)
        table_note(table,
                   "Paired differences from the mean, with 95%% intervals. After Holm's correction "
                   "%zu of %zu beat%s the mean and %zu lose%s to it; a star marks p < 0.05.",
                   better, tests, better == 1 ? "s" : "", worse, worse == 1 ? "s" : "");
    if (tests < listing->ranking->len)
        table_note(table, "A test needs two subjects, and both a method and the mean.");
}

static void add_references(Table *table, const Listing *listing)
{
    if (listing->ranking->len == 0 || !score_of(listing->quantity)->measure_strangers)
        return;
    const Entry *best = &g_array_index(listing->ranking, Entry, 0);
    const Metric metric = metric_of(listing->quantity);
    const int decimals = listing->quantity->decimals;
    const double own = result_estimate(best->result, (Row){ROW_OWN_EARS, 0}, metric).mean,
                 stranger = result_estimate(best->result, (Row){ROW_STRANGER, 0}, metric).mean;
    if (!isnan(own + stranger))
        table_note(table, "For the first row's subjects, own ears give %.*f and a stranger's %.*f.",
                   decimals, own, decimals, stranger);
}

static bool has_joined_column(const Sweep *sweep, const GPtrArray *varied, const GArray *ranking)
{
    EACH_SETTING (setting, varied) {
        for (size_t i = 0; varied->len > 1 && i < ranking->len; i++) {
            if (!setting_concerns(sweep->study, setting,
                                  method_named(g_array_index(ranking, Entry, i).row.method)))
                return true;
        }
    }
    return false;
}

Table *ranking_table(const Sweep *sweep, const Quantity *quantity)
{
    g_autoptr(GArray) ranking = sweep_ranking(sweep, quantity);
    g_autoptr(GPtrArray) varied = sweep_varied(sweep), factors = g_ptr_array_new(),
                         values = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GString) title = g_string_new(quantity->title);
    g_string_append_printf(title, ", %s", quantity->unit);
    Listing listing = {sweep, quantity, ranking, factors, values, .title = title};
    EACH_SETTING (setting, varied)
        add_factor(&listing, setting);
    listing.joined = has_joined_column(sweep, varied, ranking) ? factors->len : 0;
    add_factor(&listing, &SETTING_METHOD);
    if (sweep->study->gives == USES_MEASUREMENTS)
        add_factor(&listing, &SETTING_MEASUREMENTS);
    g_string_append(title, ", best first");
    if (sweep_finished_cells(sweep) < sweep->cells->len)
        g_string_append_printf(title, ", %zu of %u cells", sweep_finished_cells(sweep),
                               sweep->cells->len);
    Table *table = table_new("%s%s", title->str, sweep_is_leaked(sweep) ? ": LEAKED" : "");
    table->is_ranking = true;
    add_headings(table, &listing);
    for (size_t i = 0; i < ranking->len; i++)
        add_entry(table, &listing, &g_array_index(ranking, Entry, i));
    add_verdict(table, &listing);
    add_references(table, &listing);
    return table;
}
