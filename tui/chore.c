#include "tui/chore.h"

#include "tui/app.h"

typedef struct Chore {
    const ChoreKind *kind;
    void *data;
    Engine *engine;
    GThread *thread;
    GError *error;
    atomic_bool cancel, is_done;
} Chore;

static void *work(void *context)
{
    Chore *chore = context;
    chore->kind->work(chore->data, &chore->cancel, &chore->error);
    chore->is_done = true;
    engine_signal(chore->engine);
    return NULL;
}

void chore_start(App *app, const ChoreKind *kind, void *data)
{
    Chore *chore = g_new(Chore, 1);
    *chore = (Chore){.kind = kind, .data = data, .engine = app->engine};
    app->chores = g_list_append(app->chores, chore);
    chore->thread = g_thread_new("chore", work, chore);
}

bool chore_is_running(const App *app, const ChoreKind *kind)
{
    for (const GList *link = app->chores; link; link = link->next) {
        if (((const Chore *)link->data)->kind == kind)
            return true;
    }
    return false;
}

static void end(void *data)
{
    Chore *chore = data;
    chore->cancel = true;
    g_thread_join(chore->thread);
    if (chore->kind->free)
        chore->kind->free(chore->data);
    g_clear_error(&chore->error);
    g_free(chore);
}

void chores_update(App *app)
{
    for (GList *link = app->chores, *next = NULL; link; link = next) {
        Chore *chore = link->data;
        next = link->next;
        if (!chore->is_done)
            continue;
        app->chores = g_list_delete_link(app->chores, link);
        chore->kind->finish(app, chore->data, chore->error);
        end(chore);
    }
}

void chores_clear(App *app)
{
    g_list_free_full(g_steal_pointer(&app->chores), end);
}
