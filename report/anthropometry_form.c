#include "report/anthropometry_form.h"

#include <math.h>

Table *anthropometry_form(const Anthropometry *anthropometry)
{

    Table *table = table_new("Body measurements");
    TABLE_HEADINGS(table, "measure", "value", "unit", "name", "how to take it");
    table->text_columns = table_columns(table);
    for (size_t slot = 0; slot < FEATURE_SLOTS; slot++) {
        g_autofree char *symbol = slot_symbol(slot), *name = slot_name(slot);
        table_row(table, TONE_PLAIN, "%s", symbol);
        if (isnan(anthropometry->slots[slot]))
            table_figure(table, TONE_PLAIN, 0, NAN);
        else
            table_exact(table, anthropometry->slots[slot]);
        table_text(table, TONE_PLAIN, "%s", slot_unit(slot));
        table_text(table, TONE_PLAIN, "%s", name);
        table_text(table, TONE_PLAIN, "%s", slot_feature(slot)->choice.help);
    }
    return table;
}

char *missing_features(const Anthropometry *anthropometry)
{
    GString *symbols = g_string_new(NULL);
    for (size_t i = 0; i < EAR_FEATURES; i++) {
        if (isnan(anthropometry_at(anthropometry, i, EAR_LEFT)) &&
            isnan(anthropometry_at(anthropometry, i, EAR_RIGHT)))
            g_string_append_printf(symbols, "%s%s (%s)", symbols->len ? ", " : "",
                                   FEATURES[i].choice.name, FEATURES[i].choice.label);
    }
    return g_string_free(symbols, false);
}
