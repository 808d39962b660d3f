#include "datasets/prediction_files.h"

#include "audio/synthesis.h"
#include "base/files.h"
#include "base/lists.h"
#include "datasets/external/record.h"
#include "datasets/head_export.h"
#include "datasets/sofa/sofa_write.h"
#include "experiment/protocol.h"
#include "experiment/scoring.h"
#include "experiment/sources.h"
#include "hrtf/interpolation.h"

#include <stdlib.h>
#include <sys/statvfs.h>

#define ENDING ".sofa"

static char *path_for(const char *folder, const Method *method, size_t count, const char *subject)
{
    if (count == 0)
        return g_strdup_printf("%s/%s/%s" ENDING, folder, method->choice.name, subject);
    return g_strdup_printf("%s/%s-%zu/%s" ENDING, folder, method->choice.name, count, subject);
}

/* Whether `path`, which need not exist, leads into the folder by any links. */
static bool is_inside(const char *path, const char *folder)
{
    g_autofree char *real = realpath(path, NULL);
    if (real && file_is_same(real, folder))
        return true;
    const char *known = real ? real : path;
    g_autofree char *parent = g_path_get_dirname(known);
    return !g_str_equal(parent, known) && is_inside(parent, folder);
}

/* Among a database's files they would change its subjects' names, or make it two databases. */
static bool check_outside(const Cohort *cohort, const char *path, GError **error)
{
    g_autoptr(GPtrArray) datasets = sources_of(cohort);
    for (size_t i = 0; i < datasets->len; i++) {
        const Dataset *dataset = datasets->pdata[i];
        if (dataset->folder && is_inside(path, dataset->folder))
            return fail(error, ERROR_USAGE,
                        "%s would be inside the database %s; give the predictions a folder "
                        "outside it",
                        path, dataset->folder);
    }
    return true;
}

static bool check_room(const Experiment *experiment, const char *folder, size_t files,
                       GError **error)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || disk.f_blocks == 0)
        return true;
    const size_t samples = experiment->cohort->direction_count * EAR_COUNT * SYNTHESIS_LENGTH;
    const double free_gb = 1e-9 * (double)disk.f_bavail * (double)disk.f_frsize,
                 needed_gb = 1e-9 * (double)(files * samples * sizeof(double));
    return needed_gb <= free_gb ||
           fail(
               error, ERROR_OUTPUT,
               "%zu predictions take at least %.1f GB, and %s has room for %.1f; compare fewer %ss",
               files, needed_gb, folder, free_gb, experiment->study->method_noun);
}

/* Finished predictions are in files already, and earmap cannot say how they were made. */
static GPtrArray *written_methods(const Experiment *experiment)
{
    GPtrArray *methods = study_methods(experiment->study, experiment->settings);
    for (unsigned i = methods->len; i-- > 0;) {
        if (method_is_finished(methods->pdata[i]))
            g_ptr_array_remove_index(methods, i);
    }
    return methods;
}

/* It makes the folders. */
static bool prepare(const Experiment *experiment, const char *folder, GError **error)
{
    if (!*folder)
        return fail(error, ERROR_USAGE, "the folder for the predictions needs a name");
    if (settings_switch(experiment->settings, &SETTING_LEAK))
        return fail(error, ERROR_USAGE,
                    "with " NAMING("leak") " nothing is held out, and the files would not show it; "
                                           "write predictions without it");
    const Cohort *cohort = experiment->cohort;
    const Counts *counts = &experiment->counts;
    g_autoptr(GPtrArray) methods = written_methods(experiment),
                         paths = g_ptr_array_new_with_free_func(g_free);
    size_t new_files = 0;
    for (size_t row = 0; row < methods->len * counts->length; row++) {
        for (size_t i = 0; i < cohort->tested_count; i++) {
            char *path = path_for(folder, methods->pdata[row / counts->length],
                                  counts->values[row % counts->length],
                                  cohort_subject(cohort, cohort->first_tested + i)->name);
            g_ptr_array_add(paths, path);
            new_files += !g_file_test(path, G_FILE_TEST_EXISTS);
            if (!check_outside(cohort, path, error))
                return false;
            if (!head_export_check(&(ExportOptions){.purpose = PURPOSE_ANALYSIS, .path = path},
                                   NULL))
                return fail(
                    error, ERROR_USAGE,
                    "%s is there, and earmap did not write it; give the predictions another "
                    "folder",
                    path);
        }
    }
    for (size_t i = 0; i < paths->len; i++) {
        if (!file_make_folder_for(paths->pdata[i], error))
            return false;
    }
    g_autoptr(GArray) folds = experiment_folds(experiment);
    return check_room(experiment, folder,
                      new_files * folds->len / fold_count(cohort, experiment->staged), error);
}

/* Study 1 is scored on a grid that the database need not have measured. A file has its directions
 * too, after the database's, so that it holds all that was scored. */
static Head *with_grid(const Head *whole, const Head *on_grid)
{
    g_autoptr(Interpolation) to_grid =
        interpolation_new(whole->directions, whole->count, on_grid->directions, on_grid->count,
                          RESAMPLING_NEIGHBOURS);
    g_autofree float *itds_us = g_new(float, on_grid->count);
    interpolation_apply_values(to_grid, whole->itds_us, itds_us);
    g_autoptr(GArray) rows = indexes_new();
    for (uint32_t i = 0; i < whole->count; i++)
        g_array_append_val(rows, i);
    g_autofree uint32_t *added = g_new0(uint32_t, on_grid->count);
    for (uint32_t i = 0; i < on_grid->count; i++) {
        const uint32_t nearest = ranked_index(to_grid->terms[i * to_grid->neighbours]);
        if (direction_is_same(whole->directions[nearest], on_grid->directions[i]))
            continue;
        added[rows->len - whole->count] = i;
        g_array_append_val(rows, nearest);
    }
    Head *both = head_select(whole, (const void *)rows->data, rows->len);
    for (size_t i = whole->count; i < both->count; i++) {
        const size_t own = added[i - whole->count];
        both->directions[i] = on_grid->directions[own];
        both->itds_us[i] = itds_us[own];
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            memcpy(head_spectrum(both, ear, i), head_spectrum(on_grid, ear, own),
                   FULL_BINS * sizeof(float));
    }
    return both;
}

/* One method on one fold. Its run has the requests for its scores, and then these. */
enum { WHOLE, ON_GRID, SPLIT, RECORDINGS, OWN_REQUESTS };

typedef struct Batch {
    const Method *method;
    int fold;
    size_t first_own;
    Run *run;
} Batch;

typedef struct Writing {
    const Experiment *experiment;
    const char *folder;
    const Batch *batch;
    const json_t *record;
    atomic_size_t extreme_count; /* of predictions that no file can hold */
    const Method *_Atomic extreme;
} Writing;

static const void *own_value(const Batch *batch, size_t index)
{
    return run_value(batch->run, batch->first_own + index);
}

static char *record_for(const Writing *job, const Predictions *whole, size_t count)
{
    const Split *split = own_value(job->batch, SPLIT);
    const Settings settings = job->experiment->staged;
    g_autoptr(GArray) measured = NULL;
    if (whole->measured && protocol_is_lap(settings))
        measured = lap_directions(split->cohort, count);
    else if (whole->measured)
        measured = g_array_set_size(g_array_copy(whole->measured), (unsigned)count);
    return record_text(job->record, &(Wanted){.split = split, .count = count, .measured = measured},
                       settings, own_value(job->batch, RECORDINGS));
}

static bool write_file(void *context, size_t index, GError **error)
{
    Writing *job = context;
    const Predictions *whole = own_value(job->batch, WHOLE),
                      *on_grid = own_value(job->batch, ON_GRID);
    const Method *method = job->batch->method;
    const size_t count = whole->counts.values[index % whole->counts.length];
    const Subject *subject =
        cohort_subject(job->experiment->cohort,
                       g_array_index(whole->subjects, uint32_t, index / whole->counts.length));
    const Dataset *home = experiment_dataset(job->experiment);
    g_autofree char *path = path_for(job->folder, method, count, subject->name),
                    *record = record_for(job, whole, count);
    const Head *head = &whole->heads->at[index];
    g_autoptr(Head) both = on_grid != whole ? with_grid(head, &on_grid->heads->at[index]) : NULL;
    const ExportOptions options = {.purpose = PURPOSE_ANALYSIS,
                                   .is_simulated = home->is_simulated,
                                   .path = path,
                                   .method = method->choice.name,
                                   .database = home->name,
                                   .record = record};
    g_autoptr(GError) cause = NULL;
    if (head_export(both ? both : head, &options, &(Work){0}, NULL, &cause))
        return true;
    if (!error_is(cause, ERROR_DATA)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    /* A method that blows up is a finding, and must not cost the others their files. */
    job->extreme_count++;
    job->extreme = method;
    return true;
}

static void start_batch(const Experiment *experiment, Batch *batch)
{
    g_autoptr(GArray) requests = requests_new();
    experiment_add_job(experiment, batch->method, batch->fold, true, requests);
    batch->first_own = requests->len;
    const Cohort *cohort = experiment->cohort;
    g_autofree Direction *grid = grid_directions(&cohort->grid);
    const Head whole = {.count = cohort->direction_count, .directions = cohort->directions};
    const bool lacks_grid = !experiment->study->uses_own_directions &&
                            !head_is_at(&whole, grid, grid_size(&cohort->grid));
    const Settings settings = experiment_case(experiment, batch->method, batch->fold);
    Request own[OWN_REQUESTS] = {
        [WHOLE] = experiment_predictions(experiment, batch->method, batch->fold, true),
        [ON_GRID] = experiment_predictions(experiment, batch->method, batch->fold, !lacks_grid),
        [SPLIT] = {.stage = &STAGE_SPLIT, .settings = settings},
        [RECORDINGS] = {.stage = &STAGE_RECORDINGS, .settings = settings}};
    for (size_t i = 0; i < OWN_REQUESTS; i++) {
        own[i].follows = true;
        requests_add(requests, own[i]);
    }
    batch->run = run_start(experiment->engine, (const void *)requests->data, requests->len);
}

/* A plug-in's failure is for the study to report. It costs only its own files. */
static bool write_batch(Writing *job, const Work *work, WrittenPredictions *written, GError **error)
{
    const Batch *batch = job->batch;
    g_autoptr(GError) cause = NULL;
    if (!run_await(batch->run, batch->first_own + RECORDINGS, work, &cause)) {
        if (batch->method->external && run_failure(batch->run, batch->method->external)) {
            g_ptr_array_add(written->failed, (void *)batch->method);
            return true;
        }
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    g_autoptr(GArray) scores = requests_new();
    experiment_add_job(job->experiment, batch->method, batch->fold, true, scores);
    g_ptr_array_add(written->scores,
                    run_start(job->experiment->engine, (const void *)scores->data, scores->len));
    g_autoptr(json_t) record = record_of_run(job->experiment, batch->method);
    job->record = record;
    const Predictions *whole = own_value(batch, WHOLE);
    const Work quietly = work_quietly(work);
    return work_try_each(&quietly, whole->heads->count, write_file, job, error);
}

static void batch_clear(void *data)
{
    g_clear_pointer(&((Batch *)data)->run, run_free);
}

/* In the order of a study's own jobs, in which they share most. */
static GArray *list_batches(const Experiment *experiment)
{
    GArray *batches = g_array_new(false, false, sizeof(Batch));
    g_array_set_clear_func(batches, batch_clear);
    g_autoptr(GArray) requests = requests_new();
    experiment_add_requests(experiment, false, requests);
    for (size_t i = 0; i < requests->len; i++) {
        const Request *request = &g_array_index(requests, Request, i);
        const Batch batch = {.method = method_of(request->settings),
                             .fold = settings_number(request->settings, &SETTING_FOLD)};
        if (request->stage == &STAGE_SCORES && !request->follows &&
            settings_is_default(request->settings, &SETTING_REPEAT) &&
            !method_is_finished(batch.method))
            g_array_append_val(batches, batch);
    }
    return batches;
}

static char *describe_unwritten(const Writing *job, const WrittenPredictions *written)
{
    g_autoptr(GString) text = g_string_new(SOFA_PROOF_SKIPPED);
    if (job->extreme_count > 0)
        g_string_append_printf(text,
                               "%spredictions with levels too extreme for a file, and so not "
                               "written: %zu, such as by %s",
                               text->len > 0 ? "; " : "", (size_t)job->extreme_count,
                               job->extreme->choice.name);
    for (size_t i = 0; i < written->failed->len; i++)
        g_string_append_printf(text, "%s%s failed, so it lacks files", text->len > 0 ? "; " : "",
                               ((const Method *)written->failed->pdata[i])->choice.name);
    return text->len > 0 ? g_strdup(text->str) : NULL;
}

/* Whole predictions are large, so only a few batches are under way at a time. */
WrittenPredictions *prediction_files_write(const Experiment *experiment, const char *folder,
                                           const Work *work, GError **error)
{
    if (!prepare(experiment, folder, error))
        return NULL;
    g_autoptr(WrittenPredictions) written = g_new(WrittenPredictions, 1);
    *written =
        (WrittenPredictions){.scores = g_ptr_array_new_with_free_func((GDestroyNotify)run_free),
                             .failed = g_ptr_array_new()};
    g_autoptr(GArray) list = list_batches(experiment);
    Batch *batches = (void *)list->data;
    const size_t ahead = pool_thread_count(engine_pool(experiment->engine)) + 1;
    Writing job = {.experiment = experiment, .folder = folder};
    for (size_t i = 0, next = 0; i < list->len; i++) {
        for (; next < MIN(list->len, i + 1 + ahead); next++) {
            if (!g_ptr_array_find(written->failed, batches[next].method, NULL))
                start_batch(experiment, &batches[next]);
        }
        job.batch = &batches[i];
        if (!g_ptr_array_find(written->failed, batches[i].method, NULL) &&
            !write_batch(&job, work, written, error))
            return NULL;
        batch_clear(&batches[i]);
        work_report(work, &(Progress){.fraction = (double)(i + 1) / list->len});
    }
    written->remark = describe_unwritten(&job, written);
    return g_steal_pointer(&written);
}

void written_predictions_free(WrittenPredictions *written)
{
    g_ptr_array_unref(written->scores);
    g_ptr_array_unref(written->failed);
    g_free(written->remark);
    g_free(written);
}
