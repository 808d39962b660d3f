#include "tui/you_work.h"

#include "base/files.h"
#include "datasets/csv/anthropometry_table.h"
#include "datasets/destination.h"
#include "datasets/head_export.h"
#include "experiment/sources.h"
#include "report/personal_report.h"
#include "tui/app.h"
#include "tui/databases.h"
#include "tui/request.h"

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

static void end_test(YouWork *work)
{
    g_clear_pointer(&work->test, listening_test_free);
    g_clear_pointer(&work->listening, listening_free);
}

void you_work_clear(YouWork *work)
{
    g_clear_pointer(&work->measured, measured_free);
    g_clear_pointer(&work->prediction, run_free);
    g_clear_pointer(&work->trials, run_free);
    g_clear_error(&work->refusal);
    g_free(work->path);
    end_test(work);
}

/* What any of the tasks below is given, and gives back. */
typedef struct YouTask {
    YouWork *work; /* for the drawing thread alone */
    char *path, *message;
    Run *run;
    Personal personal;
    GPtrArray *inputs; /* paths that must not be replaced */
    bool is_for_hutubs;
    Anthropometry anthropometry;
    Measured *measured;
    GPtrArray *sets;
} YouTask;

static YouTask *you_task_new(YouWork *work, const char *path)
{
    YouTask *task = g_new0(YouTask, 1);
    task->work = work;
    task->path = g_strdup(path);
    return task;
}

static void you_task_free(void *data)
{
    YouTask *task = data;
    g_free(task->path);
    g_free(task->message);
    g_clear_pointer(&task->run, run_free);
    g_clear_pointer(&task->inputs, g_ptr_array_unref);
    g_clear_pointer(&task->measured, measured_free);
    g_clear_pointer(&task->sets, g_ptr_array_unref);
    g_free(task);
}

static void tell_outcome(App *app, void *data)
{
    app_tell(app, TONE_GOOD, "%s", ((const YouTask *)data)->message);
}

/* A pipe or the terminal could keep the task waiting, or take the user's keys. */
static bool check_is_file(const char *path, GError **error)
{
    return (!g_str_equal(path, "-") && g_file_test(path, G_FILE_TEST_IS_REGULAR)) ||
           fail(error, ERROR_USAGE, "%s is not a file", path);
}

static bool read_anthropometry(void *data, G_GNUC_UNUSED const Work *work, GError **error)
{
    YouTask *task = data;
    if (!check_is_file(task->path, error) ||
        !anthropometry_read(task->path, task->is_for_hutubs, &task->anthropometry, &task->message,
                            error))
        return false;
    if (!task->message)
        task->message = g_strdup("Loaded.");
    return true;
}

static void take_anthropometry(App *app, void *data)
{
    const YouTask *task = data;
    tell_outcome(app, data);
    task->work->anthropometry = task->anthropometry;
    task->work->is_prepared = false;
}

void you_work_load_anthropometry(App *app, YouWork *work, const char *path)
{
    static const TaskKind kind = {.work = read_anthropometry,
                                  .finish = take_anthropometry,
                                  .free = you_task_free,
                                  .only_reads = true};
    YouTask *task = you_task_new(work, path);
    task->is_for_hutubs = app->dataset->has_hutubs_convention;
    app_drop_tasks(app, &kind);
    app_start_task(app, &kind, task);
}

static bool read_measured(void *data, const Work *work, GError **error)
{
    YouTask *task = data;
    task->measured =
        check_is_file(task->path, error) ? measured_read(task->path, work, error) : NULL;
    const TrainingSet *real = task->measured ? run_await(task->run, 0, work, error) : NULL;
    return real && measured_examine(task->measured, real, work, error);
}

static void refuse_measured(G_GNUC_UNUSED App *app, void *data, const GError *error)
{
    ((YouTask *)data)->work->refusal = g_error_copy(error);
}

static void take_measured(App *app, void *data)
{
    YouTask *task = data;
    task->work->measured = g_steal_pointer(&task->measured);
    const GPtrArray *remarks = task->work->measured->remarks;
    if (remarks->len > 0)
        app_tell(app, TONE_PLAIN, "%s", (const char *)remarks->pdata[0]);
}

void you_work_load_measured(App *app, YouWork *work, const char *path)
{
    static const TaskKind kind = {.work = read_measured,
                                  .finish = take_measured,
                                  .failed = refuse_measured,
                                  .free = you_task_free,
                                  .activity = "Checking your measurements",
                                  .only_reads = true};
    G_GNUC_UNUSED g_autofree char *earlier = work->path;
    work->path = g_strdup(path);
    work->is_prepared = false;
    g_clear_pointer(&work->measured, measured_free);
    g_clear_error(&work->refusal);
    app_drop_tasks(app, &kind);
    Request request;
    if (!path || !personal_everyone(app->engine, work->settings, &request, &work->refusal))
        return;
    YouTask *task = you_task_new(work, path);
    task->run = run_start(app->engine, &request, 1);
    app_start_task(app, &kind, task);
}

/* Its run has the prediction, and then the subjects who train. */
static YouTask *task_on_prediction(App *app, YouWork *work, const char *path, GError **error)
{
    if (!you_work_predicts(work))
        return fail_null(error, ERROR_USAGE, "there is no prediction yet");
    const Request requests[] = {work->personal.prediction,
                                {.stage = &STAGE_TRAINING_EVERYWHERE,
                                 .settings = work->personal.prediction.settings,
                                 .follows = true}};
    YouTask *task = you_task_new(work, path);
    task->personal = work->personal;
    task->run = run_start(app->engine, requests, G_N_ELEMENTS(requests));
    return task;
}

static Head *await_head(const YouTask *task, const Work *work, GError **error)
{
    const Predictions *predictions = run_await(task->run, 0, work, error);
    return predictions ? personal_head(task->personal.listener, predictions) : NULL;
}

static bool write_file(void *data, const Work *work, GError **error)
{
    YouTask *task = data;
    if (task->inputs && file_is_among(task->path, task->inputs))
        return fail(error, ERROR_USAGE, "%s holds your measurements; type another name",
                    task->path);
    const Cohort *cohort = task->personal.experiment.cohort;
    g_autofree char *databases = sources_named(cohort);
    const bool is_wav = destination_ends_with(task->path, ".wav");
    /* The prompt has asked before any file is replaced. */
    const ExportOptions options = {.purpose = is_wav ? PURPOSE_HESUVI : PURPOSE_HEADPHONES,
                                   .is_forced = true,
                                   .path = task->path,
                                   .method = task->personal.method->choice.name,
                                   .database = databases,
                                   .is_simulated =
                                       cohort_subject(cohort, 0)->dataset->is_simulated};
    g_autoptr(Head) head = await_head(task, work, error);
    g_auto(ExportReport) report = {0};
    if (!head || !head_export(head, &options, work, &report, error))
        return false;
    if (is_wav)
        task->message = g_strdup_printf("Wrote %s, for HeSuVi or PipeWire", task->path);
    else if (report.remark)
        task->message =
            g_strdup_printf("Wrote %s (%s): %s", task->path, report.remark, report.command);
    else
        task->message = g_strdup_printf("Wrote %s: %s", task->path, report.command);
    return true;
}

bool you_work_write(App *app, YouWork *work, const char *path, GError **error)
{
    static const TaskKind kind = {.work = write_file,
                                  .finish = tell_outcome,
                                  .free = you_task_free,
                                  .activity = "Writing your file"};
    if (app_has_task(app, &kind))
        return fail(error, ERROR_USAGE, "the last file is still being written");
    YouTask *task = task_on_prediction(app, work, path, error);
    if (!task)
        return false;
    task->inputs = work->measured ? g_ptr_array_ref(work->measured->files) : NULL;
    app_start_task(app, &kind, task);
    app_tell(app, TONE_PLAIN, "Writing %s", path);
    return true;
}

static bool make_sets(void *data, const Work *work, GError **error)
{
    YouTask *task = data;
    g_autoptr(Head) head = await_head(task, work, error);
    const TrainingSet *training = head ? run_await(task->run, 1, work, error) : NULL;
    task->sets = g_ptr_array_new_with_free_func((GDestroyNotify)responses_free);
    while (training && task->sets->len < 2) {
        Responses *set =
            head_for_headphones(task->sets->len == 0 ? head : training->mean, work, error);
        if (!set)
            return false;
        g_ptr_array_add(task->sets, set);
    }
    return training != NULL;
}

static void take_sets(App *app, void *data)
{
    const YouTask *task = data;
    YouWork *work = task->work;
    g_autoptr(GError) error = NULL;
    work->listening = listening_begin(NULL);
    g_ptr_array_add(work->listening->sets, g_strdup("predicted"));
    g_ptr_array_add(work->listening->sets, g_strdup("mean"));
    work->test = listening_test_new(app->engine, task->sets, work->listening,
                                    LISTENING_USUAL_TRIALS, g_random_int(), &error);
    if (!work->test)
        app_tell(app, TONE_BAD, "%s", error->message);
}

bool you_work_begin_test(App *app, YouWork *work, GError **error)
{
    static const TaskKind kind = {.work = make_sets,
                                  .finish = take_sets,
                                  .free = you_task_free,
                                  .activity = "Preparing the listening test",
                                  .only_reads = true};
    YouTask *task = task_on_prediction(app, work, NULL, error);
    if (!task)
        return false;
    end_test(work);
    app_drop_tasks(app, &kind);
    app_start_task(app, &kind, task);
    return true;
}

/* The listener takes the place of any database that is tested. */
static Settings for_headphones(const App *app)
{
    const Settings databases = with_databases_of((Settings){0}, app->settings);
    return settings_with(settings_with(databases, &SETTING_TEST_ON, ""), &SETTING_CONTRAST,
                         "natural");
}

static void prepare(App *app, YouWork *work)
{
    g_clear_error(&work->refusal);
    const Examination *examination = work->measured ? work->measured->examination : NULL;
    Listener *listener = listener_new(&work->anthropometry, examination, app->dataset);
    g_free(anthropometry_set_aside(&listener->anthropometry, CONVENTION_CIPIC,
                                   dataset_convention(app->dataset)));
    personal_prepare(&work->personal, app->engine, work->settings, listener,
                     personal_usual_method(examination), &work->refusal);
    work->is_prepared = true;
}

void you_work_update(App *app, YouWork *work, bool is_shown)
{
    const bool resumes =
        app->order == ORDER_RESUME && work->refusal && error_is(work->refusal, ERROR_CANCELLED);
    if (resumes || !settings_equal(work->settings, for_headphones(app))) {
        work->settings = for_headphones(app);
        you_work_load_measured(app, work, work->path);
    }
    if (is_shown && !work->is_prepared && (!work->path || work->measured))
        prepare(app, work);
    const bool predicts = is_shown && you_work_predicts(work);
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

char *you_work_outlook(const App *app, const YouWork *work)
{
    if (!you_work_predicts(work))
        return g_strdup("");
    if (work->trials && run_error(work->trials))
        return g_strdup("The errors of held-out subjects are not known.");
    if (work->trials && !is_finished(work->trials))
        return g_strdup_printf("Trying it on held-out subjects: %.0f%%",
                               100 * run_fraction(work->trials));
    const Outlook outlook =
        work->trials ? personal_outlook(&work->personal, work->trials, true) : (Outlook){0};
    return outlook_line(&outlook, app->dataset->is_simulated);
}
