#include "tui/sweeper.h"

#include "experiment/sweep.h"
#include "tui/app.h"

#include <string.h>

void sweeper_clear(Sweeper *sweeper)
{
    g_clear_pointer(&sweeper->session, session_free);
    g_clear_pointer(&sweeper->cells, g_array_unref);
    g_clear_pointer(&sweeper->results, g_ptr_array_unref);
    sweeper->setting = NULL;
}

bool sweeper_start(Sweeper *sweeper, App *app, const char *text, GError **error)
{
    text += strspn(text, " -");
    const size_t name_length = strcspn(text, " =");
    g_autofree char *name = g_ascii_strdown(text, (gssize)name_length);
    const Setting *setting =
        setting_named(app->study.study->settings, strcmp(name, "d") == 0 ? "dims" : name);
    if (!setting)
        return fail(error, ERROR_USAGE,
                    "'%s' is not a setting of study 1; try k, dims, hidden, landmarks or criteria",
                    name);
    g_autoptr(GArray) cells =
        g_array_append_val(g_array_new(false, false, sizeof(Settings)), app->settings);
    if (!sweep_expand(cells, setting, text + name_length + strspn(text + name_length, " ="),
                      settings_parse, error))
        return false;
    for (size_t i = 0; i < cells->len; i++) {
        if (!experiment_prepare(&(Experiment){0}, app->engine, app->study.study,
                                g_array_index(cells, Settings, i), error))
            return false;
    }
    sweeper_clear(sweeper);
    *sweeper = (Sweeper){setting, g_steal_pointer(&cells),
                         g_ptr_array_new_with_free_func((GDestroyNotify)result_unref), NULL};
    return true;
}

/* False if the sweep cannot go on. */
static bool start_next(Sweeper *sweeper, App *app)
{
    g_autoptr(GError) error = NULL;
    sweeper->session = session_start(app->engine, app->study.study,
                                     g_array_index(sweeper->cells, Settings, sweeper->results->len),
                                     app->study.uses_store, &error);
    if (error) {
        app_tell(app, TONE_BAD, "The sweep stops here: %s", error->message);
        g_array_set_size(sweeper->cells, sweeper->results->len);
    }
    return sweeper->session != NULL;
}

void sweeper_update(Sweeper *sweeper, App *app)
{
    if (sweeper->session && app->order == ORDER_CANCEL)
        run_cancel(sweeper->session->run);
    if (sweeper->session && app->order == ORDER_RESUME &&
        run_state(sweeper->session->run) == RUN_CANCELLED)
        g_clear_pointer(&sweeper->session, session_free);
    while (sweeper->setting && sweeper->results->len < sweeper->cells->len &&
           (sweeper->session || start_next(sweeper, app))) {
        app_follow(app, sweeper->session);
        if (!session_is_settled(sweeper->session) ||
            run_state(sweeper->session->run) != RUN_FINISHED)
            return;
        g_ptr_array_add(sweeper->results, result_ref(sweeper->session->result));
        g_clear_pointer(&sweeper->session, session_free);
    }
}
