#include "experiment/saved_run.h"

#include "base/files.h"
#include "base/intern.h"
#include "base/lists.h"
#include "experiment/sources.h"
#include "settings/settings_json.h"

enum { FORMAT_VERSION = 2, DIGITS = 15, HEAD_CHUNK = 4096 };
static const char FORMAT_NAME[] = "earmap run";
static const size_t MAX_BYTES = 100000000;

char *saved_run_fingerprint(const Experiment *experiment)
{
    GString *fingerprint = g_string_new(NULL);
    g_string_printf(fingerprint, "%d", METHODS_REVISION);
    g_autoptr(GPtrArray) datasets = sources_of(experiment->cohort);
    for (size_t i = 0; i < datasets->len; i++)
        text_join(fingerprint, "-", ((const Dataset *)datasets->pdata[i])->fingerprint);
    return g_string_free(fingerprint, false);
}

bool saved_run_is_outdated(const Result *result)
{
    return g_ascii_strtoll(result->fingerprint, NULL, 10) != METHODS_REVISION;
}

char *saved_run_id(const Study *study, Settings settings, const char *fingerprint)
{
    g_autoptr(json_t) inputs = json_pack("[s s o]", fingerprint, study->choice.name,
                                         settings_as_json(settings, study->settings));
    g_autofree char *text = json_dumps(inputs, JSON_COMPACT | JSON_SORT_KEYS);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strndup(digest, 24);
}

/* NULL if it is known of nobody. */
static json_t *people_as_json(const GArray *people)
{
    g_autoptr(json_t) json = json_array();
    bool is_known = false;
    for (size_t i = 0; people && i < people->len; i++) {
        is_known |= g_array_index(people, uint32_t, i) > 0;
        json_array_append_new(json, json_integer(g_array_index(people, uint32_t, i)));
    }
    return is_known ? g_steal_pointer(&json) : NULL;
}

json_t *result_dataset_as_json(const Result *result)
{
    json_t *names = json_array();
    for (size_t i = 0; i < result->subject_names->len; i++)
        json_array_append_new(names, json_text(result->subject_names->pdata[i]));
    return json_pack("{so si sb so so*}", "name", json_text(result->dataset_name), "subjects",
                     (int)result->subject_names->len, "simulated", result->is_simulated,
                     "subject_names", names, "subject_people", people_as_json(result->people));
}

json_t *result_seconds_as_json(const Result *result)
{
    json_t *seconds = json_object();
    for (size_t i = 0; i < result->seconds->len; i++) {
        const PhaseTime *time = &g_array_index(result->seconds, PhaseTime, i);
        json_object_set_new(seconds, time->phase, json_figure(time->seconds));
    }
    return seconds;
}

static json_t *tally_as_json(const Tally *tally, const double *values, size_t length)
{
    return json_pack("{ss sI ss ss so}", "method", tally->row.method, "count",
                     (json_int_t)tally->row.count, "score", tally->metric.key, "column",
                     tally->metric.column, "values", json_figures(values, length));
}

/* All the places of the series that `first` starts. */
static json_t *series_as_json(const Result *result, const Tally *first)
{
    json_t *means = json_array(), *margins = json_array(), *sizes = json_array();
    Metric metric = first->metric;
    while (result_find(result, first->row, metric)) {
        const Estimate estimate = result_estimate(result, first->row, metric);
        json_array_append_new(means, json_figure(estimate.mean));
        json_array_append_new(margins, json_figure(estimate.margin));
        json_array_append_new(sizes, json_integer((json_int_t)estimate.count));
        metric.column = reading_place(json_array_size(means));
    }
    return json_pack("{ss sI ss so so so}", "method", first->row.method, "count",
                     (json_int_t)first->row.count, "score", first->metric.key, "means", means,
                     "margins95", margins, "sizes", sizes);
}

static bool is_in_summary(const Result *result, const Tally *tally)
{
    return metric_is_error(tally->metric) && result_method(result, tally->row.method);
}

/* The figures come last, so that the rest can be read without them. */
static json_t *as_json(const Result *result)
{
    json_t *summary = json_array(), *tallies = json_array(), *counts = json_array();
    for (size_t i = 0; i < result->tallies->len; i++) {
        const Tally *tally = result->tallies->pdata[i];
        if (!metric_is_place(tally->metric))
            json_array_append_new(tallies, tally_as_json(tally, tally->values, tally->length));
        else if (g_str_equal(tally->metric.column, reading_place(0)))
            json_array_append_new(tallies, series_as_json(result, tally));
        if (is_in_summary(result, tally))
            json_array_append_new(
                summary,
                tally_as_json(tally, &(double){estimate_mean(tally->values, tally->length).mean},
                              1));
    }
    for (size_t i = 0; i < result->counts.length; i++)
        json_array_append_new(counts, json_integer((json_int_t)result->counts.values[i]));
    const Grid *grid = &result->grid;
    json_t *figures =
        json_pack("{so so so so}", "measurements", counts, "azimuths_deg",
                  json_figures(grid->azimuths_deg, grid->azimuth_count), "elevations_deg",
                  json_figures(grid->elevations_deg, grid->elevation_count), "table", tallies);
    const char *data = settings_text(result->settings, &SETTING_DATA);
    return json_pack("{ss si ss sI ss so? so so so so so}", "format", FORMAT_NAME, "version",
                     FORMAT_VERSION, "command", result->study->choice.name, "saved_at_us",
                     (json_int_t)result->saved_at_us, "fingerprint", result->fingerprint, "folder",
                     g_str_equal(data, DATA_SIMULATED) ? NULL : json_text(data), "dataset",
                     result_dataset_as_json(result), "settings",
                     settings_as_json(result->settings, result->study->settings), "seconds",
                     result_seconds_as_json(result), "summary", summary, "figures", figures);
}

bool saved_run_write(const Result *result, const char *path, GError **error)
{
    g_autoptr(json_t) json = as_json(result);
    g_autofree char *text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS));
    return file_make_folder_for(path, error) && file_write(path, text, strlen(text), error);
}

static bool read_dataset(json_t *json, Result *result)
{
    const char *name = NULL;
    int is_simulated = 0;
    json_t *names = NULL;
    if (json_unpack(json, "{ss sb so}", "name", &name, "simulated", &is_simulated, "subject_names",
                    &names) != 0)
        return false;
    result->dataset_name = g_strdup(name);
    result->is_simulated = is_simulated;
    for (size_t i = 0; json_is_string(json_array_get(names, i)); i++)
        g_ptr_array_add(result->subject_names,
                        g_strdup(json_string_value(json_array_get(names, i))));
    const json_t *people = json_object_get(json, "subject_people");
    g_array_set_size(result->people, result->subject_names->len);
    for (size_t i = 0; i < result->people->len; i++)
        g_array_index(result->people, uint32_t, i) =
            (uint32_t)json_integer_value(json_array_get(people, i));
    return result->subject_names->len > 0 && result->subject_names->len == json_array_size(names);
}

static void read_seconds(json_t *json, GArray *seconds)
{
    for (void *member = json_object_iter(json); member;
         member = json_object_iter_next(json, member)) {
        const PhaseTime time = {intern(json_object_iter_key(member)),
                                json_number_value(json_object_iter_value(member))};
        g_array_append_val(seconds, time);
    }
}

static bool read_series(const json_t *entry, Row row, const char *key, Result *result)
{
    const json_t *sizes = json_object_get(entry, "sizes");
    const size_t length = json_array_size(sizes);
    g_autofree double *means = g_new(double, length), *margins = g_new(double, length);
    if (!json_read_figures(json_object_get(entry, "means"), means, length) ||
        !json_read_figures(json_object_get(entry, "margins95"), margins, length))
        return false;
    for (size_t i = 0; i < length; i++) {
        Tally *tally = result_tally(result, row, (Metric){key, reading_place(i)}, 1);
        if (tally->length != 1)
            return false;
        tally->values[0] = means[i];
        tally->margin = margins[i];
        tally->condensed_count = (size_t)json_integer_value(json_array_get(sizes, i));
    }
    return true;
}

static bool read_entry(json_t *entry, Result *result)
{
    Row row = {0};
    Metric metric = {0};
    int count = 0;
    json_t *values = NULL;
    if (json_unpack(entry, "{ss si ss s?s s?o}", "method", &row.method, "count", &count, "score",
                    &metric.key, "column", &metric.column, "values", &values) != 0)
        return false;
    row.count = (size_t)count;
    if (!metric.column)
        return read_series(entry, row, metric.key, result);
    Tally *tally = result_tally(result, row, metric, json_array_size(values));
    return json_read_figures(values, tally->values, tally->length);
}

static bool read_tallies(const json_t *table, Result *result)
{
    for (size_t i = 0; i < json_array_size(table); i++) {
        if (!read_entry(json_array_get(table, i), result))
            return false;
    }
    return json_is_array(table);
}

/* The counts and the grid, which both versions keep alike. Each has only those of its study. */
static bool read_axes(const json_t *figures, Result *result)
{
    const json_t *azimuths = json_object_get(figures, "azimuths_deg"),
                 *elevations = json_object_get(figures, "elevations_deg"),
                 *counts = json_object_get(figures, "measurements");
    Grid *grid = &result->grid;
    if (!result->study->counts) {
        *grid = (Grid){.azimuth_count = json_array_size(azimuths),
                       .elevation_count = json_array_size(elevations)};
        return grid->azimuth_count <= GRID_MAX_AZIMUTHS &&
               grid->elevation_count <= GRID_MAX_ELEVATIONS && grid_size(grid) > 0 &&
               json_read_figures(azimuths, grid->azimuths_deg, grid->azimuth_count) &&
               json_read_figures(elevations, grid->elevations_deg, grid->elevation_count);
    }
    double values[MAX_COUNTS];
    const size_t length = json_array_size(counts);
    if (length == 0 || length > MAX_COUNTS || !json_read_figures(counts, values, length))
        return false;
    result->counts.length = length;
    for (size_t i = 0; i < length; i++)
        result->counts.values[i] = values[i] >= 1 ? (size_t)values[i] : 1;
    return true;
}

static size_t folds_run(const Result *result)
{
    if (result->study->leaves_one_out)
        return result->subject_names->len;
    const bool has_one = settings_count(result->settings, &SETTING_ONLY_FOLD) ||
                         crosses_laboratories(result->settings);
    return has_one ? 1 : settings_count(result->settings, &SETTING_FOLDS);
}

static Result *read_head(json_t *json, int *version, GError **error)
{
    const char *format = NULL, *command = NULL, *fingerprint = NULL;
    if (json_unpack(json, "{ss si}", "format", &format, "version", version) != 0 ||
        strcmp(format, FORMAT_NAME) != 0)
        return fail_null(error, ERROR_DATA, "it is not a saved run");
    if (*version > FORMAT_VERSION)
        return fail_null(error, ERROR_DATA, "it was saved by a newer earmap, in format %d",
                         *version);
    json_int_t saved_at = 0;
    json_t *folder = NULL, *dataset = NULL, *settings = NULL, *seconds = NULL;
    if (json_unpack(json, "{ss sI ss so so so so}", "command", &command, "saved_at_us", &saved_at,
                    "fingerprint", &fingerprint, "folder", &folder, "dataset", &dataset, "settings",
                    &settings, "seconds", &seconds) != 0 ||
        !json_is_object(settings) || !study_named(command))
        return fail_null(error, ERROR_DATA, "it is damaged");
    g_autoptr(Result) result = result_new(study_named(command), (Settings){0});
    if (!read_dataset(dataset, result))
        return fail_null(error, ERROR_DATA, "it is damaged");
    if (!settings_from_json(settings, result->study->settings, &result->settings, error))
        return NULL;
    g_autofree char *data = g_strdelimit(
        g_strdup(json_string_length(folder) > 0 ? json_string_value(folder) : DATA_SIMULATED),
        DATABASE_SEPARATOR "\n", '?');
    result->settings = settings_with(result->settings, &SETTING_DATA, data);
    result->fingerprint = g_strdup(fingerprint);
    result->saved_at_us = saved_at;
    result->fold_count = folds_run(result);
    read_seconds(seconds, result->seconds);
    return g_steal_pointer(&result);
}

static bool read_figures(const json_t *figures, int version, Result *result)
{
    if (!read_axes(figures, result))
        return false;
    return version == 1 ? saved_run_read_figures_1(figures, result)
                        : read_tallies(json_object_get(figures, "table"), result);
}

static Result *parse(const GString *text, bool has_figures, const char *path, GError **error)
{
    json_error_t fault;
    g_autoptr(json_t) json = json_loadb(text->str, text->len, 0, &fault);
    if (!json)
        return fail_null(error, ERROR_DATA, "%s is truncated or damaged: %s", path, fault.text);
    int version = 0;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Result) result = read_head(json, &version, &cause);
    if (!result)
        return fail_null(error, ERROR_DATA, "%s: %s", path, cause->message);
    if (!has_figures)
        read_tallies(json_object_get(json, "summary"), result);
    else if (!read_figures(json_object_get(json, "figures"), version, result))
        return fail_null(error, ERROR_DATA, "%s: its figures are damaged", path);
    return g_steal_pointer(&result);
}

Result *saved_run_read(const char *path, GError **error)
{
    g_autoptr(GString) text = file_read(path, MAX_BYTES, 16, error);
    return text ? parse(text, true, path, error) : NULL;
}

/* In a string its quotes would be escaped, so the marker can only be the key. A file that is not as
 * we write them is read whole, which names any fault. */
static Result *read_start(const char *path, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rb");
    g_autoptr(GString) text = g_string_new(NULL);
    const char *marker = NULL;
    char chunk[HEAD_CHUNK], end[2] = {0};
    while (file && !marker && text->len < (size_t)64 * HEAD_CHUNK && !feof(file) && !ferror(file)) {
        g_string_append_len(text, chunk, (gssize)fread(chunk, 1, sizeof chunk, file));
        marker = strstr(text->str, ",\"figures\":");
    }
    if (!marker || fseek(file, -2, SEEK_END) != 0 || fread(end, 1, 2, file) != 2 ||
        memcmp(end, "}}", 2) != 0)
        return saved_run_read(path, error);
    g_string_append_c(g_string_truncate(text, (size_t)(marker - text->str)), '}');
    return parse(text, false, path, error);
}

Result *saved_run_read_head(const char *path, GError **error)
{
    g_autoptr(Result) head = read_start(path, error);
    if (!head || head->tallies->len > 0)
        return g_steal_pointer(&head);
    g_autoptr(Result) whole = saved_run_read(path, error);
    if (!whole)
        return NULL;
    for (size_t i = 0; i < whole->tallies->len; i++) {
        const Tally *tally = whole->tallies->pdata[i];
        if (is_in_summary(whole, tally))
            result_tally(head, tally->row, tally->metric, 1)->values[0] =
                estimate_mean(tally->values, tally->length).mean;
    }
    return g_steal_pointer(&head);
}
