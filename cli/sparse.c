#include "cli/output.h"
#include "cli/workspace.h"
#include "complete/layout.h"
#include "report/sparse_report.h"

static const Option OPTION_PLAN = {
    "plan", "N", .help = "Only say where to take N measurements; as CSV it is a layout"};

static bool print_plan(const Workspace *workspace, const Settings *settings, size_t count,
                       GError **error)
{
    const Dataset *dataset = workspace->dataset;
    if (count > dataset->direction_count)
        return fail(error, ERROR_USAGE, "--plan cannot be %zu; %s has only %zu directions", count,
                    dataset->name, dataset->direction_count);
    g_autoptr(Run) run = workspace_run(workspace, settings, &(Job){{0}, {&STAGE_PLAN}}, 1, error);
    if (!run)
        return false;
    Table *table = directions_table(dataset, run_value(run, 0, &STAGE_PLAN), count);
    table_append_column(table, "data", dataset->name);
    print_table(workspace->invocation->format, table);
    return true;
}

/* The map and the median plane are of the first subject, at the highest count. */
static bool write_figures(const Workspace *workspace, const SparseResult *result, GError **error)
{
    const Settings *settings = &result->origin.settings;
    if (!workspace_write_figure(workspace, "curve", plots_of(sparse_curve_plot(result), NULL),
                                error))
        return false;
    for (size_t method = 0; method < method_count(); method++) {
        if (!method_is_chosen(settings, method))
            continue;
        g_autofree char *map = g_strconcat(method_at(method)->choice.name, "-map", NULL),
                        *median = g_strconcat(method_at(method)->choice.name, "-median", NULL);
        g_autoptr(Run) run = workspace_run(
            workspace, settings, &(Job){method_task(method, 0), {&STAGE_PREVIEW}}, 1, error);
        const Preview *preview = run ? run_value(run, 0, &STAGE_PREVIEW) : NULL;
        if (!preview ||
            !workspace_write_figure(
                workspace, map,
                plots_of(sparse_map_plot(workspace->dataset, preview, EAR_LEFT), NULL), error) ||
            !workspace_write_figure(workspace, median,
                                    sparse_median_plots(workspace->dataset, preview, EAR_LEFT),
                                    error))
            return false;
    }
    return true;
}

static void print_result(Format format, const SparseResult *result)
{
    g_autofree char *layout = setting_format(setting_named("layout"), &result->origin.settings);
    g_autofree char *detail = g_strdup_printf(
        "%s, %s layout", result->origin.settings.leak ? "LEAKED" : "leaving one out", layout);
    g_autofree char *findings = sparse_findings(result);
    print_origin(format, &result->origin, detail);
    print_table(format, sparse_table(result, NULL, 3));
    print_paragraph(format, findings);
}

static bool run_sparse(const Invocation *invocation, GError **error)
{
    const char *figures = invocation_text(invocation, OPTION_FIGURES.name);
    Settings settings = settings_default();
    size_t planned = 0;
    if (!invocation_settings(invocation, &settings, error) ||
        !invocation_count(invocation, OPTION_PLAN.name, SCORED_DIRECTIONS, &planned, error) ||
        !invocation_keep_apart(invocation, &OPTION_PLAN, &OPTION_FIGURES, error) ||
        !workspace_prepare_figures(invocation, error))
        return false;
    g_autoptr(Workspace) workspace = workspace_open(invocation, &settings, figures, error);
    if (workspace && planned)
        return print_plan(workspace, &settings, planned, error);
    g_autoptr(Record) record =
        workspace ? workspace_record(workspace, &settings, FOR_SPARSE, "sparse", error) : NULL;
    if (record && !print_as_data(invocation->format, sparse_as_json(record->sparse),
                                 record->seconds, "method"))
        print_result(invocation->format, record->sparse);
    return record && (!figures || write_figures(workspace, record->sparse, error));
}

const Command COMMAND_SPARSE = {
    "sparse",
    "Complete HRTF sets from a few measurements, leaving one out (study 2)",
    .purposes = FOR_SPARSE,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT, &OPTION_NO_CACHE,
                &OPTION_PLAN, &OPTION_FIGURES, &OPTION_FIGURE_FORMAT},
    .run = run_sparse,
};
