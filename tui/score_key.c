#include "tui/score_key.h"

#include "tui/app.h"

static bool is_computed(App *app, const Quantity *quantity)
{
    const Study *study = view_at(app->view)->study;
    return !study || score_is_run(score_of(quantity), study_settings(study, *app_settings(app)));
}

const Quantity *app_quantity(App *app)
{
    const Quantity *chosen = app->slots[app->view].quantity;
    if (chosen && is_computed(app, chosen))
        return chosen;
    return leading_quantity(view_at(app->view)->study ? *app_settings(app) : (Settings){0});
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
    const Quantity *next = cycle_among(errors, app_quantity(app), key);
    if (is_computed(app, next) ||
        app_try_settings(app, settings_toggled(*app_settings(app), &SETTING_METRICS,
                                               score_of(next)->choice.name)))
        app->slots[app->view].quantity = next;
}
