#include "report/record.h"

#include "report/record_figures.h"
#include "report/text.h"

#include <string.h>

/* docs/files.md describes the format. Every version that was ever released must stay readable. */
enum { FORMAT_VERSION = 1 };
static const char FORMAT_NAME[] = "earmap run";

/* Raise it whenever a method's figures change, so that older runs are listed but not reused. */
enum { METHODS_REVISION = 1 };

static const char *command_name(Purpose purpose)
{
    return purpose == FOR_STUDY ? "run" : "sparse";
}

static char *fingerprint_of(const Dataset *dataset)
{
    return g_strdup_printf("%d-%s", METHODS_REVISION, dataset->fingerprint);
}

Record *record_new(const Dataset *dataset, StudyResult *study, SparseResult *sparse,
                   json_t *seconds)
{
    Record *record = g_new(Record, 1);
    *record = (Record){study ? FOR_STUDY : FOR_SPARSE,
                       study,
                       sparse,
                       dataset->folder ? g_canonicalize_filename(dataset->folder, NULL) : NULL,
                       fingerprint_of(dataset),
                       g_get_real_time(),
                       seconds};
    return record;
}

void record_free(Record *record)
{
    g_clear_pointer(&record->study, result_free);
    g_clear_pointer(&record->sparse, sparse_result_free);
    g_free(record->folder);
    g_free(record->fingerprint);
    json_decref(record->seconds);
    g_free(record);
}

const Origin *record_origin(const Record *record)
{
    return record->study ? &record->study->origin : &record->sparse->origin;
}

char *settings_as_options(const Settings *settings, Purpose purpose)
{
    const Settings defaults = settings_default();
    GString *options = g_string_new(NULL);
    EACH_SETTING (setting, purpose) {
        if (setting_equal(setting, settings, &defaults))
            continue;
        Settings with_all = *settings;
        const bool is_all = setting->kind == &KIND_FLAGS &&
                            setting_parse(setting, "all", &with_all, NULL) &&
                            setting_equal(setting, settings, &with_all);
        g_autofree char *text = is_all ? g_strdup("all") : setting_format(setting, settings),
                        *word = text_for_shell(text);
        g_string_append_printf(options, " --%s", setting->name);
        if (setting->kind->placeholder)
            g_string_append_printf(options, "%c%s", *text == '-' ? '=' : ' ', word);
    }
    return g_string_free(options, false);
}

char *command_for(const char *program, const Settings *settings, Purpose purpose,
                  const char *folder)
{
    g_autofree char *options = settings_as_options(settings, purpose),
                    *word = folder ? text_for_shell(folder) : NULL;
    g_autofree char *first = text_for_shell(program);
    return g_strdup_printf("%s %s %s%s%s", first, command_name(purpose),
                           folder ? "--data " : "--simulated", folder ? word : "", options);
}

static char *id_of(const char *fingerprint, const Settings *settings, Purpose purpose)
{
    g_autoptr(json_t) inputs =
        json_pack("[s s o]", fingerprint, command_name(purpose), json_settings(settings, purpose));
    g_autofree char *text = json_dumps(inputs, JSON_COMPACT | JSON_SORT_KEYS);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strndup(digest, 24);
}

char *record_id_for(const Dataset *dataset, const Settings *settings, Purpose purpose)
{
    g_autofree char *fingerprint = fingerprint_of(dataset);
    return id_of(fingerprint, settings, purpose);
}

char *record_id(const Record *record)
{
    return id_of(record->fingerprint, &record_origin(record)->settings, record->purpose);
}

json_t *record_as_json(const Record *record)
{
    const Origin *origin = record_origin(record);
    return json_pack("{ss si ss sI ss so? so so sO so}", "format", FORMAT_NAME, "version",
                     FORMAT_VERSION, "command", command_name(record->purpose), "saved_at_us",
                     (json_int_t)record->saved_at, "fingerprint", record->fingerprint, "folder",
                     record->folder ? json_text(record->folder) : NULL, "dataset",
                     json_dataset(origin), "settings",
                     json_settings(&origin->settings, record->purpose), "seconds", record->seconds,
                     "figures",
                     record->study ? study_figures_as_json(record->study)
                                   : sparse_figures_as_json(record->sparse));
}

/* A setting that the file lacks came later, and its default is how things were. */
static bool read_settings(json_t *json, Purpose purpose, Settings *settings, GError **error)
{
    *settings = settings_default();
    EACH_SETTING (setting, purpose) {
        json_t *value = json_object_get(json, setting->name);
        g_autofree char *text = json_is_string(value) ? g_strdup(json_string_value(value))
                                : json_is_boolean(value)
                                    ? g_strdup(json_is_true(value) ? "on" : "off")
                                    : json_dumps(value, JSON_ENCODE_ANY);
        if (value && !setting_parse(setting, text, settings, error))
            return false;
    }
    return true;
}

static bool read_dataset(json_t *json, Origin *origin)
{
    const char *name = NULL;
    int is_simulated = 0;
    json_t *names = NULL;
    if (json_unpack(json, "{ss sb so}", "name", &name, "simulated", &is_simulated, "subject_names",
                    &names) != 0)
        return false;
    origin->dataset_name = g_strdup(name);
    origin->is_simulated = is_simulated;
    origin->subject_names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; json_is_string(json_array_get(names, i)); i++)
        g_ptr_array_add(origin->subject_names,
                        g_strdup(json_string_value(json_array_get(names, i))));
    return origin->subject_names->len > 0 && origin->subject_names->len == json_array_size(names);
}

Record *record_from_json(json_t *json, GError **error)
{
    const char *format = NULL, *command = NULL, *fingerprint = NULL;
    int version = 0;
    if (json_unpack(json, "{ss si}", "format", &format, "version", &version) != 0 ||
        strcmp(format, FORMAT_NAME) != 0)
        return fail_null(error, ERROR_DATA, "it is not a saved run");
    if (version > FORMAT_VERSION)
        return fail_null(error, ERROR_DATA, "it was saved by a newer earmap, in format %d",
                         version);
    json_int_t saved_at = 0;
    json_t *folder = NULL, *dataset = NULL, *settings = NULL, *seconds = NULL, *figures = NULL;
    g_auto(Origin) origin = {0};
    if (json_unpack(json, "{ss sI ss so so so so so}", "command", &command, "saved_at_us",
                    &saved_at, "fingerprint", &fingerprint, "folder", &folder, "dataset", &dataset,
                    "settings", &settings, "seconds", &seconds, "figures", &figures) != 0 ||
        !json_is_object(settings) || !read_dataset(dataset, &origin))
        return fail_null(error, ERROR_DATA, "it is damaged");
    g_autoptr(Record) record = g_new(Record, 1);
    *record = (Record){strcmp(command, command_name(FOR_STUDY)) == 0 ? FOR_STUDY : FOR_SPARSE,
                       NULL,
                       NULL,
                       g_strdup(json_string_value(folder)),
                       g_strdup(fingerprint),
                       saved_at,
                       json_incref(seconds)};
    if (!read_settings(settings, record->purpose, &origin.settings, error))
        return NULL;
    if (record->purpose == FOR_STUDY)
        record->study = study_figures_from_json(figures, &origin);
    else
        record->sparse = sparse_figures_from_json(figures, &origin);
    return record->study || record->sparse
               ? g_steal_pointer(&record)
               : fail_null(error, ERROR_DATA, "its figures are damaged");
}

GArray *record_rows(const Record *record)
{
    const Settings *settings = &record_origin(record)->settings;
    GArray *rows = g_array_new(false, false, sizeof(ScoreRow));
    for (size_t i = 0; record->study && i < condition_count(); i++) {
        ScoreRow row = {.sd_db = result_scores(record->study, i, METRIC_SD, BAND_ALL)};
        g_strlcpy(row.name, condition_at(i)->choice.label, sizeof row.name);
        if (condition_is_chosen(settings, i))
            g_array_append_val(rows, row);
    }
    for (size_t i = 0; record->sparse && i < method_count(); i++) {
        for (size_t j = 0; method_is_chosen(settings, i) && j < record->sparse->counts.length;
             j++) {
            ScoreRow row = {.sd_db = sparse_scores(record->sparse, i, j)};
            g_snprintf(row.name, sizeof row.name, "%s, n = %zu%s", method_at(i)->choice.name,
                       record->sparse->counts.values[j], settings->leak ? ", leaked" : "");
            g_array_append_val(rows, row);
        }
    }
    return rows;
}
