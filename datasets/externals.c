#include "datasets/externals.h"

#include "base/memory.h"
#include "datasets/arrays/array_file.h"
#include "datasets/external/finished_files.h"
#include "datasets/external/plugin.h"
#include "experiment/layout.h"

/* Plug-ins share half of the free memory equally. */
static bool open_one(Engine *engine, const Method *method, size_t method_count, GError **error)
{
    if (method_is_plugin(method)) {
        Plugin *plugin = plugin_new(method, memory_available() / 2 / method_count, error);
        return plugin &&
               engine_register(engine, external_key(method), plugin, (GDestroyNotify)plugin_free);
    }
    g_autoptr(FinishedFiles) files = finished_files_list(external_source(method), error);
    return files && finished_files_load(files, error) &&
           engine_register(engine, external_key(method), g_steal_pointer(&files),
                           (GDestroyNotify)finished_files_free);
}

bool externals_open(Engine *engine, Settings settings, GError **error)
{
    if (!external_check_names(settings, error))
        return false;
    g_autoptr(GPtrArray) methods = external_methods(settings, USES_NOTHING);
    for (size_t i = 0; i < methods->len; i++) {
        if (!engine_data(engine, external_key(methods->pdata[i])) &&
            !open_one(engine, methods->pdata[i], methods->len, error))
            return false;
    }
    return true;
}

void externals_stop(Engine *engine, Settings settings)
{
    g_autoptr(GPtrArray) methods = external_methods(settings, USES_NOTHING);
    for (size_t i = 0; i < methods->len; i++) {
        const void *plugin = engine_data(engine, external_key(methods->pdata[i]));
        if (plugin && method_is_plugin(methods->pdata[i]))
            ((Plugin *)plugin)->is_stopped = true;
    }
}

static bool is_given(GHashTable *given, const Setting *setting)
{
    if (setting != &SETTING_LAYOUT && setting != &SETTING_DIRECTIONS)
        return g_hash_table_contains(given, setting->name);
    return g_hash_table_contains(given, SETTING_LAYOUT.name) ||
           g_hash_table_contains(given, SETTING_DIRECTIONS.name);
}

/* The first predictions that name a setting decide. Others are refused if they were made otherwise.
 */
static void follow(Settings *settings, const Setting *setting, const char *text, GHashTable *given,
                   GPtrArray *changed)
{
    if (text && !is_given(given, setting) && settings_is_default(*settings, setting) &&
        settings_parse(settings, setting, text, NULL) && !settings_is_default(*settings, setting))
        g_ptr_array_add(changed, (void *)setting);
}

static void follow_record(const FinishedFiles *files, Settings *settings, GHashTable *given,
                          GPtrArray *changed)
{
    for (SettingList each = RECORDED_SETTINGS; *each; each++)
        follow(settings, *each, record_setting(finished_set(files, 0)->record, *each), given,
               changed);
    g_autoptr(GString) counts = g_string_new(NULL);
    for (size_t i = 0; i < files->sets->len; i++)
        g_string_append_printf(counts, "%s%zu", i > 0 ? "," : "", finished_set(files, i)->count);
    if (finished_set(files, 0)->count > 0)
        follow(settings, &SETTING_MEASUREMENTS, counts->str, given, changed);
    *settings = protocol_add_scores(*settings);
}

static const Study *study_with_counts(void)
{
    size_t index = 0;
    while (!study_at(index)->counts)
        index++;
    return study_at(index);
}

GPtrArray *externals_follow_files(Settings *settings, GHashTable *given, const Study **study,
                                  GError **error)
{
    g_autoptr(GPtrArray) methods = external_methods(*settings, USES_NOTHING),
                         changed = g_ptr_array_new();
    for (size_t i = 0; i < methods->len && method_is_finished(methods->pdata[i]); i++) {
        g_autoptr(FinishedFiles) files =
            finished_files_list(external_source(methods->pdata[i]), error);
        if (!files)
            return NULL;
        follow_record(files, settings, given, changed);
        const PredictionSet *first = finished_set(files, 0);
        if (!*study && (first->record || first->count > 0))
            *study = first->record ? record_study(first->record) : study_with_counts();
    }
    return g_steal_pointer(&changed);
}

/* NULL unless it is finished predictions that were given. */
static const FinishedFiles *files_of(const Experiment *experiment, const Method *method)
{
    return method_is_finished(method) ? engine_data(experiment->engine, external_key(method))
                                      : NULL;
}

/* A new array of the names of the tested subjects who have no prediction. */
static GPtrArray *missing_from(const FinishedFiles *files, const Cohort *cohort)
{
    GPtrArray *missing = g_ptr_array_new();
    for (size_t i = 0; i < cohort->tested_count; i++) {
        char *name = cohort_subject(cohort, cohort->first_tested + i)->name;
        if (!finished_files_have(files, name))
            g_ptr_array_add(missing, name);
    }
    return missing;
}

bool externals_check_subjects(const Experiment *experiment, GError **error)
{
    g_autoptr(GPtrArray) methods = study_methods(experiment->study, experiment->settings);
    for (size_t i = 0; i < methods->len; i++) {
        const FinishedFiles *files = files_of(experiment, methods->pdata[i]);
        g_autoptr(GPtrArray) missing = files ? missing_from(files, experiment->cohort) : NULL;
        if (!missing || missing->len < experiment->cohort->tested_count)
            continue;
        const char *path = finished_set(files, 0)->path;
        return fail(error, ERROR_DATA,
                    "%s has no prediction for a subject that is tested in %s, such as %s%s; name "
                    "one method's predictions, with the names that earmap split lists",
                    path, experiment_tested_dataset(experiment)->name,
                    (const char *)missing->pdata[0], array_file_is_named(path) ? "" : ".sofa");
    }
    return true;
}

static bool dataset_has(const Dataset *dataset, const char *name)
{
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        if (g_str_equal(dataset_subject(dataset, i)->name, name))
            return true;
    }
    return false;
}

G_GNUC_PRINTF(2, 3) static void add_remark(GStrvBuilder *remarks, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(remarks, text);
}

static void remark_on(const Experiment *experiment, const FinishedFiles *files,
                      GStrvBuilder *remarks)
{
    const PredictionSet *set = finished_set(files, 0);
    const size_t tested = experiment->cohort->tested_count;
    g_autoptr(GPtrArray) missing = missing_from(files, experiment->cohort),
                         strays = g_ptr_array_new();
    for (size_t i = 0; i < set->subjects->len; i++) {
        if (!dataset_has(experiment_tested_dataset(experiment), set->subjects->pdata[i]))
            g_ptr_array_add(strays, set->subjects->pdata[i]);
    }
    const size_t unused = set->subjects->len - strays->len - (tested - missing->len);
    if (!set->record)
        add_remark(remarks,
                   "%s does not record how it was made; its scores are valid only if it used %s",
                   set->path,
                   experiment->study->counts
                       ? "these measured directions, and left the listener out of training"
                       : "these folds, which earmap split lists");
    if (strays->len > 0)
        add_remark(remarks, "predictions in %s that are named after no subject: %u, such as %s%s",
                   set->path, strays->len, (const char *)strays->pdata[0],
                   array_file_is_named(set->path) ? "" : ".sofa");
    if (unused > 0)
        add_remark(remarks,
                   "predictions in %s for subjects who are not tested here, and so not scored: %zu",
                   set->path, unused);
    if (missing->len > 0)
        add_remark(remarks,
                   "subjects with no prediction in %s, and so left out of every row: %u of %zu, "
                   "such as %s",
                   set->path, missing->len, tested, (const char *)missing->pdata[0]);
    if (files->is_interpolated)
        add_remark(remarks,
                   "%s lacks some of the directions that are scored; they are interpolated",
                   set->path);
}

GStrv externals_remarks(const Experiment *experiment)
{
    g_autoptr(GStrvBuilder) remarks = g_strv_builder_new();
    g_autoptr(GPtrArray) methods = study_methods(experiment->study, experiment->settings);
    for (size_t i = 0; i < methods->len; i++) {
        const FinishedFiles *files = files_of(experiment, methods->pdata[i]);
        if (files)
            remark_on(experiment, files, remarks);
    }
    return g_strv_builder_end(remarks);
}
