#include "tui/score_key.h"

#include "report/findings.h"
#include "tui/app.h"

static bool is_computed(App *app, const Quantity *quantity)
{
    const Study *study = app_view(app)->study;
    return !study || score_is_run(score_of(quantity), study_settings(study, *app_settings(app)));
}

const Quantity *app_quantity(App *app)
{
    const Quantity *chosen = app_slot(app)->quantity;
    if (chosen && is_computed(app, chosen))
        return chosen;
    return leading_quantity(app_view(app)->study ? *app_settings(app) : (Settings){0});
}

/* SD, then the model's scores, which the Study view has from the start, then the rest. */
static GPtrArray *errors_in_order(void)
{
    GPtrArray *errors = g_ptr_array_new();
    for (int i = 0, next_of_model = 1; quantity_at((size_t)i); i++) {
        const Quantity *quantity = quantity_at((size_t)i);
        if (quantity->is_error && !quantity->is_detail)
            g_ptr_array_insert(errors, score_of(quantity)->measure_strangers ? next_of_model++ : -1,
                               (void *)quantity);
    }
    return errors;
}

void choose_score(App *app, G_GNUC_UNUSED void *state, int key)
{
    g_autoptr(GPtrArray) errors = errors_in_order();
    unsigned index = 0;
    g_ptr_array_find(errors, app_quantity(app), &index);
    const Quantity *next = errors->pdata[cycle(index, errors->len, key)];
    g_autoptr(GError) error = NULL;
    if (is_computed(app, next) ||
        app_change_settings(app, settings_with(*app_settings(app), &SETTING_METRICS, "all"),
                            &error))
        app_slot(app)->quantity = next;
    else
        app_tell(app, TONE_BAD, "%s", error->message);
}
