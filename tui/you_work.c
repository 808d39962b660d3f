#include "tui/you_work.h"

#include "base/files.h"
#include "datasets/destination.h"
#include "datasets/head_export.h"
#include "experiment/sources.h"
#include "report/personal_report.h"
#include "tui/app.h"
#include "tui/databases.h"
#include "tui/request.h"

enum { AT_MEASURED, AT_POPULATION, READING_REQUESTS };

static const Setting SETTING_PATH = {.name = "path", .kind = &KIND_TEXT, .initial = ""};

/* The time of asking, so that a file is written again when that is asked again. */
static const Setting SETTING_ASKED_AT = {.name = "asked-at", .kind = &KIND_TEXT, .initial = ""};

static Head *predicted_head(const Call *call, GError **error)
{
    const Predictions *predictions = stage_get(call, study_of(call->settings)->predictions, error);
    return predictions ? personal_head(stage_data(call, &SETTING_LISTENER), predictions) : NULL;
}

static void *place_on_grid(const Call *call, size_t *bytes, GError **error)
{
    g_autoptr(Head) head = predicted_head(call, error);
    const TrainingSet *training = head ? stage_get(call, &STAGE_TRAINING_ON_GRID, error) : NULL;
    if (!training)
        return NULL;
    const Head *mean = training->mean;
    head_colour(head, -((const Listener *)stage_data(call, &SETTING_LISTENER))->level_db, NULL);
    const Placing placing = {
        .directions = mean->directions, .direction_count = mean->count, .bins = FULL_BINS};
    g_autoptr(Heads) placed = heads_placed(head, 1, placing, &call->work, error);
    if (!placed)
        return NULL;
    Heads *both = heads_new(mean->directions, mean->count, FULL_BINS, 2);
    head_assign(&both->at[0], mean);
    head_assign(&both->at[1], placed->at);
    *bytes = matrix_bytes(both->spectra_db);
    return both;
}

static const Stage STAGE_SHOWN = {.phase = "predict",
                                  .reads = SETTING_LIST(&SETTING_STUDY),
                                  .compute = place_on_grid,
                                  .free = (GDestroyNotify)heads_free};

static ExportOptions delivery_to(const char *path)
{
    const bool is_wav = destination_ends_with(path, ".wav");
    /* The prompt has asked before any file is replaced. */
    return (ExportOptions){
        .purpose = is_wav ? PURPOSE_HESUVI : PURPOSE_HEADPHONES, .is_forced = true, .path = path};
}

/* Gives the message for the user. */
static void *write_file(const Call *call, size_t *bytes, GError **error)
{
    const Cohort *cohort = stage_data(call, &SETTING_COHORT);
    g_autofree char *databases = sources_named(cohort);
    ExportOptions delivery = delivery_to(settings_text(call->settings, &SETTING_PATH));
    delivery.method = method_of(call->settings)->choice.name;
    delivery.database = databases;
    delivery.is_simulated = cohort_subject(cohort, 0)->dataset->is_simulated;
    g_autoptr(Head) head = predicted_head(call, error);
    g_auto(ExportReport) receipt = {0};
    if (!head || !head_export(head, &delivery, &call->work, &receipt, error))
        return NULL;
    *bytes = strlen(receipt.command);
    if (delivery.purpose == PURPOSE_HESUVI)
        return g_strdup_printf("Wrote %s, for HeSuVi or PipeWire", delivery.path);
    return g_strdup_printf("Wrote %s: %s", delivery.path, receipt.command);
}

static const Stage STAGE_WRITING = {
    .phase = "write",
    .reads = SETTING_LIST(&SETTING_STUDY, &SETTING_PATH, &SETTING_ASKED_AT),
    .compute = write_file,
    .free = g_free};

void you_work_clear(YouWork *work)
{
    g_clear_pointer(&work->reading, run_free);
    g_clear_pointer(&work->prediction, run_free);
    g_clear_pointer(&work->trials, run_free);
    g_clear_pointer(&work->writing, run_free);
    g_clear_error(&work->refusal);
    g_free(work->path);
}

void you_work_load(YouWork *work, const char *path)
{
    g_free(work->path);
    work->path = g_strdup(path);
    work->readings++;
    work->is_prepared = false;
    g_clear_error(&work->refusal);
}

static const Measured *measured_of(const YouWork *work)
{
    return is_finished(work->reading) ? run_value(work->reading, AT_MEASURED) : NULL;
}

const Examination *you_work_examination(const YouWork *work)
{
    return measured_of(work) ? measured_of(work)->examination : NULL;
}

const Head *you_work_population_mean(const YouWork *work)
{
    return measured_of(work) ? ((const TrainingSet *)run_value(work->reading, AT_POPULATION))->mean
                             : NULL;
}

/* The listener takes the place of any database that is tested. */
static Settings for_headphones(const App *app)
{
    const Settings databases = with_databases_of((Settings){0}, app->settings);
    return settings_with(settings_with(databases, &SETTING_TEST_ON, ""), &SETTING_CONTRAST,
                         "natural");
}

/* It goes on while another view is shown, so that the files are read once. */
static void keep_reading(App *app, YouWork *work)
{
    Settings staged = {0};
    Request requests[READING_REQUESTS] = {{0}};
    const bool reads = work->path && personal_everyone(app->engine, work->settings, &staged, NULL);
    if (reads) {
        requests[AT_MEASURED] = measured_request(staged, work->path, work->readings);
        requests[AT_POPULATION] =
            (Request){.stage = &STAGE_TRAINING_EVERYWHERE, .settings = staged, .follows = true};
    }
    keep_requested(app, &work->reading, requests, reads ? READING_REQUESTS : 0);
}

static void prepare(App *app, YouWork *work)
{
    g_clear_error(&work->refusal);
    const Examination *examination = you_work_examination(work);
    Listener *listener = listener_new(&work->measures, examination, app->dataset);
    g_free(anthropometry_set_aside(&listener->measures, CONVENTION_CIPIC,
                                   dataset_convention(app->dataset)));
    personal_prepare(&work->personal, app->engine, work->settings, listener,
                     personal_usual_method(examination), &work->refusal);
    work->is_prepared = true;
}

static void follow_writing(App *app, YouWork *work)
{
    if (work->writing && app->order == ORDER_CANCEL)
        run_cancel(work->writing);
    if (!work->writing || run_state(work->writing) == RUN_BUSY)
        return;
    if (is_finished(work->writing))
        app_tell(app, TONE_GOOD, "%s", (const char *)run_value(work->writing, 0));
    else
        app_tell(app, TONE_BAD, "%s",
                 run_error(work->writing) ? run_error(work->writing)->message
                                          : "The writing was cancelled.");
    g_clear_pointer(&work->writing, run_free);
}

void you_work_update(App *app, YouWork *work, bool is_shown)
{
    if (!settings_equal(work->settings, for_headphones(app))) {
        work->settings = for_headphones(app);
        work->is_prepared = false;
        g_clear_error(&work->refusal);
    }
    follow_writing(app, work);
    keep_reading(app, work);
    if (is_shown && !work->is_prepared && (!work->path || measured_of(work)))
        prepare(app, work);
    const bool predicts = is_shown && work->is_prepared && !work->refusal;
    g_autoptr(GArray) trials = requests_new();
    if (predicts)
        personal_add_trials(&work->personal, trials);
    const Request shown = {.stage = &STAGE_SHOWN, .settings = work->personal.prediction.settings};
    /* The later run goes first. */
    keep_requested(app, &work->trials, (const void *)trials->data, trials->len);
    keep_requested(app, &work->prediction, &shown, predicts && grid_size(&app->dataset->grid) > 0);
}

const Heads *you_work_heads(const YouWork *work)
{
    return is_finished(work->prediction) ? run_value(work->prediction, 0) : NULL;
}

const Run *you_work_awaited(const YouWork *work)
{
    return work->path && !measured_of(work) ? work->reading : work->prediction;
}

char *you_work_outlook(const App *app, const YouWork *work)
{
    if (!work->is_prepared || work->refusal)
        return g_strdup("");
    if (work->trials && run_error(work->trials))
        return g_strdup("What to expect is not known.");
    if (work->trials && !is_finished(work->trials))
        return g_strdup_printf("Finding what to expect: %.0f%%", 100 * run_fraction(work->trials));
    const Outlook outlook =
        work->trials ? personal_outlook(&work->personal, work->trials, true) : (Outlook){0};
    return outlook_line(&outlook, app->dataset->is_simulated);
}

bool you_work_write(App *app, YouWork *work, const char *path, GError **error)
{
    if (work->writing)
        return fail(error, ERROR_USAGE, "the last file is still being written");
    if (!work->is_prepared || work->refusal)
        return fail(error, ERROR_USAGE, "there is no prediction to write");
    if (measured_of(work) && file_is_among(path, measured_of(work)->files))
        return fail(error, ERROR_USAGE, "%s holds your measurements; type another name", path);
    Settings settings = settings_with_number(work->personal.prediction.settings, &SETTING_ASKED_AT,
                                             g_get_monotonic_time());
    const ExportOptions delivery = delivery_to(path);
    if (!settings_parse(&settings, &SETTING_PATH, path, error) ||
        !head_export_check(&delivery, error))
        return false;
    work->writing =
        run_start(app->engine, &(Request){.stage = &STAGE_WRITING, .settings = settings}, 1);
    app_tell(app, TONE_PLAIN, "Writing %s", path);
    return true;
}
