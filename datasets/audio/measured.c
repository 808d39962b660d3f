#include "datasets/audio/measured.h"

#include "base/memory.h"
#include "datasets/audio/sound.h"
#include "datasets/csv/layout_file.h"
#include "datasets/locate.h"
#include "datasets/sofa/sofa_read.h"

void measured_free(Measured *measured)
{
    g_ptr_array_unref(measured->files);
    g_ptr_array_unref(measured->remarks);
    g_clear_pointer(&measured->raw, raw_takes_free);
    g_clear_pointer(&measured->examination, examination_free);
    g_clear_pointer(&measured->mean, head_free);
    g_free(measured);
}

static Responses *read_pair(const char *path, Direction direction, GError **error)
{
    g_autoptr(Sound) sound = sound_open(path, error);
    if (!sound)
        return NULL;
    if (sound_channels(sound) != EAR_COUNT)
        return fail_null(error, ERROR_DATA,
                         "%s has %zu channel%s; give both ears in one stereo file, the left first",
                         path, sound_channels(sound), sound_channels(sound) == 1 ? "" : "s");
    const size_t stated = sound_stated_length(sound), room = stated ? stated : SOFA_MAX_LENGTH + 1;
    size_t length = stated;
    g_autofree float *frames = NULL;
    if (stated <= SOFA_MAX_LENGTH) {
        if (!memory_require(room * 3 * EAR_COUNT * sizeof(float), path, "export shorter responses",
                            error))
            return NULL;
        frames = g_new(float, (EAR_COUNT * room));
        if (!sound_read(sound, frames, room, &length, error))
            return NULL;
    }
    if (!frames || length > SOFA_MAX_LENGTH)
        return fail_null(
            error, ERROR_DATA,
            "%s is longer than %d samples; export the first second of the impulse response", path,
            SOFA_MAX_LENGTH);
    Responses *pair =
        responses_new(g_memdup2(&direction, sizeof direction), 1, length, sound_rate_hz(sound));
    for (size_t i = 0; i < EAR_COUNT * length; i++)
        responses_at(pair, i % EAR_COUNT, 0)[i / EAR_COUNT] = frames[i];
    return pair;
}

/* A list that was made on Windows has backslashes between its folders. */
static char *listed_path(const char *list, const char *cell)
{
    g_autofree char *folder = g_path_get_dirname(list);
    char *path = g_path_is_absolute(cell) ? g_strdup(cell) : g_build_filename(folder, cell, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        g_strdelimit(path + strlen(path) - MIN(strlen(cell), strlen(path)), "\\", '/');
    return path;
}

static bool read_row(const Sheet *sheet, size_t row, size_t column, Direction direction,
                     RawTakes *raw, Measured *measured, GError **error)
{
    const char *cell = sheet_cell(sheet, row, column);
    if (!*cell)
        return sheet_fail(sheet, row, error, "no file is named; name one, or remove the line");
    char *path = listed_path(sheet->path, cell);
    g_ptr_array_add(measured->files, path);
    g_autoptr(GError) cause = NULL;
    Responses *pair = read_pair(path, direction, &cause);
    if (!pair)
        return sheet_fail(sheet, row, error, "%s", cause->message);
    raw_takes_add(raw, pair, cell);
    return true;
}

static bool read_list(RawTakes *raw, Measured *measured, const Work *work, GError **error)
{
    static const char names[] =
        "file filename filepath path wav wavfile datei dateiname fichier archivo";
    g_autoptr(Sheet) sheet = sheet_read(raw->source, error);
    size_t column = SIZE_MAX;
    if (!sheet || !sheet_find_column(sheet, names, &column, error))
        return false;
    if (column == SIZE_MAX)
        return sheet_fail(sheet, 0, error,
                          "give a header that names the columns file, azimuth and elevation");
    g_autoptr(GArray) directions = sheet_directions(sheet, column, MEASURED_MAX_FILES, error);
    if (!directions)
        return false;
    if (sheet->remark->len > 0)
        g_ptr_array_add(measured->remarks, g_strdup(sheet->remark->str));
    for (size_t i = 0; i < directions->len; i++) {
        if (!work_continues(work, error) ||
            !read_row(sheet, i + 1, column, g_array_index(directions, Direction, i), raw, measured,
                      error))
            return false;
    }
    return true;
}

static bool read_set(RawTakes *raw, Measured *measured, GError **error)
{
    Responses *responses = locate_read_file(raw->source, error);
    if (!responses)
        return false;
    if (responses->remark)
        g_ptr_array_add(measured->remarks,
                        g_strdup_printf("%s: %s", raw->source, responses->remark));
    raw_takes_add(raw, responses, NULL);
    return true;
}

static bool has_ending(const char *path, const char *endings)
{
    g_autofree char *pattern = g_strdup_printf("\\.(%s)$", endings);
    return g_regex_match_simple(pattern, path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool read_any(RawTakes *raw, Measured *measured, const Work *work, GError **error)
{
    if (has_ending(raw->source, "wav|flac|aiff?"))
        return fail(error, ERROR_DATA,
                    "%s does not say which direction it is from; give a CSV that lists such files, "
                    "with the columns file, azimuth and elevation",
                    raw->source);
    if (has_ending(raw->source, "csv|tsv|txt") || g_str_equal(raw->source, "-"))
        return read_list(raw, measured, work, error);
    return read_set(raw, measured, error);
}

Measured *measured_read(const char *path, const Work *work, GError **error)
{
    g_autoptr(Measured) measured = g_new(Measured, 1);
    *measured = (Measured){.files = g_ptr_array_new_with_free_func(g_free),
                           .remarks = g_ptr_array_new_with_free_func(g_free),
                           .raw = raw_takes_new(path)};
    g_ptr_array_add(measured->files, g_strdup(path));
    return read_any(measured->raw, measured, work, error) ? g_steal_pointer(&measured) : NULL;
}

bool measured_examine(Measured *measured, const TrainingSet *real, const Work *work, GError **error)
{
    Population population = {.heads = real->heads,
                             .count = real->count,
                             .mean = real->mean,
                             .is_simulated =
                                 cohort_subject(real->split->cohort, 0)->dataset->is_simulated};
    for (size_t i = 0; i < real->count; i++)
        population.people = MAX(population.people, real->split->people[i] + (size_t)1);
    g_autoptr(RawTakes) raw = g_steal_pointer(&measured->raw);
    measured->mean = head_copy(real->mean);
    measured->examination = examine(raw, &population, work, error);
    return measured->examination != NULL;
}
