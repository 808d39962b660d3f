#include "experiment/sweep.h"
#include "cli/workspace.h"
#include "datasets/setting_input.h"
#include "experiment/saved_run.h"
#include "report/naming.h"
#include "report/result_json.h"
#include "report/sweep_report.h"
#include "report/text.h"

#include <stdio.h>

static const Option OPTION_COMMANDS = {
    "commands", "DIR", .help = "Only print a command for each cell, which saves it in DIR"};
static const Option OPTION_MERGE = {
    "merge", .help = "Make the table from the files that such commands saved"};

/* The first study that has all the settings given. */
static const Study *choose_study(const Invocation *invocation, GError **error)
{
    g_autoptr(GPtrArray) all = command_settings(invocation->command);
    g_autoptr(GString) strays = g_string_new(NULL);
    for (size_t i = 0; study_at(i); i++) {
        const Setting *stray = NULL;
        EACH_SETTING (setting, all) {
            if (invocation_text(invocation, setting->name) &&
                !setting_named(study_at(i)->settings, setting->name))
                stray = setting;
        }
        if (!stray)
            return study_at(i);
        g_string_append_printf(strays, "%sstudy %s has no --%s", i ? ", and " : "",
                               study_at(i)->choice.label, stray->name);
    }
    return fail_null(error, ERROR_USAGE, "a sweep is of one study, but %s", strays->str);
}

static GArray *list_cells(const Invocation *invocation, const Study *study, GError **error)
{
    g_autoptr(GArray) cells = g_array_set_size(g_array_new(false, true, sizeof(Settings)), 1);
    g_autoptr(GPtrArray) order = sweep_order(study);
    EACH_SETTING (setting, order) {
        const char *text = invocation_text(invocation, setting->name);
        if (text && !sweep_expand(cells, setting, text, setting_take, error))
            return NULL;
    }
    return g_steal_pointer(&cells);
}

static void print_results(Format format, const GPtrArray *results)
{
    if (format != FORMAT_JSON) {
        print_table(format, sweep_table(results));
        return;
    }
    g_autoptr(json_t) cells = json_array();
    for (size_t i = 0; i < results->len; i++)
        json_array_append_new(cells, result_as_json(results->pdata[i]));
    g_autoptr(json_t) json = json_pack("{sO}", "cells", cells);
    print_json(json);
}

static bool print_commands(const Workspace *workspace, const Study *study, const GArray *cells,
                           const char *folder, GError **error)
{
    const Invocation *invocation = workspace->invocation;
    g_autofree char *threads =
        invocation->threads ? g_strdup_printf(" --threads %zu", invocation->threads) : g_strdup("");
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    for (size_t i = 0; i < cells->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/cell-%05zu.json", absolute, i + 1),
                        *word = text_for_shell(path);
        g_autofree char *run =
            command_for(invocation->program, study, g_array_index(cells, Settings, i));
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

static bool check_mergeable(const GPtrArray *results, const Result *result, char *const *paths,
                            GError **error)
{
    const char *path = paths[results->len];
    for (size_t i = 0; i < results->len; i++) {
        const Result *earlier = results->pdata[i];
        if (earlier->study != result->study)
            return fail(error, ERROR_DATA, "%s is a run of study %s, but %s is of study %s", path,
                        result->study->choice.label, paths[i], earlier->study->choice.label);
        if (!g_str_equal(earlier->dataset_name, result->dataset_name))
            return fail(error, ERROR_DATA, "%s is from %s, but %s is from %s", path,
                        result->dataset_name, paths[i], earlier->dataset_name);
        if (settings_equal(settings_with(earlier->settings, &SETTING_DATA, ""),
                           settings_with(result->settings, &SETTING_DATA, "")))
            return fail(error, ERROR_DATA, "%s and %s are the same cell; remove one", paths[i],
                        path);
    }
    return true;
}

static bool merge(const Invocation *invocation, GPtrArray *results, GError **error)
{
    if (!invocation->operands[0])
        return fail(error, ERROR_USAGE, "--merge needs the files that the cells saved");
    for (char **path = invocation->operands; *path; path++) {
        g_autoptr(Result) result = saved_run_read(*path, error);
        if (!result || !check_mergeable(results, result, invocation->operands, error))
            return false;
        g_ptr_array_add(results, g_steal_pointer(&result));
    }
    print_results(invocation->format, results);
    return true;
}

/* NULL unless just one setting varies. */
static const Setting *only_swept(const Study *study, const GArray *cells)
{
    const Setting *swept = NULL;
    g_autoptr(GPtrArray) offered = settings_offered(study->settings);
    EACH_SETTING (setting, offered) {
        if (sweep_varies(cells, setting) && swept)
            return NULL;
        swept = sweep_varies(cells, setting) ? setting : swept;
    }
    return swept;
}

static bool run_cells(const Workspace *workspace, const Study *study, const GArray *cells,
                      GPtrArray *results, GError **error)
{
    for (size_t i = 0; i < cells->len; i++) {
        g_autofree char *label = g_strdup_printf("cell %zu of %u", i + 1, cells->len);
        g_autoptr(Session) session =
            workspace_session(workspace, study, g_array_index(cells, Settings, i), label, error);
        if (!session)
            return false;
        g_ptr_array_add(results, result_ref(session->result));
    }
    print_results(workspace->invocation->format, results);
    const Setting *swept = only_swept(study, cells);
    return !invocation_text(workspace->invocation, OPTION_FIGURES.name) ||
           workspace_write_figure(workspace, swept->name,
                                  plots_of(sweep_plot(cells, swept, results), NULL), error);
}

static bool sweep(const Invocation *invocation, GError **error)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_unref);
    if (invocation_text(invocation, OPTION_MERGE.name))
        return invocation_keep_apart(invocation, &OPTION_MERGE, &OPTION_COMMANDS, error) &&
               invocation_keep_apart(invocation, &OPTION_MERGE, &OPTION_FIGURES, error) &&
               merge(invocation, results, error);
    if (invocation->operands[0])
        return fail(error, ERROR_USAGE,
                    "'%s' is taken only with --merge; write a list without spaces, as in --k 8,16",
                    invocation->operands[0]);
    const Study *study = choose_study(invocation, error);
    g_autoptr(GArray) cells = study ? list_cells(invocation, study, error) : NULL;
    if (!cells || !figures_prepare(invocation, error))
        return false;
    if (invocation_text(invocation, OPTION_FIGURES.name) && !only_swept(study, cells))
        return fail(error, ERROR_USAGE, "--figures plots a sweep of exactly one setting");
    Settings largest = {0};
    for (size_t i = 0; i < cells->len; i++) {
        if (settings_count(g_array_index(cells, Settings, i), &SETTING_SUBJECTS) >
            settings_count(largest, &SETTING_SUBJECTS))
            largest = g_array_index(cells, Settings, i);
    }
    g_autoptr(Workspace) workspace = workspace_open(invocation, &largest, true, error);
    const char *folder = invocation_text(invocation, OPTION_COMMANDS.name);
    for (size_t i = 0; workspace && i < cells->len; i++) {
        Settings *cell = &g_array_index(cells, Settings, i);
        *cell = settings_with(*cell, &SETTING_DATA, settings_text(largest, &SETTING_DATA));
        if (!experiment_prepare(&(Experiment){0}, workspace->engine, study, *cell, error))
            return false;
    }
    return workspace && (folder ? print_commands(workspace, study, cells, folder, error)
                                : run_cells(workspace, study, cells, results, error));
}

const Command COMMAND_SWEEP = {
    .name = "sweep",
    .summary = "Run a study over a grid: a setting may be 8,16 or 1..8 or 32..512x2",
    .operands = "[FILE...]",
    .max_operands = SWEEP_MAX_CELLS,
    .takes_any_study = true,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_COMMANDS, &OPTION_MERGE, FIGURE_OPTIONS},
    .run = sweep,
};
