#include "tui/score_key.h"

#include "scores/sd.h"
#include "tui/app.h"

static bool is_computed(App *app, const Quantity *quantity)
{
    return !app_view(app)->study || score_is_run(score_of(quantity), *app_settings(app));
}

const Quantity *app_quantity(App *app)
{
    const Quantity *chosen = app_slot(app)->quantity;
    return chosen && is_computed(app, chosen) ? chosen : quantity_named(KEY_SD);
}

void choose_score(App *app, G_GNUC_UNUSED void *state, int key)
{
    g_autoptr(GPtrArray) errors = g_ptr_array_new();
    for (size_t i = 0; quantity_at(i); i++) {
        if (quantity_at(i)->is_error && !quantity_at(i)->is_detail)
            g_ptr_array_add(errors, (void *)quantity_at(i));
    }
    unsigned index = 0;
    g_ptr_array_find(errors, app_quantity(app), &index);
    const Quantity *next = errors->pdata[cycle(index, errors->len, key)];
    g_autoptr(GError) error = NULL;
    if (is_computed(app, next) ||
        app_change_settings(app, settings_with(*app_settings(app), &SETTING_METRICS, "all"), &error))
        app_slot(app)->quantity = next;
    else
        app_tell(app, TONE_BAD, "%s", error->message);
}
