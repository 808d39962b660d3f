#include "study/sweep.h"
#include "cli/output.h"
#include "cli/workspace.h"
#include "report/store.h"
#include "report/study_json.h"
#include "report/sweep_report.h"
#include "report/text.h"
#include "study/reduction.h"
#include "study/study.h"

#include <stdio.h>

static const Option OPTION_COMMANDS = {
    "commands", "DIR", .help = "Only print a command for each cell, which saves it in DIR"};
static const Option OPTION_MERGE = {
    "merge", .help = "Make the table from the files that such commands saved"};

/* The settings that the embedding depends on change slowest, so that neighbouring cells share it.
 */
static GArray *list_cells(const Invocation *invocation, GError **error)
{
    const Settings defaults = settings_default();
    g_autoptr(GArray) cells =
        g_array_append_val(g_array_new(false, false, sizeof defaults), defaults);
    const unsigned groups[] = {FEEDS_SUBJECTS, FOLD_DEPENDS & ~FEEDS_SUBJECTS, ISOMAP_SETTINGS,
                               ~(unsigned)REDUCTION_DEPENDS};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        EACH_SETTING (setting, FOR_STUDY) {
            const char *text = invocation_text(invocation, setting->name);
            if (text && (setting->feeds ? setting->feeds : FEEDS_SCORE) & groups[i] &&
                !sweep_expand(cells, setting, text, error))
                return NULL;
        }
    }
    return g_steal_pointer(&cells);
}

static void print_records(Format format, const GPtrArray *records)
{
    if (format != FORMAT_JSON) {
        print_table(format, sweep_table(records));
        return;
    }
    g_autoptr(json_t) cells = json_array();
    for (size_t i = 0; i < records->len; i++)
        json_array_append_new(cells, study_as_json(((const Record *)records->pdata[i])->study));
    g_autoptr(json_t) json = json_pack("{sO}", "cells", cells);
    print_json(json);
}

static bool print_commands(const Workspace *workspace, const GArray *cells, const char *folder,
                           GError **error)
{
    const Invocation *invocation = workspace->invocation;
    g_autofree char *data = workspace->dataset->folder
                                ? g_canonicalize_filename(workspace->dataset->folder, NULL)
                                : NULL;
    g_autofree char *threads =
        invocation->threads ? g_strdup_printf(" --threads %zu", invocation->threads) : g_strdup("");
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    for (size_t i = 0; i < cells->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/cell-%05zu.json", absolute, i + 1),
                        *word = text_for_shell(path);
        g_autofree char *run =
            command_for(invocation->program, &g_array_index(cells, Settings, i), FOR_STUDY, data);
        g_autofree char *line = g_strconcat(
            run, threads, invocation_text(invocation, OPTION_NO_CACHE.name) ? " --no-cache" : "",
            " --save ", word, NULL);
        g_autofree char *printable = text_printable(line);
        if (!g_str_equal(line, printable))
            return fail(error, ERROR_USAGE,
                        "a folder's name has a control character, and a command must be one plain "
                        "line; rename it");
        puts(line);
    }
    return true;
}

static bool check_mergeable(const GPtrArray *records, const Record *record, char *const *paths,
                            GError **error)
{
    const char *path = paths[records->len];
    if (!record->study)
        return fail(error, ERROR_DATA, "%s is not a run of study 1", path);
    for (size_t i = 0; i < records->len; i++) {
        const Origin *earlier = record_origin(records->pdata[i]), *own = record_origin(record);
        if (!g_str_equal(earlier->dataset_name, own->dataset_name))
            return fail(error, ERROR_DATA, "%s is from %s, but %s is from %s", path,
                        own->dataset_name, paths[i], earlier->dataset_name);
        if (settings_equal(&earlier->settings, &own->settings, FOR_STUDY))
            return fail(error, ERROR_DATA, "%s and %s are the same cell; remove one", paths[i],
                        path);
    }
    return true;
}

static bool merge(const Invocation *invocation, GPtrArray *records, GError **error)
{
    if (!invocation->operands[0])
        return fail(error, ERROR_USAGE, "--merge needs the files that the cells saved");
    for (char **path = invocation->operands; *path; path++) {
        g_autoptr(Record) record = record_read(*path, error);
        if (!record || !check_mergeable(records, record, invocation->operands, error))
            return false;
        g_ptr_array_add(records, g_steal_pointer(&record));
    }
    print_records(invocation->format, records);
    return true;
}

/* NULL unless just one setting varies. */
static const Setting *only_swept(const GArray *cells)
{
    const Setting *swept = NULL;
    EACH_SETTING (setting, FOR_STUDY) {
        if (sweep_varies(cells, setting) && swept)
            return NULL;
        swept = sweep_varies(cells, setting) ? setting : swept;
    }
    return swept;
}

static bool run_cells(const Workspace *workspace, const GArray *cells, GPtrArray *records,
                      GError **error)
{
    for (size_t i = 0; i < cells->len; i++) {
        g_autofree char *label = g_strdup_printf("cell %zu of %u", i + 1, cells->len);
        Record *record = workspace_record(workspace, &g_array_index(cells, Settings, i), FOR_STUDY,
                                          label, error);
        if (!record)
            return false;
        g_ptr_array_add(records, record);
    }
    print_records(workspace->invocation->format, records);
    const Setting *swept = only_swept(cells);
    return !invocation_text(workspace->invocation, OPTION_FIGURES.name) ||
           workspace_write_figure(workspace, swept->name,
                                  plots_of(sweep_plot(cells, swept, records), NULL), error);
}

static bool sweep(const Invocation *invocation, GError **error)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
    if (invocation_text(invocation, OPTION_MERGE.name))
        return invocation_keep_apart(invocation, &OPTION_MERGE, &OPTION_COMMANDS, error) &&
               invocation_keep_apart(invocation, &OPTION_MERGE, &OPTION_FIGURES, error) &&
               merge(invocation, records, error);
    if (invocation->operands[0])
        return fail(error, ERROR_USAGE,
                    "'%s' is taken only with --merge; write a list without spaces, as in --k 8,16",
                    invocation->operands[0]);
    g_autoptr(GArray) cells = list_cells(invocation, error);
    if (!cells || !workspace_prepare_figures(invocation, error))
        return false;
    if (invocation_text(invocation, OPTION_FIGURES.name) && !only_swept(cells))
        return fail(error, ERROR_USAGE, "--figures plots a sweep of exactly one setting");
    Settings largest = g_array_index(cells, Settings, 0);
    for (size_t i = 0; i < cells->len; i++)
        largest.subjects = MAX(largest.subjects, g_array_index(cells, Settings, i).subjects);
    g_autoptr(Workspace) workspace = workspace_open(invocation, &largest, true, error);
    const char *folder = invocation_text(invocation, OPTION_COMMANDS.name);
    for (size_t i = 0; workspace && i < cells->len; i++) {
        if (!study_check(workspace->dataset, &g_array_index(cells, Settings, i), error))
            return false;
    }
    return workspace && (folder ? print_commands(workspace, cells, folder, error)
                                : run_cells(workspace, cells, records, error));
}

const Command COMMAND_SWEEP = {
    "sweep",
    "Run study 1 over a grid: a setting may be 8,16 or 1..8 or 32..512x2",
    "[FILE...]",
    0,
    SWEEP_MAX_CELLS,
    FOR_STUDY,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_COMMANDS, &OPTION_MERGE, &OPTION_FIGURES, &OPTION_FIGURE_FORMAT},
    .run = sweep,
};
