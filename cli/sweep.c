#include "experiment/sweep.h"
#include "cli/sweep_cells.h"
#include "cli/sweep_jobs.h"
#include "cli/workspace.h"
#include "datasets/setting_input.h"
#include "experiment/caveats.h"
#include "experiment/store.h"
#include "report/sweep_data.h"
#include "report/sweep_plots.h"
#include "report/sweep_report.h"

static const Option OPTION_COMMANDS = {"commands", "DIR",
                                       .help =
                                           "Do not run; print a command for each cell (combination "
                                           "of values), which saves its result in DIR"};
static const Option OPTION_MERGE = {
    "merge", .help = "Make the table from the FILEs that the commands of --commands saved",
    .excludes = {&OPTION_COMMANDS}};

static const Option OPTION_AGAINST = {
    "against", "CELL",
    .help = "Test against this cell, not the mean: best, a cell's number, or a value as in dims=2",
    .excludes = {&OPTION_COMMANDS}};

/* A database may be named by the last step of its path. Every cell has the mean among its methods.
 */
static bool has_value(const Study *study, Settings cell, const Setting *setting, Settings wanted)
{
    const char *own = settings_text(cell, setting), *text = settings_text(wanted, setting);
    if (setting->kind == &KIND_DATABASES) {
        g_autofree char *ours = g_path_get_basename(*own ? own : "none"),
                        *theirs = g_path_get_basename(text);
        return g_str_equal(ours, theirs);
    }
    return g_str_equal(own, settings_text(sweep_with_mean(study, wanted), setting));
}

/* Clears the flag of each cell that is not as the text says. */
static bool keep_matching(const Sweep *sweep, const char *text, bool *matches, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    guint64 number = 0;
    if (g_ascii_string_to_unsigned(text, 10, 1, sweep->cells->len, &number, NULL)) {
        for (size_t i = 0; i < sweep->cells->len; i++)
            matches[i] &= i + 1 == number;
        return true;
    }
    const Setting *setting =
        parts[0] && parts[1] ? sweep_setting_named(sweep->study, parts[0]) : NULL;
    if (!setting)
        return fail(error, ERROR_USAGE,
                    "--against cannot be '%s'; give best, a number from 1 to %u, or a setting and "
                    "its value, as in dims=2",
                    text, sweep->cells->len);
    for (size_t i = 0; i < sweep->cells->len; i++) {
        const Settings cell = g_array_index(sweep->cells, Settings, i);
        Settings wanted = cell;
        if (!setting_take(&wanted, setting, parts[1], error))
            return false;
        matches[i] &= has_value(sweep->study, cell, setting, wanted);
    }
    return true;
}

/* Sets *cell to the one that --against names, or to SIZE_MAX for the best or for none. */
static bool find_reference(const Invocation *invocation, const Sweep *sweep, size_t *cell,
                           GError **error)
{
    char **texts = invocation_texts(invocation, OPTION_AGAINST.name);
    *cell = SIZE_MAX;
    if (!texts || (g_str_equal(*texts, "best") && !texts[1]))
        return true;
    g_autofree bool *matches = memset(g_new(bool, sweep->cells->len), true, sweep->cells->len);
    for (char **text = texts; *text; text++) {
        if (!keep_matching(sweep, *text, matches, error))
            return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < sweep->cells->len; i++) {
        count += matches[i];
        *cell = matches[i] ? i : *cell;
    }
    return count == 1 || fail(error, ERROR_USAGE,
                              "--against must name one cell, and names %zu; give it once for each "
                              "setting that varies, with a value that the sweep has",
                              count);
}

static bool set_reference(const Invocation *invocation, Sweep *sweep, GError **error)
{
    size_t cell = 0;
    if (!find_reference(invocation, sweep, &cell, error))
        return false;
    if (cell == SIZE_MAX && option_text(invocation, &OPTION_AGAINST)) {
        g_autoptr(GPtrArray) quantities = sweep_quantities(sweep);
        g_autoptr(GArray) ranking = sweep_ranking(sweep, quantities->pdata[0]);
        cell = ranking->len > 0 ? g_array_index(ranking, Entry, 0).cell : 0;
    }
    sweep->reference = cell == SIZE_MAX ? NULL : sweep->results->pdata[cell];
    return true;
}

/* Takes the sentences, and says those that are new up to their first colon. */
static void remark_once(char **sentences)
{
    g_auto(GStrv) owned = sentences;
    for (char **text = owned; *text; text++) {
        g_autofree char *topic = g_strndup(*text, strcspn(*text, ":"));
        if (is_news(topic))
            remark("%s", *text);
    }
}

static void print_sweep(Format format, const Sweep *sweep, const GPtrArray *quantities)
{
    if (format == FORMAT_JSON) {
        g_autoptr(json_t) json = sweep_as_json(sweep);
        print_json(json);
        return;
    }
    if (format == FORMAT_CSV) {
        print_table(FORMAT_CSV, sweep_tidy_table(sweep));
        return;
    }
    g_autofree char *source = sweep_sources(sweep);
    for (size_t i = 0; i < quantities->len; i++) {
        Table *table = ranking_table(sweep, quantities->pdata[i]);
        if (format != FORMAT_LATEX)
            ranking_add_findings(table, sweep, quantities->pdata[i]);
        table_note(table, "Data: %s.", source);
        print_table(format, table);
    }
}

static bool report(const Invocation *invocation, const Sweep *sweep, GError **error)
{
    g_autofree char *source = sweep_sources(sweep);
    g_autoptr(GPtrArray) quantities = sweep_quantities(sweep);
    Sweep tested = *sweep;
    if (!set_reference(invocation, &tested, error))
        return false;
    print_sweep(invocation->format, &tested, quantities);
    for (size_t i = 0; i < sweep->results->len; i++)
        remark_once(result_doubts(sweep->results->pdata[i]));
    for (size_t i = 0; option_text(invocation, &OPTION_FIGURES) && i < quantities->len; i++) {
        g_autofree char *name = NULL;
        GPtrArray *plots = sweep_plots(sweep, quantities->pdata[i], &name);
        if (!figures_write(invocation, source, name, plots, error))
            return false;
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

static bool merge(const Invocation *invocation, GPtrArray *results, GError **error)
{
    char *const *paths = invocation->operands;
    if (!paths[0])
        return fail(error, ERROR_USAGE, "--merge needs the files that the cells saved");
    if (!sweep_read_cells(paths, results, error))
        return false;
    g_autoptr(GArray) cells = sweep_cells_of(results);
    size_t first = 0, second = 0;
    if (!are_distinct(cells, &first, &second))
        return fail(error, ERROR_DATA, "%s and %s are the same cell; remove one", paths[first],
                    paths[second]);
    const Sweep sweep = {
        .study = ((const Result *)results->pdata[0])->study, .cells = cells, .results = results};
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
        Experiment experiment;
        if (settings_is_default(each[i], &SETTING_DATA))
            each[i] = settings_with(each[i], &SETTING_DATA, settings_text(largest, &SETTING_DATA));
        if (!workspace_register(workspace, &each[i], error) ||
            !experiment_prepare(&experiment, workspace->engine, study, each[i], error))
            return NULL;
        remark_once(experiment_caveats(&experiment));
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
        g_clear_pointer(&session, session_free);
        sweep_release(workspace->engine, study, cells, i + 1);
    }
    g_autoptr(GError) unsaved = NULL;
    if (!store_save_sweep(results, started_at_us, &unsaved))
        remark("the sweep was not saved as one entry: %s", unsaved->message);
    return report(workspace->invocation,
                  &(Sweep){.study = study, .cells = cells, .results = results}, error);
}

static bool sweep(const Invocation *invocation, GError **error)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_unref);
    if (!figures_prepare(invocation, error))
        return false;
    if (option_text(invocation, &OPTION_MERGE))
        return merge(invocation, results, error);
    if (invocation->operands[0])
        return fail(error, ERROR_USAGE,
                    "'%s' was not expected: write a list without spaces, as in --k 8,16, and give "
                    "files only with --merge",
                    invocation->operands[0]);
    const Study *study = invocation_study(invocation, error);
    g_autoptr(GArray) cells = study ? sweep_cells(invocation, study, error) : NULL;
    g_autoptr(Workspace) workspace = cells ? open_cells(invocation, study, cells, error) : NULL;
    if (!workspace)
        return false;
    sweep_drop_repeats(cells);
    if (!find_reference(invocation, &(Sweep){.study = study, .cells = cells}, &(size_t){0}, error))
        return false;
    const char *folder = option_text(invocation, &OPTION_COMMANDS);
    return folder ? sweep_print_commands(workspace, study, cells, folder, error)
                  : run_cells(workspace, study, cells, results, error);
}

const Command COMMAND_SWEEP = {
    .name = "sweep",
    .summary = "Run a study for many values of settings, such as 8,16 or 1..8",
    .operands = "[FILE...]",
    .max_operands = SWEEP_MAX_CELLS,
    .takes_any_study = true,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_SEPARATELY, &OPTION_AGAINST, &OPTION_COMMANDS, &OPTION_MERGE,
                FIGURE_OPTIONS},
    .run = sweep,
};
