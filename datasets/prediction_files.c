#include "datasets/prediction_files.h"

#include "audio/synthesis.h"
#include "base/files.h"
#include "base/lists.h"
#include "datasets/destination.h"
#include "datasets/head_export.h"
#include "datasets/locate.h"
#include "experiment/scoring.h"
#include "experiment/sources.h"
#include "hrtf/interpolation.h"

#include <gio/gio.h>
#include <stdlib.h>

#define ENDING ".sofa"

/* The name under which the engine has registered the folder's. It is new for every writing, so that
 * the cache never stands in for one. */
static const Setting SETTING_WRITING = {.name = "writing", .kind = &KIND_TEXT, .initial = ""};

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
    g_autoptr(GFile) place = g_vfs_get_file_for_path(g_vfs_get_local(), folder);
    g_autoptr(GFileInfo) info =
        g_file_query_filesystem_info(place, G_FILE_ATTRIBUTE_FILESYSTEM_FREE, NULL, NULL);
    if (!info || !g_file_info_has_attribute(info, G_FILE_ATTRIBUTE_FILESYSTEM_FREE))
        return true;
    const double free_gb = (double)g_file_info_get_attribute_uint64(
                               info, G_FILE_ATTRIBUTE_FILESYSTEM_FREE) /
                           1e9,
                 needed_gb = (double)(files * experiment->cohort->direction_count * EAR_COUNT *
                                      SYNTHESIS_LENGTH * sizeof(double)) /
                             1e9;
    return needed_gb <= free_gb ||
           fail(
               error, ERROR_OUTPUT,
               "%zu predictions take at least %.1f GB, and %s has room for %.1f; compare fewer %ss",
               files, needed_gb, folder, free_gb, experiment->study->method_noun);
}

bool prediction_files_prepare(const Experiment *experiment, const char *folder, GError **error)
{
    if (!*folder)
        return fail(error, ERROR_USAGE, "the folder for the predictions needs a name");
    if (settings_switch(experiment->settings, &SETTING_LEAK))
        return fail(error, ERROR_USAGE,
                    "with " NAMING("leak") " nothing is held out, and the files would not show it; "
                                           "write predictions without it");
    const Cohort *cohort = experiment->cohort;
    const Counts *counts = &experiment->counts;
    g_autoptr(GPtrArray) methods = study_methods(experiment->study, experiment->settings),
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

typedef struct Writing {
    const Call *call;
    const Predictions *whole, *on_grid; /* the second is optional */
    atomic_size_t unwritten;
} Writing;

static bool write_file(void *context, size_t index, GError **error)
{
    Writing *job = context;
    const Cohort *cohort = stage_data(job->call, &SETTING_COHORT);
    const Counts *counts = &job->whole->counts;
    const Method *method = method_of(job->call->settings);
    const Subject *subject = cohort_subject(
        cohort, g_array_index(job->whole->subjects, uint32_t, index / counts->length));
    const Dataset *home = cohort_subject(cohort, 0)->dataset;
    g_autofree char *path = path_for(stage_data(job->call, &SETTING_WRITING), method,
                                     counts->values[index % counts->length], subject->name);
    const Head *whole = &job->whole->heads->at[index];
    g_autoptr(Head) both = job->on_grid ? with_grid(whole, &job->on_grid->heads->at[index]) : NULL;
    const ExportOptions delivery = {.purpose = PURPOSE_ANALYSIS,
                                    .is_simulated = home->is_simulated,
                                    .path = path,
                                    .method = method->choice.name,
                                    .database = home->name};
    g_autoptr(GError) cause = NULL;
    if (head_export(both ? both : whole, &delivery, &job->call->work, NULL, &cause))
        return true;
    if (!error_is(cause, ERROR_DATA)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    /* A method that blows up is a finding, and must not cost the others their files. */
    job->unwritten++;
    return true;
}

static void *write_files(const Call *call, size_t *bytes, GError **error)
{
    const Study *study = study_of(call->settings);
    Writing job = {.call = call, .whole = stage_get(call, study->predictions, error)};
    if (!job.whole)
        return NULL;
    const Cohort *cohort = stage_data(call, &SETTING_COHORT);
    g_autofree Direction *grid = grid_directions(&cohort->grid);
    if (!study->uses_own_directions &&
        !head_is_at(job.whole->heads->at, grid, grid_size(&cohort->grid))) {
        Call on_grid = *call;
        on_grid.settings = settings_with(call->settings, &SETTING_WHOLE, "off");
        job.on_grid = stage_get(&on_grid, study->predictions, error);
        if (!job.on_grid)
            return NULL;
    }
    if (!work_try_each(&call->work, job.whole->heads->count, write_file, &job, error))
        return NULL;
    const size_t unwritten = job.unwritten;
    *bytes = sizeof unwritten;
    return g_memdup2(&unwritten, sizeof unwritten);
}

/* Its value is the number of predictions that it could not write. */
static const Stage STAGE_WRITING = {.phase = "write",
                                    .reads = SETTING_LIST(&SETTING_STUDY, &SETTING_WRITING),
                                    .compute = write_files,
                                    .free = g_free};

GArray *prediction_files_requests(const Experiment *experiment, const char *folder)
{
    g_autofree char *ticket = g_uuid_string_random();
    engine_register(experiment->engine, ticket, g_strdup(folder), g_free);
    g_autoptr(GArray) own = requests_new();
    experiment_add_requests(experiment, true, own);
    GArray *requests = requests_new();
    for (size_t i = 0; i < own->len; i++) {
        const Request *request = &g_array_index(own, Request, i);
        requests_add(requests, *request);
        const bool is_last_score =
            request->stage == &STAGE_SCORES &&
            !(i + 1 < own->len && request[1].follows && request[1].stage == &STAGE_SCORES);
        if (!is_last_score)
            continue;
        const Request whole =
            experiment_predictions(experiment, method_of(request->settings),
                                   settings_number(request->settings, &SETTING_FOLD), true);
        requests_add(requests,
                     (Request){.stage = &STAGE_WRITING,
                               .settings = settings_with(whole.settings, &SETTING_WRITING, ticket),
                               .follows = true});
    }
    return requests;
}

char *prediction_files_remark(const Run *run)
{
    const Method *method = NULL;
    size_t total = 0;
    for (size_t i = 0; i < run_length(run); i++) {
        const size_t *unwritten =
            run_request(run, i)->stage == &STAGE_WRITING ? run_value(run, i) : NULL;
        if (!unwritten || *unwritten == 0)
            continue;
        total += *unwritten;
        method = method_of(run_request(run, i)->settings);
    }
    if (!method)
        return NULL;
    return g_strdup_printf(
        "predictions with levels too extreme for a file, and so not written: %zu, such as by %s",
        total, method->choice.name);
}

static Responses *read_file(const Subject *subject, GError **error)
{
    return locate_read_file(subject->source, error);
}

static void add_strays(Dataset *files, const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name != '.' && destination_ends_with(name, ENDING) &&
            !names_include(files->files, path))
            dataset_add_absent(files, name, "it is named after no subject");
    }
}

Dataset *prediction_files_open(const char *folder, const Dataset *predicted, GError **error)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail_null(error, ERROR_DATA,
                         "%s is not a folder; name one with a SOFA file for each subject", folder);
    g_autoptr(Dataset) files = dataset_new(
        folder, folder,
        g_memdup2(predicted->directions, predicted->direction_count * sizeof(Direction)),
        predicted->direction_count);
    files->read = read_file;
    for (size_t i = 0; i < predicted->subjects->len; i++) {
        const char *name = dataset_subject(predicted, i)->name;
        g_autofree char *file = g_strconcat(name, ENDING, NULL),
                        *path = g_build_filename(folder, file, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            dataset_add(files, name, path, NULL);
    }
    if (files->subjects->len == 0)
        return fail_null(error, ERROR_DATA,
                         "%s has no file named after a subject of %s, such as %s" ENDING
                         "; name the folder of one method, with the names that earmap split lists",
                         folder, predicted->name, dataset_subject(predicted, 0)->name);
    add_strays(files, folder);
    return g_steal_pointer(&files);
}
