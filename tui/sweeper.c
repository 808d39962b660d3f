#include "tui/sweeper.h"

#include "report/sweep_plots.h"
#include "report/sweep_report.h"
#include "tui/app.h"

/* Cells that are found in the store follow each other for so long between two drawings. */
enum { TURN_US = 30000 };

/* Results on their way to the store as one sweep, or from it. */
typedef struct Transfer {
    GPtrArray *results;
    int64_t started_at_us;
    GStrv ids;
    Sweeper *sweeper;
} Transfer;

static Transfer *transfer_new(void)
{
    Transfer *transfer = g_new0(Transfer, 1);
    transfer->results = g_ptr_array_new_with_free_func((GDestroyNotify)result_unref);
    return transfer;
}

static void transfer_free(void *data)
{
    Transfer *transfer = data;
    g_ptr_array_unref(transfer->results);
    g_strfreev(transfer->ids);
    g_free(transfer);
}

static bool write_record(void *data, G_GNUC_UNUSED const Work *work, GError **error)
{
    Transfer *transfer = data;
    return store_save_sweep(transfer->results, transfer->started_at_us, error);
}

static const TaskKind RECORDING = {.work = write_record,
                                   .finish = app_note_save,
                                   .failure = "The sweep was not saved: ",
                                   .free = transfer_free};

static void record(Sweeper *sweeper)
{
    if (sweeper->started_at_us == 0)
        return;
    Transfer *transfer = transfer_new();
    for (size_t i = 0; i < sweeper->finished; i++)
        g_ptr_array_add(transfer->results, result_ref(sweeper->results->pdata[i]));
    transfer->started_at_us = sweeper->started_at_us;
    sweeper->started_at_us = 0;
    app_start_task(sweeper->app, &RECORDING, transfer);
}

static void forget_figures(Sweeper *sweeper)
{
    g_clear_pointer(&sweeper->figures.ranking, table_free);
    g_clear_pointer(&sweeper->figures.plots, g_ptr_array_unref);
    sweeper->figures.quantity = NULL;
}

void sweeper_clear(Sweeper *sweeper)
{
    record(sweeper);
    forget_figures(sweeper);
    g_clear_pointer(&sweeper->session, session_free);
    g_clear_pointer(&sweeper->cells, g_array_unref);
    g_clear_pointer(&sweeper->results, g_ptr_array_unref);
    *sweeper = (Sweeper){0};
}

bool sweeper_start(Sweeper *sweeper, App *app, const Study *study, GArray *cells, GError **error)
{
    for (size_t i = 0; i < cells->len; i++) {
        if (!experiment_prepare(&(Experiment){0}, app->engine, study,
                                g_array_index(cells, Settings, i), error))
            return false;
    }
    sweeper_clear(sweeper);
    *sweeper = (Sweeper){.app = app,
                         .study = study,
                         .cells = g_array_ref(cells),
                         .results = g_ptr_array_new_with_free_func((GDestroyNotify)result_unref),
                         .started_at_us = g_get_real_time()};
    return true;
}

static bool read_cells(void *data, const Work *work, GError **error)
{
    Transfer *transfer = data;
    for (char **id = transfer->ids; *id && !work_is_cancelled(work); id++) {
        Result *result = store_read(*id, *error ? NULL : error);
        if (result)
            g_ptr_array_add(transfer->results, result);
    }
    return !*error;
}

static void take_cells(G_GNUC_UNUSED App *app, void *data)
{
    const Transfer *transfer = data;
    GPtrArray *results = transfer->results;
    if (results->len == 0 || transfer->sweeper->study)
        return;
    const Study *study = ((const Result *)results->pdata[0])->study;
    for (unsigned i = results->len; i-- > 0;) {
        if (((const Result *)results->pdata[i])->study != study)
            g_ptr_array_remove_index(results, i);
    }
    *transfer->sweeper = (Sweeper){.study = study,
                                   .cells = sweep_cells_of(results),
                                   .results = g_ptr_array_ref(results),
                                   .finished = results->len};
}

static void take_some_cells(App *app, void *data, const GError *error)
{
    take_cells(app, data);
    app_tell(app, TONE_BAD, "Not all of the sweep is there: %s", error->message);
}

static const TaskKind OPENING = {.work = read_cells,
                                 .finish = take_cells,
                                 .failed = take_some_cells,
                                 .free = transfer_free,
                                 .only_reads = true};

void sweeper_open(Sweeper *sweeper, App *app, const StoredSweep *sweep)
{
    Transfer *transfer = transfer_new();
    transfer->ids = g_strdupv(sweep->cells);
    transfer->sweeper = sweeper;
    sweeper_clear(sweeper);
    app_drop_tasks(app, &OPENING);
    app_start_task(app, &OPENING, transfer);
}

bool sweeper_is_opening(const App *app)
{
    return app_has_task(app, &OPENING);
}

static void drop_session(Sweeper *sweeper)
{
    g_clear_pointer(&sweeper->session, session_free);
    g_ptr_array_set_size(sweeper->results, (int)sweeper->finished);
    forget_figures(sweeper);
}

static void stop_here(Sweeper *sweeper, App *app, const GError *error)
{
    app_tell(app, TONE_BAD, "The sweep stops here: %s", error->message);
    drop_session(sweeper);
    g_array_set_size(sweeper->cells, (unsigned)sweeper->finished);
    if (sweeper->finished == 0)
        sweeper_clear(sweeper);
}

/* False if there is nothing more to do for now. */
static bool advance(Sweeper *sweeper, App *app)
{
    g_autoptr(GError) error = NULL;
    if (!sweeper->session) {
        sweeper->session = session_start_watched(
            app->engine, sweeper->study, g_array_index(sweeper->cells, Settings, sweeper->finished),
            app->study.uses_store, &error);
        if (!sweeper->session) {
            stop_here(sweeper, app, error);
            return false;
        }
    }
    const double fraction = run_fraction(sweeper->session->run);
    if (fraction != sweeper->fraction)
        forget_figures(sweeper);
    sweeper->fraction = fraction;
    app_follow(app, sweeper->session);
    /* The store may have given another in its place. */
    g_ptr_array_set_size(sweeper->results, (int)sweeper->finished);
    g_ptr_array_add(sweeper->results, result_ref(sweeper->session->result));
    if (run_error(sweeper->session->run)) {
        stop_here(sweeper, app, run_error(sweeper->session->run));
        return false;
    }
    if (!session_is_settled(sweeper->session) || run_state(sweeper->session->run) != RUN_FINISHED)
        return false;
    sweeper->finished++;
    drop_session(sweeper);
    return true;
}

void sweeper_update(Sweeper *sweeper, App *app)
{
    if (!sweeper->study)
        return;
    if (sweeper->session && app->order == ORDER_CANCEL)
        run_cancel(sweeper->session->run);
    if (sweeper->session && app->order == ORDER_RESUME &&
        run_state(sweeper->session->run) == RUN_CANCELLED)
        drop_session(sweeper);
    const int64_t deadline_us = g_get_monotonic_time() + TURN_US;
    while (sweeper->finished < sweeper->cells->len && advance(sweeper, app)) {
        if (g_get_monotonic_time() > deadline_us) {
            engine_signal(app->engine);
            break;
        }
    }
    if (sweeper->study && sweeper->finished == sweeper->cells->len)
        record(sweeper);
}

bool sweeper_is_busy(const Sweeper *sweeper)
{
    return sweeper->session && run_state(sweeper->session->run) != RUN_CANCELLED;
}

Sweep sweeper_sweep(const Sweeper *sweeper)
{
    return (Sweep){.study = sweeper->study,
                   .cells = sweeper->cells,
                   .results = sweeper->results,
                   .reference = sweeper->reference};
}

void sweeper_set_reference(Sweeper *sweeper, const Result *reference)
{
    sweeper->reference = reference;
    forget_figures(sweeper);
}

static Table *named_ranking(const Sweep *sweep, const Quantity *quantity)
{
    Table *table = ranking_table(sweep, quantity);
    ranking_add_findings(table, sweep, quantity);
    g_autofree char *sources = sweep_sources(sweep), *title = table->title;
    table->title = g_strconcat(sources, *sources ? ": " : "", title, NULL);
    return table;
}

const SweepFigures *sweeper_figures(Sweeper *sweeper, const Quantity *quantity)
{
    Sweep sweep = sweeper_sweep(sweeper);
    if (quantity == leading_quantity((Settings){0}))
        quantity = sweep_leading_quantity(&sweep);
    if (sweeper->figures.quantity == quantity)
        return &sweeper->figures;
    g_autoptr(GPtrArray) quantities = sweep_quantities(&sweep);
    forget_figures(sweeper);
    sweeper->figures.quantity = quantity;
    sweeper->figures.is_computed = g_ptr_array_find(quantities, quantity, NULL);
    sweeper->figures.ranking = named_ranking(&sweep, quantity);
    sweep.reference = NULL; /* plots are of differences from the mean */
    sweeper->figures.plots = sweep_plots(&sweep, quantity, NULL);
    return &sweeper->figures;
}

char *sweeper_progress(const Sweeper *sweeper)
{
    const bool is_cancelled = sweeper->session && !sweeper_is_busy(sweeper);
    return g_strdup_printf("%zu of %u cells done%s.", sweeper->finished, sweeper->cells->len,
                           is_cancelled ? "; r resumes" : "");
}
