#include "tui/ablation_run.h"

#include "tui/app.h"

static GPtrArray *conditions_of(const App *app)
{
    GPtrArray *methods = study_methods(app->study.study, app->settings);
    g_ptr_array_remove(methods, (void *)&METHOD_MEAN);
    return methods;
}

void ablation_run_clear(AblationRun *ranker)
{
    g_clear_pointer(&ranker->run, run_free);
    g_clear_error(&ranker->refusal);
}

/* One without an embedding is by far the quickest to train again. */
static const Method *first_choice(const GPtrArray *conditions)
{
    for (size_t i = 0; i < conditions->len; i++) {
        if (!((const Method *)conditions->pdata[i])->embedder)
            return conditions->pdata[i];
    }
    return conditions->pdata[0];
}

static void start(AblationRun *ranker, App *app)
{
    g_autoptr(GPtrArray) conditions = conditions_of(app);
    ablation_run_clear(ranker);
    ranker->settings = app->settings;
    if (conditions->len == 0) {
        g_set_error(&ranker->refusal, EARMAP_ERROR, ERROR_USAGE,
                    "The mean uses no body measurements. Choose a condition in the Study view.");
        return;
    }
    if (!g_ptr_array_find(conditions, ranker->method, NULL))
        ranker->method = first_choice(conditions);
    if (!ablation_prepare(&ranker->ablation, app->engine, app->settings, ranker->method,
                          &ranker->refusal))
        return;
    g_autoptr(GArray) requests = ablation_requests(&ranker->ablation);
    ranker->run = run_start(app->engine, (const void *)requests->data, requests->len);
}

void ablation_run_update(AblationRun *ranker, App *app, bool is_shown)
{
    if (ranker->run && (!is_shown || app->order == ORDER_CANCEL))
        run_cancel(ranker->run);
    const bool is_stopped = ranker->run && run_state(ranker->run) == RUN_CANCELLED;
    if (is_stopped && (!is_shown || app->order == ORDER_RESUME))
        ablation_run_clear(ranker);
    if (is_shown &&
        (!(ranker->run || ranker->refusal) || !settings_equal(ranker->settings, app->settings)))
        start(ranker, app);
}

void ablation_run_next_method(AblationRun *ranker, const App *app, int key)
{
    g_autoptr(GPtrArray) conditions = conditions_of(app);
    if (conditions->len > 0)
        ranker->method = cycle_among(conditions, ranker->method, key);
    ablation_run_clear(ranker);
}

Table *ablation_run_table(const AblationRun *ranker, const Quantity *quantity)
{
    return ranker->run ? feature_ranking_table(&ranker->ablation, ranker->run, quantity) : NULL;
}

char *ablation_run_progress(const AblationRun *ranker)
{
    const RunState state = run_state(ranker->run);
    if (state == RUN_FINISHED)
        return g_strdup("Finished.");
    return g_strdup_printf("Partial: %d%% done%s.", (int)(100 * run_fraction(ranker->run)),
                           state == RUN_BUSY ? ", running" : "; r resumes");
}
