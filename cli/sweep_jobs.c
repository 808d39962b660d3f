#include "cli/sweep_jobs.h"

#include "experiment/saved_run.h"
#include "experiment/sweep.h"
#include "report/naming.h"
#include "report/text.h"

#include <stdio.h>

enum { ID_LENGTH = 8, MOST_NAMED = 10 };

/* It changes with any cell's settings, with the data's files and with the methods. */
static char *sweep_id(const Workspace *workspace, const Study *study, const GArray *cells)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t i = 0; i < cells->len; i++) {
        Experiment experiment;
        const Settings cell = g_array_index(cells, Settings, i);
        if (!experiment_choose_subjects(&experiment, workspace->engine, study, cell, NULL))
            continue;
        g_autofree char *fingerprint = saved_run_fingerprint(&experiment),
                        *id = saved_run_id(study, cell, fingerprint);
        g_checksum_update(digest, (const void *)id, -1);
    }
    return g_strndup(g_checksum_get_string(digest), ID_LENGTH);
}

bool sweep_print_commands(const Workspace *workspace, const Study *study, const GArray *cells,
                          const char *folder, GError **error)
{
    const Invocation *invocation = workspace->invocation;
    g_autofree char *threads =
        invocation->threads ? g_strdup_printf(" --threads %zu", invocation->threads) : g_strdup("");
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL),
                    *id = sweep_id(workspace, study, cells);
    for (size_t i = 0; i < cells->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/cell-%05zu-of-%u-%s.json", absolute, i + 1,
                                                cells->len, id),
                        *word = text_for_shell(path);
        g_autofree char *run =
            command_for(invocation->program, study, g_array_index(cells, Settings, i));
        g_autofree char *line = g_strconcat(
            run, threads, option_text(invocation, &OPTION_NO_CACHE) ? " --no-cache" : "",
            " --save ", word, NULL);
        g_autofree char *printable = text_printable(line);
        if (!g_str_equal(line, printable))
            return fail(error, ERROR_USAGE,
                        "a name has a control character, and a command must be one plain line; "
                        "rename it");
        puts(line);
    }
    return true;
}

/* The cells that one folder holds. */
typedef struct Folder {
    const char *first_path;
    char *sweep; /* how the names of its files end; empty if they have only a number */
    size_t cell_count;
    bool is_there[SWEEP_MAX_CELLS + 1];
} Folder;

static void folder_free(void *data)
{
    g_free(((Folder *)data)->sweep);
    g_free(data);
}

/* Files that users named themselves are their own affair. */
static bool note_cell(GHashTable *folders, const GRegex *pattern, const char *path, GError **error)
{
    g_autofree char *name = g_path_get_basename(path), *where = g_path_get_dirname(path);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, name, 0, &match))
        return true;
    g_autofree char *number = g_match_info_fetch(match, 1), *sweep = g_match_info_fetch(match, 2);
    Folder *folder = g_hash_table_lookup(folders, where);
    if (!folder) {
        folder = g_new0(Folder, 1);
        folder->first_path = path;
        folder->sweep = g_strdup(sweep);
        folder->cell_count = *sweep ? g_ascii_strtoull(sweep + strlen("-of-"), NULL, 10) : 0;
        g_hash_table_insert(folders, g_strdup(where), folder);
    }
    if (!g_str_equal(sweep, folder->sweep))
        return fail(error, ERROR_DATA,
                    "%s and %s are of different sweeps, or the data changed between them; remove "
                    "the old cells, or merge only one sweep, such as %s/*%s.json",
                    folder->first_path, path, where, *sweep ? sweep : folder->sweep);
    folder->is_there[MIN(g_ascii_strtoull(number, NULL, 10), SWEEP_MAX_CELLS)] = true;
    return true;
}

static void remark_on_gaps(void *where, void *data, G_GNUC_UNUSED void *unused)
{
    const Folder *folder = data;
    g_autoptr(GString) numbers = g_string_new(NULL);
    size_t missing = 0;
    for (size_t i = 1; i <= MIN(folder->cell_count, SWEEP_MAX_CELLS); i++) {
        if (!folder->is_there[i] && missing++ < MOST_NAMED)
            g_string_append_printf(numbers, "%s%zu", numbers->len ? ", " : "", i);
    }
    if (missing > 0)
        remark("%zu of the %zu cells in %s %s missing; run these lines of the commands again: %s%s",
               missing, folder->cell_count, (const char *)where, missing == 1 ? "is" : "are",
               numbers->str, missing > MOST_NAMED ? " and more" : "");
}

static bool check_names(char *const *paths, GError **error)
{
    g_autoptr(GHashTable) folders =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, folder_free);
    g_autoptr(GRegex) pattern =
        g_regex_new("^cell-(\\d{5})(-of-\\d+-[0-9a-f]+|)\\.json$", G_REGEX_RAW, 0, NULL);
    for (char *const *path = paths; *path; path++) {
        if (g_file_test(*path, G_FILE_TEST_IS_DIR))
            return fail(error, ERROR_USAGE, "%s is a folder; name its files, as in %s/*.json",
                        *path, *path);
        if (!note_cell(folders, pattern, *path, error))
            return false;
    }
    g_hash_table_foreach(folders, remark_on_gaps, NULL);
    return true;
}

bool sweep_read_cells(char *const *paths, GPtrArray *results, GError **error)
{
    if (!check_names(paths, error))
        return false;
    bool has_remarked = false;
    for (char *const *path = paths; *path; path++) {
        Result *result = saved_run_read(*path, error);
        if (!result)
            return false;
        g_ptr_array_add(results, result);
        const Result *first = results->pdata[0];
        if (first->study != result->study)
            return fail(error, ERROR_DATA,
                        "%s is a run of study %s, but %s is of study %s; merge each study's files "
                        "separately",
                        *path, result->study->choice.label, *paths, first->study->choice.label);
        if (!has_remarked && !results_are_of_one_release(first, result)) {
            remark("%s and %s are from releases whose methods differ; run the older cells again "
                   "for a fair comparison",
                   *paths, *path);
            has_remarked = true;
        }
    }
    return true;
}
