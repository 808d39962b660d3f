#include "cli/study_command.h"
#include "experiment/saved_run.h"
#include "report/feature_ranking.h"
#include "report/score_tables.h"
#include "settings/settings_json.h"

static void print_as_json(const Ablation *ablation, const Run *run, const Result *subjects,
                          const GPtrArray *errors)
{
    json_t *ranking = json_array();
    for (size_t i = 0; i < errors->len; i++)
        feature_ranking_as_json(ablation, run, errors->pdata[i], ranking);
    g_autoptr(json_t) json = json_pack(
        "{so so so}", "settings", settings_as_json(subjects->settings, subjects->study->settings),
        "dataset", result_dataset_as_json(subjects), "ranking", ranking);
    print_json(json);
}

static void print_as_csv(const Ablation *ablation, const Run *run, const GPtrArray *errors)
{
    Table *all = NULL;
    for (size_t i = 0; i < errors->len; i++) {
        const Quantity *quantity = errors->pdata[i];
        g_autoptr(Table) table = feature_ranking_table(ablation, run, quantity);
        table_append_column(table, "metric", quantity->key);
        while (all && table->rows->len > 1)
            g_ptr_array_add(all->rows, g_ptr_array_steal_index(table->rows, 1));
        if (!all)
            all = g_steal_pointer(&table);
    }
    print_table(FORMAT_CSV, all);
}

static void print_ranking(Format format, const Ablation *ablation, const Run *run)
{
    g_autoptr(Result) subjects = result_for(&ablation->experiment);
    g_autoptr(GPtrArray) errors = result_quantities(subjects);
    for (size_t i = errors->len; i-- > 0;) {
        const Quantity *quantity = errors->pdata[i];
        if (!quantity->is_error || quantity_is_offset(quantity, subjects->settings))
            g_ptr_array_remove_index(errors, (unsigned)i);
    }
    if (format == FORMAT_JSON) {
        print_as_json(ablation, run, subjects, errors);
    } else if (format == FORMAT_CSV) {
        print_as_csv(ablation, run, errors);
    } else {
        print_study_heading(format, subjects);
        for (size_t i = 0; i < errors->len; i++)
            print_table(format, feature_ranking_table(ablation, run, errors->pdata[i]));
    }
}

static bool rank_features(const Invocation *invocation, GError **error)
{
    Settings settings = settings_with((Settings){0}, &SETTING_CONDITIONS, "ridge");
    if (!invocation_settings(invocation, &settings, error))
        return false;
    const Method *method = method_named(settings_text(settings, &SETTING_CONDITIONS));
    if (!method)
        return fail(error, ERROR_USAGE,
                    "the body measurements are ranked for one condition at a time; give just one "
                    "of --conditions, such as ridge");
    if (has_external_methods(settings))
        remark("--with and --plugin are not used here; the ranking is for %s", method->choice.name);
    g_autoptr(Workspace) workspace = workspace_open(invocation, &settings, false, error);
    Ablation ablation;
    if (!workspace || !ablation_prepare(&ablation, workspace->engine, settings, method, error))
        return false;
    remark_on_caveats(&ablation.experiment);
    g_autoptr(GArray) requests = ablation_requests(&ablation);
    g_autoptr(Run) run =
        workspace_run(workspace, (const void *)requests->data, requests->len, error);
    if (run)
        print_ranking(invocation->format, &ablation, run);
    return run != NULL;
}

const Command COMMAND_MEASURES = {
    .name = "measures",
    .summary = "Rank the body measurements by how much each helps",
    .own_defaults = OWN_DEFAULTS({&SETTING_CONDITIONS, "ridge"}),
    .study = &STUDY_ANTHROPOMETRIC,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT},
    .run = rank_features,
};
