#include "tui/widgets/sweep_prompt.h"

#include "datasets/registration.h"
#include "datasets/setting_input.h"
#include "experiment/sweep.h"
#include "tui/app.h"
#include "tui/setting_edit.h"
#include "tui/views/runs.h"

static const Setting *sweepable(const Study *study, const char *word)
{
    g_autofree char *name = g_ascii_strdown(word + strspn(word, "-"), -1);
    const Setting *setting = sweep_setting_named(study, g_str_equal(name, "d") ? "dims" : name);
    return setting_is_fixed(setting) ? NULL : setting;
}

static bool is_name(const char *word)
{
    for (size_t i = 0; study_at(i); i++) {
        if (sweepable(study_at(i), word))
            return true;
    }
    return false;
}

/* Names and their values, by turns. Values go on after a comma and a space. */
static GPtrArray *words_of(const char *text)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) pieces = g_strsplit_set(text, " =", 0);
    for (char **piece = pieces; *piece; piece++) {
        if (!**piece)
            continue;
        g_autofree char *start =
            words->len > 0 && g_str_has_suffix(words->pdata[words->len - 1], ",")
                ? g_ptr_array_steal_index(words, words->len - 1)
                : g_strdup("");
        g_ptr_array_add(words, g_strconcat(start, *piece, NULL));
    }
    return words;
}

static bool has_all(const Study *study, const GPtrArray *words)
{
    for (size_t i = 0; i < words->len; i += 2) {
        if (!sweepable(study, words->pdata[i]))
            return false;
    }
    return true;
}

static const Study *study_for(const App *app, const GPtrArray *words, GError **error)
{
    for (size_t i = 0; i < words->len; i += 2) {
        if (!is_name(words->pdata[i]))
            return fail_null(error, ERROR_USAGE,
                             "'%s' is not a setting; try k, dims, hidden, criteria, inputs, layout "
                             "or data",
                             (const char *)words->pdata[i]);
    }
    if (words->len == 0 || words->len % 2 == 1)
        return fail_null(error, ERROR_USAGE, "give each setting its values, such as dims 1..8");
    if (app_view(app)->study && has_all(app_view(app)->study, words))
        return app_view(app)->study;
    for (size_t i = 0; study_at(i); i++) {
        if (has_all(study_at(i), words))
            return study_at(i);
    }
    return fail_null(error, ERROR_USAGE, "those are settings of different studies");
}

static bool is_concerned(const Study *study, const GPtrArray *words, const Method *method)
{
    for (size_t i = 0; i < words->len; i += 2) {
        if (setting_can_affect(study, sweepable(study, words->pdata[i]), method))
            return true;
    }
    return false;
}

/* A method that no swept setting concerns would fill the ranking with copies of one row. */
static Settings with_concerned_methods(const Study *study, const GPtrArray *words,
                                       Settings settings)
{
    g_autoptr(GPtrArray) methods = study_methods(study, settings);
    Settings fewer = settings;
    bool has_any = false;
    for (size_t i = 0; i < methods->len; i++) {
        const Method *method = methods->pdata[i];
        if (is_concerned(study, words, method))
            has_any = true;
        else if (method != &METHOD_MEAN && !method->external)
            fewer = settings_toggled(fewer, study->methods, method->choice.name);
    }
    return has_any ? fewer : settings;
}

/* A setting that is named again gets more values. */
static bool expand(GArray *cells, const Study *study, const GPtrArray *words, GError **error)
{
    g_autoptr(GPtrArray) order = sweep_order(study);
    EACH_SETTING (setting, order) {
        g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
        for (size_t i = 0; i < words->len; i += 2) {
            if (sweepable(study, words->pdata[i]) == setting &&
                !sweep_add_values(values, setting, words->pdata[i + 1], error))
                return false;
        }
        if (values->len > 0 && !sweep_multiply(cells, setting, values, setting_take, error))
            return false;
    }
    sweep_make_comparable(cells, study);
    return true;
}

/* Its values may name files, such as layouts and databases, so a task makes its cells. */
typedef struct Planning {
    Engine *engine;
    const Study *study;
    GPtrArray *words;
    GArray *cells;
} Planning;

static bool make_cells(void *data, const Work *work, GError **error)
{
    Planning *planning = data;
    if (!expand(planning->cells, planning->study, planning->words, error))
        return false;
    for (size_t i = 0; i < planning->cells->len; i++) {
        if (!work_continues(work, error) ||
            !databases_open(planning->engine, &g_array_index(planning->cells, Settings, i), NULL,
                            error))
            return false;
    }
    sweep_drop_repeats(planning->cells);
    return true;
}

static void start_planned(App *app, void *data)
{
    Planning *planning = data;
    g_autoptr(GError) error = NULL;
    if (runs_start_sweep(app, planning->study, planning->cells, &error))
        prompt_close(app);
    else
        prompt_refuse(app, NULL, error);
}

static void planning_free(void *data)
{
    Planning *planning = data;
    g_ptr_array_unref(planning->words);
    g_array_unref(planning->cells);
    g_free(planning);
}

static const TaskKind PLANNING = {.work = make_cells,
                                  .finish = start_planned,
                                  .failed = prompt_refuse,
                                  .free = planning_free,
                                  .activity = "Preparing the sweep",
                                  .only_reads = true};

static bool take_sweep(App *app, const char *text, G_GNUC_UNUSED const void *subject,
                       GError **error)
{
    g_autoptr(GPtrArray) words = words_of(text);
    const Study *study = study_for(app, words, error);
    if (!study)
        return false;
    const Settings stem = with_concerned_methods(study, words, app_study_settings(app, study));
    const Planning planning = {
        app->engine, study, g_steal_pointer(&words),
        g_array_append_val(g_array_new(false, false, sizeof(Settings)), stem)};
    prompt_await(app, &PLANNING, g_memdup2(&planning, sizeof planning));
    return true;
}

void ask_for_sweep(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    const Study *study = app_view(app)->study;
    const bool has_layouts = study && study->counts;
    prompt_open(app, "Sweep",
                "One or two settings, each with its values: dims 2..5 k 8,16,32 or hidden "
                "10..50+20 or criteria 1,2,3/2,3/3 or layout spread,planned or data cipic,hutubs",
                has_layouts ? "layout spread,planned" : "dims 1..8", take_sweep, NULL);
}
