#include "report/feature_ranking.h"

#include "report/test_tables.h"

#include <string.h>

/* The longest does without its last word. */
static void add_name(Table *table, const char *name)
{
    enum { MOST_LETTERS = 22 };
    const char *space = strrchr(name, ' ');
    const size_t length =
        strlen(name) > MOST_LETTERS && space ? (size_t)(space - name) : strlen(name);
    table_text(table, TONE_PLAIN, "%.*s", (int)length, name);
}

static void add_gain(Table *table, int decimals, const Gain *gain)
{
    table_change_interval(table, difference_tone(gain->change.mean, gain->p_holm), decimals,
                          gain->change.mean, gain->change.margin);
    table_p(table, TONE_PLAIN, gain->p_holm);
}

Table *feature_ranking_table(const Ablation *ablation, const Run *run, const Quantity *quantity)
{
    const AblationEffects effects = ablation_effects(ablation, run, quantity);
    Table *table = table_new("What each body measurement adds to %s: the change in %s, %s",
                             ablation->method->choice.label, quantity->heading, quantity->unit);
    TABLE_HEADINGS(table, "measure", "name", "alone", "p alone", "last", "p last");
    table->text_columns = 2;
    for (size_t i = 0; i < effects.count; i++) {
        const AblationEffect *effect = &effects.ranked[i];
        table_row(table, TONE_PLAIN, "%s", effect->input.name);
        add_name(table, effect->input.label);
        add_gain(table, quantity->decimals, &effect->alone);
        add_gain(table, quantity->decimals, &effect->last);
    }
    if (effects.with_none.count > 0 && effects.with_all.count > 0)
        table_note(table, "With no body measurement %.*f, and with all %.*f, over %zu subjects.",
                   quantity->decimals, effects.with_none.mean, quantity->decimals,
                   effects.with_all.mean, effects.with_all.count);
    table_note(table, "Alone: it is the only input. Last: it is added to all the others. A "
                      "negative change means less error.");
    table_note(table, "Intervals are 95%%, and p has Holm's correction for %zu body measurements.",
               effects.count);
    return table;
}

static json_t *gain_as_json(const Gain *gain)
{
    return json_pack("{so so so so}", "difference", json_figure(gain->change.mean), "margin95",
                     json_figure(gain->change.margin), "p", json_figure(gain->change.p), "p_holm",
                     json_figure(gain->p_holm));
}

void feature_ranking_as_json(const Ablation *ablation, const Run *run, const Quantity *quantity,
                             json_t *ranking)
{
    const AblationEffects effects = ablation_effects(ablation, run, quantity);
    for (size_t i = 0; i < effects.count; i++) {
        const AblationEffect *effect = &effects.ranked[i];
        const Choice *feature = &effect->input;
        json_array_append_new(
            ranking,
            json_pack("{ss ss ss ss so so}", "method", ablation->method->choice.name, "metric",
                      quantity->key, "measure", feature->name, "name", feature->label, "alone",
                      gain_as_json(&effect->alone), "last", gain_as_json(&effect->last)));
    }
}
