#include "experiment/sweep.h"
#include "cli/sweep_cells.h"
#include "cli/workspace.h"
#include "experiment/saved_run.h"
#include "experiment/store.h"
#include "report/naming.h"
#include "report/sweep_data.h"
#include "report/sweep_plots.h"
#include "report/sweep_report.h"
#include "report/text.h"

#include <stdio.h>

static const Option OPTION_COMMANDS = {
    "commands", "DIR", .help = "Only print a command for each cell, which saves it in DIR"};
static const Option OPTION_MERGE = {
    "merge", .help = "Make the table from the files that such commands saved"};

static bool report(const Invocation *invocation, const Sweep *sweep, GError **error)
{
    g_autofree char *source = sweep_sources(sweep);
    g_autoptr(GPtrArray) quantities = sweep_quantities(sweep);
    if (invocation->format == FORMAT_JSON) {
        g_autoptr(json_t) json = sweep_as_json(sweep);
        print_json(json);
    } else if (invocation->format == FORMAT_CSV) {
        print_table(FORMAT_CSV, sweep_tidy_table(sweep));
    } else {
        for (size_t i = 0; i < quantities->len; i++) {
            Table *table = ranking_table(sweep, quantities->pdata[i]);
            table_note(table, "Data: %s.", source);
            print_table(invocation->format, table);
        }
    }
    for (size_t i = 0; invocation_text(invocation, OPTION_FIGURES.name) && i < quantities->len;
         i++) {
        g_autofree char *name = NULL;
        GPtrArray *plots = sweep_plots(sweep, quantities->pdata[i], &name);
        if (!figures_write(invocation, source, name, plots, error))
            return false;
    }
    return true;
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

/* If two cells are the same, it gives their places. */
static bool are_distinct(const GArray *cells, size_t *first, size_t *second)
{
    for (*second = 0; *second < cells->len; ++*second) {
        for (*first = 0; *first < *second; ++*first) {
            if (settings_equal(g_array_index(cells, Settings, *first),
                               g_array_index(cells, Settings, *second)))
                return false;
        }
    }
    return true;
}

/* A fingerprint starts with the revision of the methods. */
static bool are_of_one_revision(const Result *a, const Result *b)
{
    return strtol(a->fingerprint, NULL, 10) == strtol(b->fingerprint, NULL, 10);
}

static bool read_cells(char *const *paths, GPtrArray *results, GError **error)
{
    bool has_remarked = false;
    for (char *const *path = paths; *path; path++) {
        Result *result = saved_run_read(*path, error);
        if (!result)
            return false;
        g_ptr_array_add(results, result);
        const Result *first = results->pdata[0];
        if (first->study != result->study)
            return fail(error, ERROR_DATA,
                        "%s is a run of study %s, but %s is of study %s; merge them apart", *path,
                        result->study->choice.label, *paths, first->study->choice.label);
        if (!has_remarked && !are_of_one_revision(first, result)) {
            remark("%s and %s are from releases whose methods differ; run the older cells again "
                   "to compare like with like",
                   *paths, *path);
            has_remarked = true;
        }
    }
    return true;
}

static bool merge(const Invocation *invocation, GPtrArray *results, GError **error)
{
    char *const *paths = invocation->operands;
    if (!paths[0])
        return fail(error, ERROR_USAGE, "--merge needs the files that the cells saved");
    if (!read_cells(paths, results, error))
        return false;
    g_autoptr(GArray) cells = sweep_cells_of(results);
    size_t first = 0, second = 0;
    if (!are_distinct(cells, &first, &second))
        return fail(error, ERROR_DATA, "%s and %s are the same cell; remove one", paths[first],
                    paths[second]);
    const Sweep sweep = {((const Result *)results->pdata[0])->study, cells, results};
    return report(invocation, &sweep, error);
}

/* Every cell is checked before any is run. The simulated cohort grows to suit the largest. */
static Workspace *open_cells(const Invocation *invocation, const Study *study, GArray *cells,
                             GError **error)
{
    Settings *each = (void *)cells->data, largest = each[0];
    for (size_t i = 0; i < cells->len; i++) {
        if (settings_count(each[i], &SETTING_SUBJECTS) > settings_count(largest, &SETTING_SUBJECTS))
            largest = each[i];
    }
    g_autoptr(Workspace) workspace = workspace_open(invocation, &largest, true, error);
    for (size_t i = 0; workspace && i < cells->len; i++) {
        if (settings_is_default(each[i], &SETTING_DATA))
            each[i] = settings_with(each[i], &SETTING_DATA, settings_text(largest, &SETTING_DATA));
        if (!workspace_register(workspace, &each[i], error) ||
            !experiment_prepare(&(Experiment){0}, workspace->engine, study, each[i], error))
            return NULL;
    }
    return g_steal_pointer(&workspace);
}

static bool run_cells(const Workspace *workspace, const Study *study, const GArray *cells,
                      GPtrArray *results, GError **error)
{
    const int64_t started_at_us = g_get_real_time();
    for (size_t i = 0; i < cells->len; i++) {
        g_autofree char *label = g_strdup_printf("cell %zu of %u", i + 1, cells->len);
        g_autoptr(Session) session =
            workspace_session(workspace, study, g_array_index(cells, Settings, i), label, error);
        if (!session)
            return false;
        g_ptr_array_add(results, result_ref(session->result));
    }
    g_autoptr(GError) unsaved = NULL;
    if (!store_save_sweep(results, started_at_us, &unsaved))
        remark("the sweep was not saved as one entry: %s", unsaved->message);
    return report(workspace->invocation, &(Sweep){study, cells, results}, error);
}

static bool sweep(const Invocation *invocation, GError **error)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_unref);
    if (!invocation_keep_apart(invocation, &OPTION_MERGE, &OPTION_COMMANDS, error) ||
        !figures_prepare(invocation, error))
        return false;
    if (invocation_text(invocation, OPTION_MERGE.name))
        return merge(invocation, results, error);
    if (invocation->operands[0])
        return fail(error, ERROR_USAGE,
                    "'%s' is taken only with --merge; write a list without spaces, as in --k 8,16",
                    invocation->operands[0]);
    const Study *study = sweep_study(invocation, error);
    g_autoptr(GArray) cells = study ? sweep_cells(invocation, study, error) : NULL;
    g_autoptr(Workspace) workspace = cells ? open_cells(invocation, study, cells, error) : NULL;
    if (!workspace)
        return false;
    sweep_drop_repeats(cells);
    const char *folder = invocation_text(invocation, OPTION_COMMANDS.name);
    return folder ? print_commands(workspace, study, cells, folder, error)
                  : run_cells(workspace, study, cells, results, error);
}

const Command COMMAND_SWEEP = {
    .name = "sweep",
    .summary = "Run a study over a grid: a setting may be 8,16 or 1..8 or 32..512x2",
    .operands = "[FILE...]",
    .max_operands = SWEEP_MAX_CELLS,
    .takes_any_study = true,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_SEPARATELY, &OPTION_COMMANDS, &OPTION_MERGE, FIGURE_OPTIONS},
    .run = sweep,
};
