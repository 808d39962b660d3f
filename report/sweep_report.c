#include "report/sweep_report.h"

#include "experiment/layout.h"
#include "experiment/sweep.h"
#include "report/sweep_factors.h"
#include "report/test_tables.h"

#include <math.h>

typedef struct RankingTable {
    const Sweep *sweep;
    const Quantity *quantity;
    GArray *ranking;
    GArray *factors; /* of SweepFactor: those that differ among the entries */
    size_t joined;   /* so many of the first factors share one column */
    GString *title;
} RankingTable;

/* What all entries share is said once, in the title. */
static void add_factor(RankingTable *ranked, const Setting *setting)
{
    SweepFactor factor = factor_new(ranked->sweep, setting, ranked->ranking);
    if (factor.values->len > 1) {
        g_array_append_val(ranked->factors, factor);
        return;
    }
    if (factor.values->len == 1) {
        g_autofree char *label = factor_label(&factor, factor.values->pdata[0]);
        g_string_append_printf(ranked->title, ", %s%s",
                               setting == &SETTING_MEASUREMENTS ? "n = " : "", label);
    }
    factor_clear(&factor);
}

static void add_headings(Table *table, const RankingTable *ranked)
{
    table_start_row(table);
    if (ranked->joined)
        table_text(table, TONE_PLAIN, "settings");
    for (size_t i = ranked->joined; i < ranked->factors->len; i++)
        table_text(table, TONE_PLAIN, "%s",
                   factor_name(&g_array_index(ranked->factors, SweepFactor, i)));
    table->text_columns = table_columns(table);
    table_text(table, TONE_PLAIN, "%s", ranked->quantity->heading);
    if (quantity_beside(ranked->quantity))
        table_text(table, TONE_PLAIN, "%s", quantity_beside(ranked->quantity)->heading);
    table_text(table, TONE_PLAIN, "difference");
    if (!ranked->sweep->reference)
        table_text(table, TONE_PLAIN, "p ");
    table_text(table, TONE_PLAIN, "Holm's p ");
    if (ranked->sweep->reference)
        table_text(table, TONE_PLAIN, "verdict");
}

static void add_labels(Table *table, const RankingTable *ranked, const Entry *entry)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    for (size_t i = 0; i < ranked->factors->len; i++) {
        const SweepFactor *factor = &g_array_index(ranked->factors, SweepFactor, i);
        const bool matters = factor_is_of_rows(factor) || entry_depends_on(entry, factor->setting);
        g_autofree char *label = factor_label(factor, factor_value(factor, entry));
        if (i >= ranked->joined)
            table_text(table, TONE_PLAIN, "%s", matters ? label : "any");
        else if (matters && *label)
            g_string_append_printf(joined, "%s%s %s", joined->len ? ", " : "", factor_name(factor),
                                   label);
        if (i + 1 == ranked->joined)
            table_text(table, TONE_PLAIN, "%s", joined->str);
    }
}

static void add_entry(Table *table, const RankingTable *ranked, const Entry *entry)
{
    const Quantity *quantity = ranked->quantity, *beside = quantity_beside(quantity);
    const bool is_best = table->rows->len == 1 ||
                         entry->difference.mean ==
                             g_array_index(ranked->ranking, Entry, 0).difference.mean,
               is_whole = result_has_every_fold(entry->result, entry->row.method);
    const Tone tone = is_whole ? TONE_PLAIN : TONE_FAINT;
    table_start_row(table);
    add_labels(table, ranked, entry);
    table_figure(table, is_best && is_whole ? TONE_STRONG : tone, quantity->decimals,
                 entry->value.mean);
    if (beside)
        table_figure(table, tone, beside->decimals,
                     result_estimate(entry->result, entry->row, metric_of(beside)).mean);
    table_change_interval(table,
                          is_whole ? difference_tone(entry->difference.mean, entry->p_holm) : tone,
                          quantity->decimals, entry->difference.mean, entry->difference.margin);
    if (!ranked->sweep->reference)
        table_p(table, tone, entry->difference.p);
    table_p(table, tone, entry->p_holm);
    Estimate corrected = entry->difference;
    corrected.p = entry->p_holm;
    if (ranked->sweep->reference && corrected.count == 0 && corrected.mean == 0)
        table_text(table, TONE_ACCENT, "reference");
    else if (ranked->sweep->reference)
        table_verdict(table, corrected);
}

static void add_legend(Table *table, const RankingTable *ranked)
{
    const Result *reference = ranked->sweep->reference;
    size_t tests = 0;
    for (size_t i = 0; i < ranked->ranking->len; i++)
        tests += !isnan(g_array_index(ranked->ranking, Entry, i).difference.margin);
    if (tests > 0)
        table_note(
            table, "Paired differences from %s, with 95%% intervals; a star marks p < 0.05.",
            reference
                ? "the same method in the reference (if that lacks it, from the reference's best)"
                : "the mean");
    if (reference && tests == 0)
        table_note(table, "A test needs two subjects in common with the reference.");
    else if (!reference && tests < ranked->ranking->len)
        table_note(table, "A test needs two subjects, and both a method and the mean.");
    const GPtrArray *results = ranked->sweep->results;
    if (reference && results->len > 0 && results->pdata[0] &&
        !results_are_of_one_release(reference, results->pdata[0]))
        table_note(table, "%s", OTHER_RELEASE_CAVEAT);
}

static void add_references(Table *table, const RankingTable *ranked)
{
    if (ranked->ranking->len == 0 || !score_of(ranked->quantity)->measure_strangers)
        return;
    const Entry *best = &g_array_index(ranked->ranking, Entry, 0);
    const Metric metric = metric_of(ranked->quantity);
    const int decimals = ranked->quantity->decimals;
    const double own = result_estimate(best->result, (Row){ROW_OWN_EARS, 0}, metric).mean,
                 stranger = result_estimate(best->result, (Row){ROW_STRANGER, 0}, metric).mean;
    if (!isnan(own + stranger))
        table_note(table,
                   "For the first row's subjects, their own ears give %.*f, and another person's "
                   "ears %.*f.",
                   decimals, own, decimals, stranger);
}

static bool has_joined_column(const Sweep *sweep, const GPtrArray *varied, const GArray *ranking)
{
    EACH_SETTING (setting, varied) {
        for (size_t i = 0; varied->len > 1 && i < ranking->len; i++) {
            const Entry *entry = &g_array_index(ranking, Entry, i);
            const Method *method = result_method(entry->result, entry->row.method);
            if (!setting_concerns(sweep->study, setting, method))
                return true;
        }
    }
    return false;
}

static char *name_of_reference(const Sweep *sweep, const GPtrArray *varied)
{
    const Settings settings = sweep->reference->settings;
    GString *name = g_string_new(NULL);
    EACH_SETTING (setting, varied) {
        g_auto(SweepFactor) factor = factor_new(sweep, setting, NULL);
        g_autofree char *value = factor_label(&factor, settings_text(settings, setting));
        g_string_append_printf(name, "%s%s %s", name->len ? " and " : "", setting->name, value);
    }
    if (name->len == 0)
        g_string_assign(name, "the reference");
    return g_string_free(name, false);
}

Table *ranking_table(const Sweep *sweep, const Quantity *quantity)
{
    g_autoptr(GArray) ranking = sweep_ranking(sweep, quantity), factors = factors_new();
    g_autoptr(GPtrArray) varied = sweep_varied(sweep);
    g_autoptr(GString) title = g_string_new(quantity->title);
    g_string_append_printf(title, ", %s", quantity->unit);
    RankingTable ranked = {sweep, quantity, ranking, factors, .title = title};
    EACH_SETTING (setting, varied)
        add_factor(&ranked, setting);
    ranked.joined = has_joined_column(sweep, varied, ranking) ? factors->len : 0;
    add_factor(&ranked, &SETTING_METHOD);
    if (sweep->study->counts)
        add_factor(&ranked, &SETTING_MEASUREMENTS);
    g_autofree char *reference = sweep->reference ? name_of_reference(sweep, varied) : NULL;
    if (reference)
        g_string_append_printf(title, ", against %s", reference);
    g_string_append(title, ", best first");
    if (sweep_finished_cells(sweep) < sweep->cells->len)
        g_string_append_printf(title, ", %zu of %u cells", sweep_finished_cells(sweep),
                               sweep->cells->len);
    Table *table = table_new("%s%s", title->str, sweep_is_leaked(sweep) ? ": LEAKED" : "");
    table->is_ranking = true;
    g_autofree char *name = g_strconcat(reference ? "against-" : "ranking-", quantity->key, NULL);
    table->name = intern(name);
    add_headings(table, &ranked);
    for (size_t i = 0; i < ranking->len; i++)
        add_entry(table, &ranked, &g_array_index(ranking, Entry, i));
    add_legend(table, &ranked);
    add_references(table, &ranked);
    return table;
}

static void note_winners(Table *table, const GArray *ranking)
{
    size_t tests = 0, better = 0, worse = 0;
    for (size_t i = 0; i < ranking->len; i++) {
        const Entry *entry = &g_array_index(ranking, Entry, i);
        const Tone tone = difference_tone(entry->difference.mean, entry->p_holm);
        tests += !isnan(entry->p_holm);
        better += tone == TONE_GOOD;
        worse += tone == TONE_BAD;
    }
    if (tests > 0)
        table_note(table,
                   "After Holm's correction %zu of %zu beat%s the mean and %zu lose%s to it.",
                   better, tests, better == 1 ? "s" : "", worse, worse == 1 ? "s" : "");
}

static void note_lead(Table *table, const GArray *ranking, const Quantity *quantity)
{
    const Entry *first = (const void *)ranking->data, *second = first + 1;
    const Estimate test = results_difference(first->result, first->row, second->result, second->row,
                                             metric_of(quantity), NULL);
    if (!(test.p < 1))
        return;
    const char *verdict = test.p < SIGNIFICANT_P ? "clear" : "unclear";
    if (estimate_is_seed_noise(test))
        verdict = "within the noise of seeds";
    table_note(table, "The first row minus the second is %.*f +/-%.*f %s, which is %s.",
               quantity->decimals, test.mean, quantity->decimals, test.margin, quantity->unit,
               verdict);
}

void ranking_add_findings(Table *table, const Sweep *sweep, const Quantity *quantity)
{
    g_autoptr(GArray) ranking = sweep_ranking(sweep, quantity);
    if (!sweep->reference)
        note_winners(table, ranking);
    if (!sweep->reference && ranking->len > 1)
        note_lead(table, ranking, quantity);
    for (size_t i = 0; ranking->len > 1 && i < ranking->len; i++) {
        const Entry *entry = &g_array_index(ranking, Entry, i);
        if (result_rests_on_one_seed(entry->result, entry->row.method)) {
            table_note(table, "%s", ONE_SEED_CAVEAT);
            return;
        }
    }
}
