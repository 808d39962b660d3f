#include "datasets/csv/trial_file.h"

#include "datasets/csv/sheet.h"

enum {
    SET,
    TARGET_LATERAL,
    TARGET_POLAR,
    ANSWER_LATERAL,
    ANSWER_POLAR,
    TARGET,
    LISTENER,
    SESSION,
    SIMULATED,
    COLUMNS,
    NEEDED_COLUMNS = LISTENER
};

static const char *const HEADINGS[COLUMNS] = {
    "set",    "target_lateral_deg", "target_polar_deg", "answer_lateral_deg", "answer_polar_deg",
    "target", "listener",           "session",          "simulated"};

typedef struct TrialReader {
    Listening *listening;
    GHashTable *pairs, *seen; /* a number for each session's target; and each with its set */
    const Sheet *sheet;
    size_t columns[COLUMNS];
} TrialReader;

/* Whatever its case, and whatever stands between its words. */
static bool is_heading(const char *cell, const char *heading)
{
    g_autofree char *plain = g_strdelimit(g_ascii_strdown(cell, -1), " -.", '_');
    return g_str_equal(plain, heading);
}

static bool find_columns(TrialReader *reader, GError **error)
{
    for (size_t i = 0; i < COLUMNS; i++) {
        size_t column = 0;
        while (column < reader->sheet->columns &&
               !is_heading(sheet_cell(reader->sheet, 0, column), HEADINGS[i]))
            column++;
        reader->columns[i] = column;
        if (column == reader->sheet->columns && i < NEEDED_COLUMNS)
            return sheet_fail(
                reader->sheet, 0, error,
                "there is no column named '%s'; give a file that earmap listen -o wrote",
                HEADINGS[i]);
    }
    return true;
}

/* Without the apostrophe that keeps a spreadsheet from running it. */
static const char *text_at(const TrialReader *reader, size_t row, size_t which,
                           const char *otherwise)
{
    if (reader->columns[which] == reader->sheet->columns)
        return otherwise;
    const char *text = sheet_cell(reader->sheet, row, reader->columns[which]);
    if (!*text)
        return otherwise;
    return text + (text[0] == '\'' && text[1] && strchr("=+-@", text[1]));
}

static uint32_t index_among(GPtrArray *names, const char *name)
{
    unsigned index = names->len;
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index))
        g_ptr_array_add(names, g_strdup(name));
    return index;
}

static bool read_angles(const TrialReader *reader, size_t row, ListeningTrial *trial,
                        GError **error)
{
    double angles_deg[COLUMNS] = {0};
    for (size_t i = TARGET_LATERAL; i <= ANSWER_POLAR; i++) {
        const int most = i == TARGET_LATERAL || i == ANSWER_LATERAL ? 90 : 360;
        angles_deg[i] = sheet_number(reader->sheet, row, reader->columns[i]);
        if (!(fabs(angles_deg[i]) <= most))
            return sheet_fail(reader->sheet, row, error,
                              "%s must be a number from %d to %d; correct the line, or remove it",
                              HEADINGS[i], -most, most);
    }
    trial->target = (LateralPolar){angles_deg[TARGET_LATERAL], angles_deg[TARGET_POLAR]};
    trial->answer = (LateralPolar){angles_deg[ANSWER_LATERAL], angles_deg[ANSWER_POLAR]};
    return true;
}

static bool read_origin(const TrialReader *reader, size_t row, GError **error)
{
    Listening *listening = reader->listening;
    const bool is_simulated = !g_regex_match_simple(
        "^(no|n|false|0)$", text_at(reader, row, SIMULATED, "no"), G_REGEX_CASELESS, 0);
    if (listening->trials->len > 0 && is_simulated != listening->is_simulated)
        return sheet_fail(reader->sheet, row, error,
                          "simulated trials cannot be analysed together with people's");
    listening->is_simulated = is_simulated;
    return true;
}

static bool read_row(const TrialReader *reader, size_t row, GError **error)
{
    Listening *listening = reader->listening;
    const char *session = text_at(reader, row, SESSION, reader->sheet->path),
               *listener = text_at(reader, row, LISTENER, session),
               *set = text_at(reader, row, SET, NULL), *target = text_at(reader, row, TARGET, NULL);
    if (is_heading(text_at(reader, row, TARGET_POLAR, ""), HEADINGS[TARGET_POLAR]))
        return true; /* files were joined, each with its header */
    if (!set || !target)
        return sheet_fail(reader->sheet, row, error, "the set or the target is missing");
    ListeningTrial trial = {.listener = index_among(listening->listeners, listener),
                            .set = index_among(listening->sets, set)};
    if (listening->sets->len > TRIAL_FILES_MOST_SETS)
        return sheet_fail(reader->sheet, row, error, "there are more than %d sets",
                          TRIAL_FILES_MOST_SETS);
    if (!read_angles(reader, row, &trial, error) || !read_origin(reader, row, error))
        return false;
    g_autofree char *pair = g_strdup_printf("%s\n%s\n%s", listener, session, target);
    if (!g_hash_table_add(reader->seen, g_strdup_printf("%s\n%s", pair, set)))
        return sheet_fail(reader->sheet, row, error,
                          "this trial has been read already; give each file once");
    if (!g_hash_table_contains(reader->pairs, pair))
        g_hash_table_insert(reader->pairs, g_strdup(pair),
                            GUINT_TO_POINTER(g_hash_table_size(reader->pairs)));
    trial.pair = GPOINTER_TO_UINT(g_hash_table_lookup(reader->pairs, pair));
    g_array_append_val(listening->trials, trial);
    return true;
}

Listening *trial_files_read(char *const *paths, GError **error)
{
    g_autoptr(Listening) listening = listening_new();
    g_autoptr(GHashTable) pairs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char *const *path = paths; *path; path++) {
        g_autoptr(Sheet) sheet = sheet_read(*path, error);
        TrialReader reader = {.listening = listening, .pairs = pairs, .seen = seen, .sheet = sheet};
        if (!sheet || !find_columns(&reader, error))
            return NULL;
        if (sheet->rows < 2)
            return fail_null(error, ERROR_DATA, "%s has no trials", *path);
        for (size_t row = 1; row < sheet->rows; row++) {
            if (!read_row(&reader, row, error))
                return NULL;
        }
    }
    return g_steal_pointer(&listening);
}
